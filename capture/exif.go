package capture

import (
	"bytes"
	"encoding/binary"
	"strings"

	"seelatch/capture/internal/baseline"
)

// exifOrientation returns 1 to 8, or 0 if a photo states no orientation. It reads that one tag alone, so that
// damage to the rest of the metadata, which is common, does not leave a photo on its side.
func exifOrientation(data []byte) int {
	const (
		tagOrientation = 0x0112
		entryBytes     = 12
	)
	exif := bytes.TrimPrefix(exifBlock(data), exifPrefix)
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := order.Uint32(exif[4:])
	if int64(directory)+2 > int64(len(exif)) {
		return 0
	}
	entries := exif[directory+2:]
	for range min(int(order.Uint16(exif[directory:])), len(entries)/entryBytes) {
		value := order.Uint16(entries[8:])
		if order.Uint16(entries) == tagOrientation && int(value) < len(exifOrientations) {
			return int(value)
		}
		entries = entries[entryBytes:]
	}
	return 0
}

var exifPrefix = []byte("Exif\x00\x00")

// exifBlock finds the metadata in a file, or returns nil. Other formats' decoders turn their own pictures.
func exifBlock(data []byte) []byte {
	switch magic := string(data[:min(4, len(data))]); {
	case magic == "II*\x00", magic == "MM\x00*": // TIFF
		return data
	case strings.HasPrefix(magic, "\xff\xd8"): // JPEG
		for segment := range baseline.Segments(data) {
			if segment.Marker == baseline.APP1 && bytes.HasPrefix(segment.Body, exifPrefix) {
				return segment.Body
			}
		}
	case magic == "\x89PNG":
		for at := int64(8); at+8 <= int64(len(data)); {
			if string(data[at+4:at+8]) == "eXIf" {
				return data[at+8:]
			}
			at += 12 + int64(binary.BigEndian.Uint32(data[at:]))
		}
	case magic == "RIFF": // WebP
		for at := int64(12); at+8 <= int64(len(data)); {
			if string(data[at:at+4]) == "EXIF" {
				return data[at+8:]
			}
			at += 8 + (int64(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1
		}
	}
	return nil
}
