package capturetest_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"seelatch/capture"
	"seelatch/capture/capturetest"
)

func ExampleCamera() {
	var camera capturetest.Camera
	camera.Show(capturetest.Encode(image.NewGray(image.Rect(0, 0, 64, 48)), capture.YUYV, capture.Limited, 1))
	source, err := camera.Open(context.Background(), "", capture.Options{FPS: 100})
	if err != nil {
		log.Panic(err)
	}
	defer source.Close()

	var packet capture.Packet
	err = source.Read(&packet)
	fmt.Println(packet.Format, len(packet.Data), err)
	camera.Unplug()
	fmt.Println(source.Read(&packet))
	// Output:
	// yuyv 6144 <nil>
	// the test camera is unplugged
}
