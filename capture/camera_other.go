//go:build !linux

package capture

import (
	"context"
	"errors"
)

func openV4L2(context.Context, string, Options) (Source, error) {
	return nil, errors.New("on this system cameras go by number: use --source 0")
}
