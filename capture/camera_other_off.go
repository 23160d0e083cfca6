//go:build !linux && !opencv

package capture

import (
	"context"
	"errors"
)

const cameraNeedsOpenCV = "on this system a camera " + getOpenCV

func openNumberedCamera(context.Context, int, Options) (Source, error) {
	return nil, errors.New(cameraNeedsOpenCV)
}

func attachedCameras() []Camera {
	return []Camera{{Source: "0", Problem: cameraNeedsOpenCV}}
}
