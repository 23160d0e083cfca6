package photo

import (
	"bytes"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadHEIC(t *testing.T) {
	whole, err := os.ReadFile("testdata/red-blue.heic") // 128x96, red on the left
	if err != nil {
		t.Fatal(err)
	}
	read := func(data []byte) (*image.YCbCr, error) {
		path := filepath.Join(t.TempDir(), "IMG_1.HEIC")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return Read(path)
	}
	for _, brand := range []string{"heic", "heix"} {
		picture, err := read(bytes.Replace(whole, []byte("ftypheic"), []byte("ftyp"+brand), 1))
		if err != nil {
			t.Fatal(err)
		}
		left, right := color.RGBAModel.Convert(picture.At(20, 50)).(color.RGBA), color.RGBAModel.Convert(picture.At(100, 50)).(color.RGBA)
		if picture.Rect != image.Rect(0, 0, 128, 96) || left.R < 210 || left.B > 40 || right.B < 210 || right.R > 40 {
			t.Errorf("%s: %v, with %v on the left and %v on the right", brand, picture.Rect, left, right)
		}
	}
	if _, err := read(whole[:len(whole)-40]); err == nil || !strings.Contains(err.Error(), "IMG_1.HEIC") || strings.Contains(err.Error(), "\n") {
		t.Errorf("a file that is cut short gives %v", err)
	}
}
