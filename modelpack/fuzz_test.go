package modelpack_test

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"image"
	"io"
	"os"
	"slices"
	"testing"

	"seelatch/engine"
	"seelatch/modelpack"
)

const headerSize = 16

// sealed gives a body the header and checksum that let it reach the parser.
func sealed(format uint32, body []byte) []byte {
	if format >= 3 {
		var packed bytes.Buffer
		w, _ := flate.NewWriter(&packed, flate.NoCompression) // the level is valid, and a buffer takes every write
		_, _ = w.Write(body)
		_ = w.Close()
		body = packed.Bytes()
	}
	data := binary.LittleEndian.AppendUint32([]byte("SEELATCH"), format)
	data = append(binary.LittleEndian.AppendUint32(data, uint32(headerSize+len(body)+sha256.Size)), body...)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

// A pack with one value changed and its checksum mended is either refused, or gives confidences.
func FuzzPack(f *testing.F) {
	var (
		bodies  [][]byte
		formats []uint32
	)
	for n, name := range []string{"format1/default", "format1/accurate", "format1/paper", "format2/look-alikes", "format3/small-things"} {
		data, err := os.ReadFile("../engine/testdata/" + name + ".pack")
		if err != nil {
			f.Fatal(err)
		}
		format, body := binary.LittleEndian.Uint32(data[8:]), data[headerSize:len(data)-sha256.Size]
		if format >= 3 {
			if body, err = io.ReadAll(flate.NewReader(bytes.NewReader(body))); err != nil {
				f.Fatal(err)
			}
		}
		bodies, formats = append(bodies, body), append(formats, format)
		// The first values of each section are those that sizes and loops depend on.
		for at := 0; at < len(body); at += 8 + int(binary.LittleEndian.Uint32(body[at+4:])) {
			for field := 4; field < 24 && !testing.Short(); field += 4 {
				f.Add(uint8(n), uint32(at+field), uint32(0))
				f.Add(uint8(n), uint32(at+field), uint32(1<<31-1))
			}
		}
	}
	f.Add(uint8(0), uint32(5000), uint32(0))
	frame := image.NewYCbCr(image.Rect(0, 0, 64, 48), image.YCbCrSubsampleRatio420)
	for i := range frame.Y {
		frame.Y[i] = byte(i * i >> 4)
	}
	f.Fuzz(func(t *testing.T, which uint8, at, value uint32) {
		body := slices.Clone(bodies[int(which)%len(bodies)])
		binary.LittleEndian.PutUint32(body[at%uint32(len(body)-3):], value)
		pack, err := modelpack.Read(bytes.NewReader(sealed(formats[int(which)%len(bodies)], body)))
		if err != nil {
			return
		}
		scores := engine.New(pack, engine.Options{}).Detect(frame).Scores
		if slices.ContainsFunc(scores, func(s float64) bool { return !(s >= 0 && s <= 1) }) {
			t.Errorf("the scores are %v", scores)
		}
	})
}
