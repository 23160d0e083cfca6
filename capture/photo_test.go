package capture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"seelatch/capture/internal/baseline"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

var (
	red   = color.RGBA{220, 30, 30, 255}
	green = color.RGBA{30, 200, 30, 255}
	blue  = color.RGBA{30, 30, 220, 255}
	black = color.RGBA{0, 0, 0, 255}
)

// quarters has a different colour in each corner, so that every turn and mirror of it differs.
func quarters(width, height int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetRGBA(x, y, [2][2]color.RGBA{{red, green}, {blue, black}}[y*2/height][x*2/width])
		}
	}
	return picture
}

// wantQuarters checks a picture's size, and the colours at its top left, top right, bottom left and bottom right.
func wantQuarters(t *testing.T, got *image.YCbCr, width, height int, corners ...color.RGBA) {
	t.Helper()
	if got.Rect != image.Rect(0, 0, width, height) {
		t.Fatalf("bounds are %v, want %dx%d", got.Rect, width, height)
	}
	for i, want := range corners {
		x, y := width/4+i%2*width/2, height/4+i/2*height/2
		c := color.RGBAModel.Convert(got.At(x, y)).(color.RGBA)
		for _, d := range []int{int(c.R) - int(want.R), int(c.G) - int(want.G), int(c.B) - int(want.B)} {
			if d < -6 || d > 6 {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, c, want)
			}
		}
	}
}

func encodeJPEG(w io.Writer, picture image.Image) error {
	return jpeg.Encode(w, picture, &jpeg.Options{Quality: 95})
}

func encoded(tb testing.TB, encode func(io.Writer, image.Image) error, picture image.Image) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := encode(&out, picture); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func withoutHuffmanTables(tb testing.TB, data []byte) []byte {
	tb.Helper()
	start := bytes.Index(data, []byte{0xff, baseline.DHT})
	stripped := slices.Concat(data[:start], data[start+2+int(binary.BigEndian.Uint16(data[start+2:])):])
	if _, err := jpeg.Decode(bytes.NewReader(stripped)); err == nil {
		tb.Fatal("the sample still has its tables")
	}
	return stripped
}

func writeFile(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readBytes(t *testing.T, data []byte) *image.YCbCr {
	t.Helper()
	picture, err := ReadPhoto(writeFile(t, filepath.Join(t.TempDir(), "photo.jpg"), data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestReadPhotoGoesByContent(t *testing.T) {
	picture := quarters(63, 47)
	for name, data := range map[string][]byte{
		"jpeg":                encoded(t, encodeJPEG, picture),
		"jpeg with no tables": withoutHuffmanTables(t, encoded(t, encodeJPEG, picture)),
		"png":                 encoded(t, png.Encode, picture),
		"bmp":                 encoded(t, bmp.Encode, picture),
		"tiff":                encoded(t, func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }, picture),
	} {
		t.Run(name, func(t *testing.T) { wantQuarters(t, readBytes(t, data), 63, 47, red, green, blue, black) })
	}
	t.Run("pgm", func(t *testing.T) {
		got := readBytes(t, []byte("P5\n2 1\n255\n\x00\xc8"))
		if !bytes.Equal(got.Y, []byte{0, 200}) || got.Cb[0] != neutralChroma {
			t.Errorf("got luma %v and chroma %v", got.Y, got.Cb)
		}
	})
}

func TestTransparencyLiesOverWhite(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	copy(picture.Pix, []byte{9, 9, 9, 0, 0, 0, 0, 128, 0, 0, 0, 255})
	if got := readBytes(t, encoded(t, png.Encode, picture)).Y; !bytes.Equal(got, []byte{255, 127, 0}) {
		t.Errorf("luma is %v", got)
	}
}

func TestLossyWebPIsExpanded(t *testing.T) {
	picture := &image.YCbCr{Y: []byte{16, 235}, Cb: []byte{128}, Cr: []byte{240}}
	expandLossyWebP(picture)
	if got := slices.Concat(picture.Y, picture.Cb, picture.Cr); !bytes.Equal(got, []byte{0, 255, 128, 255}) {
		t.Errorf("samples are %v", got)
	}
}

func exifWith(value byte) []byte {
	return []byte{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, value, 0, 0, 0, 0, 0, 0}
}

func pngChunk(kind string, body []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), []byte(kind), body)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

const pngHeaderEnd = 33

func TestExifOrientations(t *testing.T) {
	asJPEG, asPNG := encoded(t, encodeJPEG, quarters(64, 48)), encoded(t, png.Encode, quarters(64, 48))
	for value, corners := range [][]color.RGBA{
		0: {red, green, blue, black},
		1: {red, green, blue, black},
		2: {green, red, black, blue},
		3: {black, blue, green, red},
		4: {blue, black, red, green},
		5: {red, blue, green, black},
		6: {blue, red, black, green},
		7: {black, green, blue, red},
		8: {green, black, red, blue},
	} {
		t.Run(fmt.Sprint(value), func(t *testing.T) {
			width, height := 64, 48
			if value >= 5 {
				width, height = height, width
			}
			exif := exifWith(byte(value))
			segment := slices.Concat([]byte{0xff, baseline.APP1, 0, byte(len(exif) + 8)}, exifPrefix, exif)
			// The pointer to a next directory is wild, as editors often leave it.
			damaged := slices.Concat(segment[:len(segment)-4], []byte{0x7f, 0, 0, 0})
			for _, data := range [][]byte{
				slices.Concat(asJPEG[:2], segment, asJPEG[2:]),
				slices.Concat(asJPEG[:2], damaged, asJPEG[2:]),
				slices.Concat(asPNG[:pngHeaderEnd], pngChunk("eXIf", exif), asPNG[pngHeaderEnd:]),
			} {
				wantQuarters(t, readBytes(t, data), width, height, corners...)
				if got := PhotoOrientation(writeFile(t, filepath.Join(t.TempDir(), "photo.jpg"), data)); got != value {
					t.Errorf("PhotoOrientation is %d", got)
				}
			}
		})
	}
}

func TestReadPhotoNamesTheFileAndTheCause(t *testing.T) {
	dir := t.TempDir()
	whole := encoded(t, encodeJPEG, quarters(64, 48))
	vast := slices.Concat([]byte("\x89PNG\r\n\x1a\n"), pngChunk("IHDR", []byte{0, 0, 0x4e, 0x20, 0, 0, 0x4e, 0x20, 8, 2, 0, 0, 0}))
	heavy := writeFile(t, filepath.Join(dir, "heavy.jpg"), whole)
	if err := os.Truncate(heavy, maxPhotoBytes+1); err != nil {
		t.Fatal(err)
	}
	// A progressive header that promises a restart marker after each unit, over scans that have none.
	restarting := slices.Concat(whole[:2], []byte{0xff, baseline.DRI, 0, 4, 0, 1},
		bytes.Replace(whole[2:], []byte{0xff, 0xc0}, []byte{0xff, baseline.SOF2}, 1))
	for path, cause := range map[string]string{
		writeFile(t, filepath.Join(dir, "rare.jpg"), restarting):           "restart markers in a progressive",
		writeFile(t, filepath.Join(dir, "empty.jpg"), nil):                 "empty",
		writeFile(t, filepath.Join(dir, "text.jpg"), []byte("<html>")):     "not a picture",
		writeFile(t, filepath.Join(dir, "cut.jpg"), whole[:len(whole)-40]): "cut short",
		writeFile(t, filepath.Join(dir, "vast.png"), vast):                 "20000x20000, and the limit is 128 megapixels",
		heavy: "limit is 256 MB",
		dir:   "not a regular file",
	} {
		if _, err := ReadPhoto(path); err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s and %q", err, path, cause)
		}
	}
}

func TestIsPhoto(t *testing.T) {
	for name, want := range map[string]bool{
		"a.jpg": true, "b/IMG_1.HEIC": true, "DSC1.HIF": true, "../c.PnG": true, "b/._a.jpg": false, "Thumbs.db": false, "a.xml": false, "jpg": false,
	} {
		if IsPhoto(name) != want {
			t.Errorf("IsPhoto(%q) is not %v", name, want)
		}
	}
}

func FuzzPhotoHeaders(f *testing.F) {
	whole := encoded(f, encodeJPEG, quarters(16, 16))
	f.Add(whole)
	f.Add(withoutHuffmanTables(f, whole))
	f.Add(exifWith(6))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, magic := range []string{"", "\xff\xd8", "\x89PNG", "RIFF"} {
			if value := exifOrientation(append([]byte(magic), data...)); value > 8 {
				t.Errorf("the orientation is %d", value)
			}
		}
		restartsWithinChannels(data)
		if once := withHuffmanTables(data); !bytes.Equal(withHuffmanTables(once), once) {
			t.Error("tables were added twice")
		}
	})
}
