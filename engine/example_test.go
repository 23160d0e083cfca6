package engine_test

import (
	"fmt"
	"image"
	"image/jpeg"
	"log"
	"os"

	"seelatch/engine"
	"seelatch/modelpack"
)

func Example() {
	pack, err := modelpack.Load("testdata/format1/default.pack")
	if err != nil {
		log.Fatal(err)
	}
	file, err := os.Open("testdata/format1/frame.jpg")
	if err != nil {
		log.Fatal(err)
	}
	photo, err := jpeg.Decode(file)
	_ = file.Close()
	frame, isFrame := photo.(*image.YCbCr) // capture.ReadPhoto converts any other kind
	if !isFrame {
		log.Fatal(err)
	}

	detector := engine.New(pack, engine.Options{})
	for _, found := range detector.Detect(frame).Detections {
		fmt.Println(found.Category)
	}
	// Unordered output:
	// gear
	// nut
}
