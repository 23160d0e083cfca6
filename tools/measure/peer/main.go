//go:build opencv

// Peer prints the milliseconds that OpenCV's DNN takes for a 352×352 network: the network alone.
// It stands in where ONNX Runtime is not installed. Set OPENCV_FOR_THREADS_NUM=1 to run it on one thread.
package main

import (
	"fmt"
	"image"
	"log"
	"os"
	"time"

	"gocv.io/x/gocv"
)

func main() {
	const side, frames = 352, 50
	net := gocv.ReadNetFromONNX(os.Args[1])
	if net.Empty() {
		log.Fatal("OpenCV cannot read ", os.Args[1])
	}
	grey := gocv.NewMatWithSizeFromScalar(gocv.NewScalar(128, 128, 128, 0), side, side, gocv.MatTypeCV8UC3)
	blob := gocv.BlobFromImage(grey, 1.0/255, image.Pt(side, side), gocv.Scalar{}, false, false)
	forward := func() {
		net.SetInput(blob, "")
		out := net.Forward("")
		_ = out.Close()
	}
	forward()
	start := time.Now()
	for range frames {
		forward()
	}
	fmt.Println(time.Since(start).Seconds() * 1000 / frames)
}
