package capture_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"seelatch/capture"
)

// jpegClaiming returns a small JPEG whose header states another size.
func jpegClaiming(marker byte, width, height uint16) []byte {
	data := jpegOf(64)
	before, _, _ := bytes.Cut(data, []byte{0xff, 0xc0})
	header := data[len(before):]
	header[1] = marker
	binary.BigEndian.PutUint16(header[5:], height)
	binary.BigEndian.PutUint16(header[7:], width)
	return data
}

func pngClaiming(depth byte, width, height uint32) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"), capture.PNGChunk("IHDR", append(size, depth, 2, 0, 0, 0)), capture.PNGChunk("IDAT", []byte{0x78, 0x9c, 0}))
}

// wantCheapRefusal reads and decodes one picture, which must fail without memory being taken for it.
func wantCheapRefusal(t *testing.T, source capture.Source, cause string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	packet := next(t, source)
	wantError(t, new(capture.Decoder).Decode(new(image.YCbCr), &packet), cause)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 4<<20 {
		t.Errorf("refusing it for %q took %d MB", cause, taken>>20)
	}
}

func TestLargePicturesAreRefusedByTheirHeaders(t *testing.T) {
	const baseline, progressive = 0xc0, 0xc2
	small := capture.Options{MaxPixels: 13_000_000}
	stream := func(data []byte, opt capture.Options) capture.Source {
		return opened(t, served(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }), opt)
	}
	wantCheapRefusal(t, stream(jpegOf(8200), capture.Options{}), "8200x32 is not possible")
	wantCheapRefusal(t, stream(jpegClaiming(baseline, 8192, 8192), small), "8192x8192, and the limit is 13 megapixels")
	wantCheapRefusal(t, stream(jpegClaiming(progressive, 4000, 3000), small), "progressive JPEG is 4.33 megapixels")

	path := filepath.Join(t.TempDir(), "frame.png")
	for cause, data := range map[string][]byte{
		"11000x11000, and the limit is 13 megapixels": pngClaiming(8, 11000, 11000),
		"16-bit picture is 4.33 megapixels":           pngClaiming(16, 4000, 3000),
		"each side is from 1 to 8192":                 pngClaiming(8, 13_000_000, 1),
		"is 6.5 megapixels":                           []byte("P6\n4000 3000\n255\n"),
	} {
		wantCheapRefusal(t, opened(t, capture.WriteFile(t, path, data), small), cause)
	}
	if err := os.Truncate(path, 100<<20); err != nil {
		t.Fatal(err)
	}
	wantCheapRefusal(t, opened(t, path, small), "the limit is 38 MB")

	small.Format, small.Width, small.Height = capture.RGB, 8192, 8192
	_, err := capture.Open(t.Context(), "-", small)
	wantError(t, err, "the limit is 13 megapixels")
}

func TestPicturesAtTheLimitAreRead(t *testing.T) {
	path := capture.WriteFile(t, filepath.Join(t.TempDir(), "frame.jpg"), jpegOf(8192))
	wantWidths(t, opened(t, path, capture.Options{MaxPixels: 8192 * 32}), 8192)
	wantWidths(t, opened(t, path, capture.Options{MaxPixels: 8192*32 - 1}), 0)
	wantWidths(t, opened(t, capture.WriteFile(t, path, jpegOf(8200)), capture.Options{}), 8200) // a photo is no frame
}
