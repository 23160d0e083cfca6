//go:build !opencv

package capture

import "errors"

const getOpenCV = "needs a build with the opencv tag: install OpenCV 4 (libopencv-dev) and run `make build-opencv`"

func openVideoFile(string, Options) (Source, error) {
	return nil, errors.New("a video file " + getOpenCV + ", or turn it into photos with `ffmpeg -i VIDEO DIR/%05d.jpg`")
}

func openVideoStream(string, Options) (Source, error) {
	return nil, errors.New("a video stream " + getOpenCV + ", or pipe it in from ffmpeg with --source -")
}
