"""Prints the milliseconds that ONNX Runtime takes for a 352x352 network on one thread: the network alone."""

import sys
import time

import numpy
import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
options.log_severity_level = 3
session = onnxruntime.InferenceSession(sys.argv[1], options, providers=["CPUExecutionProvider"])
feed = {session.get_inputs()[0].name: numpy.random.default_rng(1).random((1, 3, 352, 352), numpy.float32)}
frames = 200
session.run(None, feed)
start = time.perf_counter()
for _ in range(frames):
    session.run(None, feed)
print((time.perf_counter() - start) * 1000 / frames)
