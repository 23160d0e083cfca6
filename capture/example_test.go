package capture_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"os"
	"path/filepath"

	"seelatch/capture"
)

// A folder of photos stands in for a camera here. "/dev/video0", "rpicam" or a URL is read in the same way.
func Example() {
	dir := folderOf("10.png", "2.png")
	defer os.RemoveAll(dir)

	source, err := capture.Open(context.Background(), dir, capture.Options{FPS: 5})
	if err != nil {
		log.Panic(err)
	}
	defer source.Close()
	var (
		packet  capture.Packet
		frame   image.YCbCr
		decoder = capture.Decoder{Rotate: 90}
	)
	for {
		if err := source.Read(&packet); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			log.Panic(err)
		}
		if err := decoder.Decode(&frame, &packet); err != nil {
			continue // one bad frame says nothing about the next
		}
		fmt.Println(filepath.Base(packet.Name), packet.Time, frame.Rect.Size())
	}
	// Output:
	// 2.png 0s (48,64)
	// 10.png 200ms (48,64)
}

func folderOf(names ...string) string {
	dir, err := os.MkdirTemp("", "frames")
	if err != nil {
		log.Panic(err)
	}
	for _, name := range names {
		file, err := os.Create(filepath.Join(dir, name))
		if err == nil {
			err = errors.Join(png.Encode(file, image.NewGray(image.Rect(0, 0, 64, 48))), file.Close())
		}
		if err != nil {
			log.Panic(err)
		}
	}
	return dir
}
