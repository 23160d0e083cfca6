package modelpack

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"seelatch/internal/model"
)

const (
	magic      = "SEELATCH"
	format     = 3                  // the newest
	deflated   = 3                  // the first format whose sections are compressed
	headerSize = len(magic) + 4 + 4 // then the format and the file's length
)

var errNotPack = errors.New("not a Seelatch pack; give the file that `seelatch train` wrote")

func damaged(why string) error {
	return fmt.Errorf("damaged (%s); copy it again or train it again", why)
}

func encode(m *model.Model) []byte {
	c := codec{writing: true}
	layout(&c, m)
	if m.Format() >= deflated {
		c.data = deflate(c.data)
	}
	return frame(m.Format(), c.data)
}

// frame puts the header before a body, and the checksum after it.
func frame(version int, body []byte) []byte {
	data := binary.LittleEndian.AppendUint32([]byte(magic), uint32(version))
	data = append(binary.LittleEndian.AppendUint32(data, uint32(headerSize+len(body)+sha256.Size)), body...)
	sum := sha256.Sum256(data)
	return append(data, sum[:]...)
}

func deflate(sections []byte) []byte {
	var body bytes.Buffer
	w, _ := flate.NewWriter(&body, flate.BestCompression) // the level is valid, and a buffer takes every write
	_, _ = w.Write(sections)
	_ = w.Close()
	return body.Bytes()
}

func inflate(body []byte) ([]byte, error) {
	rest := bytes.NewReader(body)
	sections, err := io.ReadAll(io.LimitReader(flate.NewReader(rest), MaxBytes+1))
	switch {
	case len(sections) > MaxBytes:
		return nil, fmt.Errorf("past the limit of %d MB when unpacked; train it with fewer categories", MaxBytes>>20)
	case err != nil || rest.Len() > 0:
		return nil, damaged("its sections cannot be unpacked")
	}
	return sections, nil
}

func decode(r io.Reader) (*model.Model, error) {
	data, err := readChecked(r)
	if err != nil {
		return nil, err
	}
	version, c := int(binary.LittleEndian.Uint32(data[len(magic):])), codec{data: data[headerSize:]}
	if version >= deflated {
		if c.data, err = inflate(c.data); err != nil {
			return nil, err
		}
	}
	m := &model.Model{FromFormat2: version == 2}
	layout(&c, m)
	if c.failed || len(c.data) > 0 || m.Format() != version {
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
