//go:build !opencv

package capture

var openVideoFile, openVideoStream = openFFmpegFile, openFFmpegStream
