package photo

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The files in testdata were drawn and then encoded with libheif's heif-enc. Each has these colours in its quarters.
var (
	red, green = color.RGBA{220, 30, 30, 255}, color.RGBA{30, 200, 30, 255}
	blue, dark = color.RGBA{30, 30, 220, 255}, color.RGBA{20, 20, 20, 255}
)

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func word(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

func newBox(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(word(8+len(body)), []byte(kind), body)
}

// repack puts a fixture's coded picture in a container as a Samsung writes it, with the metadata after the picture and
// far past the first 4 KB. The picture gets more properties, and there is one that belongs to no picture.
func repack(original []byte, brand string, more ...[]byte) []byte {
	section := findBox(findBox(original, "meta").body[4:], "iprp").body
	properties := [][]byte{newBox("colr", []byte("nclx\x00\x01\x00\x01\x00\x01\x00"))}
	for property := range boxes(findBox(section, "ipco").body) {
		properties = append(properties, newBox(property.kind, property.body))
	}
	properties = append(properties, more...)
	associations := []byte{0, 1, byte(len(properties) - 1)}
	for i := range len(properties) - 1 {
		associations = append(associations, 0x80|byte(i+2))
	}
	start := slices.Concat(newBox("ftyp", []byte(brand), word(0), []byte("mif1")), newBox("free", make([]byte, 40_000)))
	coded, first := findBox(original, "mdat").body, []byte{0, 1}
	return slices.Concat(start, newBox("mdat", coded), newBox("meta", word(0),
		newBox("hdlr", word(0), word(0), []byte("pict"), make([]byte, 13)),
		newBox("pitm", word(0), first),
		newBox("iloc", word(0), []byte{0x44, 0}, first, first, []byte{0, 0}, first, word(len(start)+8), word(len(coded))),
		newBox("iinf", word(0), first, newBox("infe", word(2<<24), first, []byte("\x00\x00hvc1\x00"))),
		newBox("iprp", newBox("ipco", properties...), newBox("ipma", word(0), word(1), associations)),
	))
}

func readBytes(t *testing.T, data []byte) (*image.YCbCr, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "IMG_1.jpg")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestHEICAsPhonesAndCamerasWriteIt(t *testing.T) {
	plain, tenBit := fixture(t, "quarters.heic"), fixture(t, "quarters-10bit-422.hif")
	turnRight := newBox("irot", []byte{3})
	upright, turned := [4]color.RGBA{red, green, blue, dark}, [4]color.RGBA{blue, red, dark, green}
	for name, c := range map[string]struct {
		data    []byte
		width   int
		corners [4]color.RGBA
	}{
		"plain":               {plain, 256, upright},
		"header last":         {repack(plain, "heic"), 256, upright},
		"brand mif1":          {repack(plain, "mif1"), 256, upright},
		"with a trailer":      {append(repack(plain, "heic"), "\x7f\xff\xff\xffa maker's own data"...), 256, upright},
		"portrait":            {repack(plain, "heic", turnRight), 160, turned},
		"10 bits":             {tenBit, 256, upright},
		"10 bits in portrait": {repack(tenBit, "heix", turnRight), 160, turned},
		// The same samples, declared to be BT.709 in limited range. ffmpeg converts them to these colours.
		"video colours": {
			repack(plain, "heic", newBox("colr", []byte("nclx\x00\x01\x00\x01\x00\x01\x00"))), 256,
			[4]color.RGBA{{253, 39, 15, 255}, {5, 183, 14, 255}, {15, 30, 243, 255}, {5, 5, 5, 255}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			picture, err := readBytes(t, c.data)
			if err != nil {
				t.Fatal(err)
			}
			width, height := c.width, 256+160-c.width
			if picture.Rect != image.Rect(0, 0, width, height) {
				t.Fatalf("the bounds are %v", picture.Rect)
			}
			for i, want := range c.corners {
				got := color.RGBAModel.Convert(picture.At(width/4+i%2*width/2, height/4+i/2*height/2)).(color.RGBA)
				if differs(got.R, want.R) || differs(got.G, want.G) || differs(got.B, want.B) {
					t.Errorf("quarter %d is %v, want %v", i, got, want)
				}
			}
			if first := picture.Y[:32]; differs(slices.Min(first), slices.Max(first)) {
				t.Errorf("the first row starts with %v", first)
			}
		})
	}
}

func differs(a, b uint8) bool { return max(a, b)-min(a, b) > 6 }

func TestHEICRefusalsNameTheFileAndTheCause(t *testing.T) {
	plain := fixture(t, "quarters.heic")
	for cause, data := range map[string][]byte{
		"cut short":                      plain[:len(plain)-40],
		"is cut short":                   repack(plain, "heic")[:40_100],
		"16320x12240, and the limit":     repack(plain, "heic", newBox("ispe", word(0), word(16320), word(12240))),
		"this small":                     fixture(t, "quarters-small.heic"),
		"damaged":                        bytes.Replace(plain, []byte("hvcC"), []byte("none"), 1),
		"in a format that this program ": bytes.ReplaceAll(plain, []byte("heic"), []byte("avif")),
	} {
		if _, err := readBytes(t, data); err == nil || !strings.Contains(err.Error(), "IMG_1.jpg: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func FuzzHEIFHeader(f *testing.F) {
	f.Add(fixture(f, "quarters.heic"))
	f.Fuzz(func(t *testing.T, data []byte) {
		isHEIC(data)
		if header, _ := readHEIFHeader(data); header.width > 0 && !bytes.Contains(data, word(int(header.width))) {
			t.Errorf("made up the width %d", header.width)
		}
	})
}
