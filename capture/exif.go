package capture

import (
	"bytes"
	"encoding/binary"
)

// orientationOf reads a photo's EXIF orientation. It looks at that one tag alone, so that damage to the rest of
// the metadata, which is common, does not leave a photo on its side.
func orientationOf(data []byte, format string) orientation {
	const (
		tagOrientation = 0x0112
		entryBytes     = 12
	)
	exif := bytes.TrimPrefix(exifBlock(data, format), exifPrefix)
	if len(exif) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := order.Uint32(exif[4:])
	if int64(directory)+2 > int64(len(exif)) {
		return upright
	}
	entries := exif[directory+2:]
	for range min(int(order.Uint16(exif[directory:])), len(entries)/entryBytes) {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == tagOrientation && int(value) < len(exifOrientations) {
			return exifOrientations[value]
		}
		entries = entries[entryBytes:]
	}
	return upright
}

var exifPrefix = []byte("Exif\x00\x00")

// exifBlock finds the metadata in a file, or returns nil. Other formats' decoders turn their own pictures.
func exifBlock(data []byte, format string) []byte {
	switch format {
	case "tiff":
		return data
	case "jpeg":
		for segment := range jpegSegments(data) {
			if body := data[segment.start+segmentHeaderBytes : segment.end]; segment.marker == markerExif && bytes.HasPrefix(body, exifPrefix) {
				return body
			}
		}
	case "png":
		for at := int64(8); at+8 <= int64(len(data)); {
			if string(data[at+4:at+8]) == "eXIf" {
				return data[at+8:]
			}
			at += 12 + int64(binary.BigEndian.Uint32(data[at:]))
		}
	case "webp":
		for at := int64(12); at+8 <= int64(len(data)); {
			if string(data[at:at+4]) == "EXIF" {
				return data[at+8:]
			}
			at += 8 + (int64(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1
		}
	}
	return nil
}
