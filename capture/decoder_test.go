package capture_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"seelatch/capture"
	"seelatch/capture/capturetest"
)

var (
	red, green, blue, black = capture.Red, capture.Green, capture.Blue, capture.Black

	rawFormats = []capture.Format{capture.YUYV, capture.UYVY, capture.NV12, capture.YUV420, capture.Grey, capture.RGB, capture.BGR}
)

func decoded(t *testing.T, packet capture.Packet) *image.YCbCr {
	t.Helper()
	frame := new(image.YCbCr)
	if err := new(capture.Decoder).Decode(frame, &packet); err != nil {
		t.Fatal(err)
	}
	return frame
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestEveryLayoutGivesTheSamePicture(t *testing.T) {
	for _, format := range rawFormats {
		corners := []color.RGBA{red, green, blue, black}
		if format == capture.Grey {
			for i, c := range corners {
				corners[i] = color.RGBAModel.Convert(color.GrayModel.Convert(c)).(color.RGBA)
			}
		}
		for _, size := range []image.Point{{64, 48}, {51, 37}} {
			for levels, align := range map[capture.Range]int{capture.Full: 1, capture.Limited: 64} {
				t.Run(fmt.Sprint(format, size, levels), func(t *testing.T) {
					packet := capturetest.Encode(capture.Quarters(size.X, size.Y), format, levels, align)
					capture.WantQuarters(t, decoded(t, packet), size.X, size.Y, corners...)
					packet.Data = packet.Data[:len(packet.Data)-1]
					wantError(t, new(capture.Decoder).Decode(new(image.YCbCr), &packet), "cut short")
				})
			}
		}
	}
}

func TestRotateThenCrop(t *testing.T) {
	packet := capturetest.Encode(capture.Quarters(64, 48), capture.YUYV, capture.Limited, 1)
	for _, c := range []struct {
		decoder       capture.Decoder
		width, height int
		corners       []color.RGBA
	}{
		{capture.Decoder{Rotate: 90}, 48, 64, []color.RGBA{blue, red, black, green}},
		{capture.Decoder{Rotate: 180}, 64, 48, []color.RGBA{black, blue, green, red}},
		{capture.Decoder{Rotate: 270}, 48, 64, []color.RGBA{green, black, red, blue}},
		{capture.Decoder{Crop: [4]float64{0.5, 0, 1, 1}}, 32, 48, []color.RGBA{green, green, black, black}},
		{capture.Decoder{Rotate: 90, Crop: [4]float64{0, 0.5, 1, 1}}, 48, 32, []color.RGBA{black, green, black, green}},
	} {
		var frame image.YCbCr
		if err := c.decoder.Decode(&frame, &packet); err != nil {
			t.Fatal(err)
		}
		capture.WantQuarters(t, &frame, c.width, c.height, c.corners...)
	}
}

func TestRawFramesReuseMemoryAndFollowAChangeOfSize(t *testing.T) {
	for _, decoder := range []capture.Decoder{{}, {Rotate: 180}} {
		var frame image.YCbCr
		for i, format := range append(rawFormats, rawFormats...) {
			packet := capturetest.Encode(capture.Quarters(31+i/3, 24), format, capture.Full, 1)
			allocations := testing.AllocsPerRun(3, func() {
				if err := decoder.Decode(&frame, &packet); err != nil {
					t.Fatal(err)
				}
			})
			if allocations > 0 || frame.Rect.Dx() != packet.Width {
				t.Errorf("%s: %v allocations, and bounds %v", format, allocations, frame.Rect)
			}
		}
	}
}

func FuzzRawFrames(f *testing.F) {
	for i := range rawFormats {
		f.Add(make([]byte, 200), uint8(i), 7, 5, 0, uint8(i))
		f.Add(make([]byte, 200), uint8(i), 7, 5, 29, uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, format uint8, width, height, stride int, turns uint8) {
		packet := capture.Packet{Data: data, Format: rawFormats[int(format)%len(rawFormats)], Width: width, Height: height, Stride: stride}
		var frame image.YCbCr
		decoder := capture.Decoder{Rotate: int(turns%4) * 90}
		if err := decoder.Decode(&frame, &packet); err == nil && frame.Rect.Dx()*frame.Rect.Dy() != width*height {
			t.Errorf("%dx%d became %v", width, height, frame.Rect)
		}
	})
}

func BenchmarkYUYV(b *testing.B) {
	packet := capturetest.Encode(capture.Quarters(640, 480), capture.YUYV, capture.Limited, 1)
	var (
		decoder capture.Decoder
		frame   image.YCbCr
	)
	for b.Loop() {
		if err := decoder.Decode(&frame, &packet); err != nil {
			b.Fatal(err)
		}
	}
}
