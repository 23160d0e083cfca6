package capture_test

import (
	"bytes"
	"errors"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"seelatch/capture"
	"seelatch/capture/capturetest"
)

func jpegOf(width int) []byte {
	return capturetest.Encode(capture.Quarters(width, 32), capture.MJPEG, "", 1).Data
}

func opened(t *testing.T, name string, opt capture.Options) capture.Source {
	t.Helper()
	source, err := capture.Open(t.Context(), name, opt)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	return source
}

func next(t *testing.T, source capture.Source) (packet capture.Packet) {
	t.Helper()
	if err := source.Read(&packet); err != nil {
		t.Fatal(err)
	}
	return packet
}

// widths reads a source until it fails. A frame that cannot be decoded has the width 0.
func widths(source capture.Source) (got []int, err error) {
	var packet capture.Packet
	for err = source.Read(&packet); err == nil; err = source.Read(&packet) {
		var frame image.YCbCr
		_ = new(capture.Decoder).Decode(&frame, &packet) // leaves the frame empty
		got = append(got, frame.Rect.Dx())
	}
	return got, err
}

func wantWidths(t *testing.T, source capture.Source, want ...int) {
	t.Helper()
	if got, err := widths(source); !slices.Equal(got, want) || !errors.Is(err, io.EOF) {
		t.Errorf("got frames of widths %v and then %v, want %v", got, err, want)
	}
}

func TestAFolderPlaysInNaturalOrder(t *testing.T) {
	dir := t.TempDir()
	for i, name := range []string{"2.jpg", "009.JPG", "10.jpg", "", "99999999999999999999999.png", "a1-3.jpg", "a1-20.jpg", "a2.jpg"} {
		if name != "" {
			capture.WriteFile(t, filepath.Join(dir, name), jpegOf(10+i))
		}
	}
	for _, name := range []string{"11.jpg", "._2.jpg", "notes.txt"} {
		capture.WriteFile(t, filepath.Join(dir, name), nil)
	}
	wantWidths(t, opened(t, dir, capture.Options{}), 10, 11, 12, 0, 14, 15, 16, 17)

	looped := opened(t, dir, capture.Options{Loop: true, FPS: 4})
	for range 9 {
		next(t, looped)
	}
	if packet := next(t, looped); packet.Time != 2250*time.Millisecond || filepath.Base(packet.Name) != "009.JPG" {
		t.Errorf("the tenth frame is %s at %v", packet.Name, packet.Time)
	}
}

func TestOpenSaysWhatToDo(t *testing.T) {
	dir := t.TempDir()
	for name, advice := range map[string]string{
		dir:                        "no photos",
		filepath.Join(dir, "gone"): "no such folder",
		"/dev/video-none":          "seelatchd cameras",
		"rpicam:left":              "rpicam:0",
	} {
		_, err := capture.Open(t.Context(), name, capture.Options{})
		wantError(t, err, name+": ", advice)
	}
	_, err := capture.Open(t.Context(), "-", capture.Options{})
	wantError(t, err, "standard input", "--resolution")
}

func streamOf(t *testing.T, data []byte, opt capture.Options) capture.Source {
	t.Helper()
	source, err := capture.OpenStream(iotest.HalfReader(bytes.NewReader(data)), opt)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestRawStreamEndsWithAShortFrame(t *testing.T) {
	frame := capturetest.Encode(capture.Quarters(40, 30), capture.NV12, capture.Limited, 1).Data
	source := streamOf(t, slices.Concat(frame, frame, frame[:100]), capture.Options{Format: capture.NV12, Width: 40, Height: 30})
	capture.WantQuarters(t, decoded(t, next(t, source)), 40, 30, red, green, blue, black)
	wantWidths(t, source, 40, 0)
}

func TestJPEGStreamFindsEachFrame(t *testing.T) {
	thumbnail, outer := jpegOf(8), jpegOf(43)
	size := len(thumbnail) + 2
	withThumbnail := slices.Concat(outer[:2], []byte{0xff, 0xe1, byte(size >> 8), byte(size)}, thumbnail, outer[2:])
	cut := jpegOf(44)
	wantWidths(t, streamOf(t, slices.Concat(
		jpegOf(41), []byte("\r\n--rubbish \xff\xd8 \xff\r\n"), capture.WithoutHuffmanTables(t, jpegOf(42)),
		withThumbnail, cut[:len(cut)-30], jpegOf(45), cut[:100],
	), capture.Options{Format: capture.MJPEG}), 41, 42, 43, 0, 45, 0)
}

func FuzzJPEGStream(f *testing.F) {
	f.Add(slices.Concat(jpegOf(8), []byte("--x"), jpegOf(9)))
	f.Add([]byte("\xff\xd8\xff\xff\xff\xe0\x00\x00\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		source, total := streamOf(t, data, capture.Options{Format: capture.MJPEG}), 0
		for packet := new(capture.Packet); source.Read(packet) == nil; {
			if total += len(packet.Data); total > len(data) || !strings.HasPrefix(string(packet.Data), "\xff\xd8") {
				t.Fatalf("made up the frame %q", packet.Data)
			}
		}
	})
}
