package photo

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
)

// This file reads the few boxes of a HEIF container (ISO/IEC 23008-12) that the decoder does not tell of.

type box struct {
	kind  string
	body  []byte
	whole bool // it ends within the file
}

// boxes walks a run of boxes for as long as it makes sense.
func boxes(data []byte) iter.Seq[box] {
	return func(yield func(box) bool) {
		for len(data) >= 8 {
			size, header := uint64(binary.BigEndian.Uint32(data)), uint64(8)
			if size == 0 { // to the end
				size = uint64(len(data))
			} else if size == 1 && len(data) >= 16 {
				size, header = binary.BigEndian.Uint64(data[8:]), 16
			}
			end := min(size, uint64(len(data)))
			if size < header || !yield(box{string(data[4:8]), data[header:end], end == size}) {
				return
			}
			data = data[end:]
		}
	}
}

func findBox(data []byte, kind string) box {
	for b := range boxes(data) {
		if b.kind == kind {
			return b
		}
	}
	return box{}
}

// fields reads big-endian numbers in turn. Past the end, they are 0.
type fields []byte

func (f *fields) next(bytes int) (n uint32) {
	if len(*f) < bytes {
		*f = nil
		return 0
	}
	for _, b := range (*f)[:bytes] {
		n = n<<8 | uint32(b)
	}
	*f = (*f)[bytes:]
	return n
}

// idBytes is the width of an item's id in a box whose first field is this version and these flags.
func idBytes(versionAndFlags uint32) int { return 2 + 2*int(min(1, versionAndFlags>>24)) }

// isHEIC reports whether a file's first bytes name a brand of HEVC pictures, or plain HEIF that is not AVIF.
func isHEIC(start []byte) bool {
	if len(start) < 8 || string(start[4:8]) != "ftyp" {
		return false
	}
	var plain, avif bool
	for brand := range slices.Chunk(findBox(start, "ftyp").body, 4) {
		switch string(brand) {
		case "heic", "heix", "heim", "heis":
			return true
		case "mif1":
			plain = true
		case "avif":
			avif = true
		}
	}
	return plain && !avif
}

// heifHeader describes a file's pictures.
type heifHeader struct {
	width, height uint32 // of the largest
	// matrix and limited are the main picture's, as ITU-T H.273 numbers them.
	matrix  uint32
	limited bool
}

// readHEIFHeader finds the metadata wherever it is: Samsung's phones put it last.
func readHEIFHeader(data []byte) (h heifHeader, err error) {
	meta, pictures := findBox(data, "meta"), findBox(data, "mdat")
	if !meta.whole || len(meta.body) < 4 || pictures.kind != "" && !pictures.whole {
		return h, errors.New("the picture is cut short")
	}
	contents := meta.body[4:]
	section := findBox(contents, "iprp").body
	primary := fields(findBox(contents, "pitm").body)
	own := propertiesOf(primary.next(idBytes(primary.next(4))), findBox(section, "ipma").body)
	index := 0
	for property := range boxes(findBox(section, "ipco").body) {
		index++
		switch f := fields(property.body); {
		case property.kind == "ispe":
			f.next(4) // version and flags
			width, height := f.next(4), f.next(4)
			if uint64(width)*uint64(height) > uint64(h.width)*uint64(h.height) {
				h.width, h.height = width, height
			}
		case property.kind == "colr" && own[index] && len(f) >= 11 && string(f[:4]) == "nclx":
			h.matrix, h.limited = uint32(binary.BigEndian.Uint16(f[8:])), f[10]&0x80 == 0
		}
	}
	return h, nil
}

// propertiesOf returns the numbers, from 1, of the properties that an ipma box gives an item.
func propertiesOf(item uint32, associations fields) map[int]bool {
	versionAndFlags := associations.next(4)
	indexBytes := 1 + int(versionAndFlags&1)
	own := map[int]bool{}
	for associations.next(4); len(associations) > 0; {
		id := associations.next(idBytes(versionAndFlags))
		for range associations.next(1) {
			index := associations.next(indexBytes) &^ (1 << (8*indexBytes - 1)) // the top bit marks an essential one
			if id == item {
				own[int(index)] = true
			}
		}
	}
	return own
}
