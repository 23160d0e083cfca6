//go:build !linux && !opencv

package capture

import (
	"context"
	"runtime"
)

func thisWebcamSystem() webcamSystem {
	if runtime.GOOS == "windows" {
		return directShow
	}
	return avFoundation
}

func openNumberedCamera(ctx context.Context, number int, opt Options) (Source, error) {
	return thisWebcamSystem().open(ctx, number, opt)
}

func attachedCameras(ctx context.Context) []Camera { return thisWebcamSystem().cameras(ctx) }
