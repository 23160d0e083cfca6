package modelpack

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"seelatch/internal/model"
)

const (
	magic      = "SEELATCH"
	format     = 2                  // the newest
	headerSize = len(magic) + 4 + 4 // then the format and the file's length
)

var errNotPack = errors.New("not a Seelatch pack; give the file that `seelatch train` wrote")

func damaged(why string) error {
	return fmt.Errorf("damaged (%s); copy it again or train it again", why)
}

func encode(m *model.Model) []byte {
	c := codec{writing: true, data: make([]byte, headerSize)}
	layout(&c, m)
	copy(c.data, magic)
	binary.LittleEndian.PutUint32(c.data[len(magic):], uint32(m.Format()))
	binary.LittleEndian.PutUint32(c.data[len(magic)+4:], uint32(len(c.data)+sha256.Size))
	sum := sha256.Sum256(c.data)
	return append(c.data, sum[:]...)
}

func decode(r io.Reader) (*model.Model, error) {
	data, err := readChecked(r)
	if err != nil {
		return nil, err
	}
	m, c := new(model.Model), codec{data: data[headerSize:]}
	layout(&c, m)
	if c.failed || len(c.data) > 0 || uint32(m.Format()) != binary.LittleEndian.Uint32(data[len(magic):]) {
		return nil, damaged("its sections do not add up")
	}
	if err := m.Validate(); err != nil {
		return nil, damaged(err.Error())
	}
	return m, nil
}

// readChecked returns a sound header and what lies between it and a matching checksum.
func readChecked(r io.Reader) ([]byte, error) {
	header, err := io.ReadAll(io.LimitReader(r, int64(headerSize)))
	switch {
	case err != nil:
		return nil, err
	case !bytes.HasPrefix(header, []byte(magic)):
		return nil, errNotPack
	case len(header) < headerSize:
		return nil, damaged("cut short")
	}
	version, length := binary.LittleEndian.Uint32(header[len(magic):]), binary.LittleEndian.Uint32(header[len(magic)+4:])
	switch {
	case version > format:
		return nil, fmt.Errorf("in format %d, and this Seelatch reads up to format %d; upgrade Seelatch", version, format)
	case version == 0 || length < uint32(headerSize+sha256.Size):
		return nil, damaged("bad header")
	case length > MaxBytes:
		return nil, fmt.Errorf("%d bytes long, past the limit of %d MB; train it with fewer categories", length, MaxBytes>>20)
	}
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(header), r), int64(length)+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) < int(length):
		return nil, damaged(fmt.Sprintf("cut short at %d of %d bytes", len(data), length))
	case len(data) > int(length):
		return nil, damaged("it has bytes after its end")
	}
	end := len(data) - sha256.Size
	if sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, damaged("its checksum does not match")
	}
	return data[:end], nil
}
