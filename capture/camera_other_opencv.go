//go:build !linux && opencv

package capture

import (
	"context"
	"errors"
	"strconv"

	"gocv.io/x/gocv"
)

func openNumberedCamera(_ context.Context, number int, opt Options) (Source, error) {
	video, err := gocv.VideoCaptureDevice(number)
	if err != nil {
		video.Close()
		return nil, errors.New("no such camera, or this program may not use it: see the system's privacy settings")
	}
	video.Set(gocv.VideoCaptureFrameWidth, float64(opt.Width))
	video.Set(gocv.VideoCaptureFrameHeight, float64(opt.Height))
	video.Set(gocv.VideoCaptureFPS, opt.FPS)
	return newLiveVideo(video), nil
}

// attachedCameras tries each number in turn, since OpenCV has no list.
func attachedCameras(ctx context.Context) []Camera {
	var cameras []Camera
	for number := 0; ; number++ {
		source, err := openNumberedCamera(ctx, number, Options{}.withCameraDefaults())
		if err != nil {
			return cameras
		}
		source.Close()
		cameras = append(cameras, Camera{Source: strconv.Itoa(number), Name: "camera " + strconv.Itoa(number)})
	}
}
