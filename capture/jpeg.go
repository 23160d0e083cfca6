package capture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"iter"
	"slices"
	"sync"
)

const (
	markerProgressive   = 0xc2
	markerHuffmanTables = 0xc4
	markerFirstRestart  = 0xd0
	markerLastRestart   = 0xd7
	markerStartOfImage  = 0xd8
	markerEndOfImage    = 0xd9
	markerStartOfScan   = 0xda
	markerRestartEvery  = 0xdd
	markerExif          = 0xe1
	segmentHeaderBytes  = 4
)

// jpegSegment is one part of a JPEG's header.
type jpegSegment struct {
	marker     byte
	start, end int // the marker and length are included
}

// jpegSegments walks a JPEG's header as far as its first scan, or as far as it makes sense.
func jpegSegments(data []byte) iter.Seq[jpegSegment] {
	return func(yield func(jpegSegment) bool) {
		for at := 2; at+segmentHeaderBytes <= len(data); {
			marker := data[at+1]
			if data[at] != 0xff || marker == 0xff || marker == 0 { // padding between segments
				at++
				continue
			}
			end := at + 2 + int(binary.BigEndian.Uint16(data[at+2:]))
			if end < at+segmentHeaderBytes || end > len(data) || !yield(jpegSegment{marker, at, end}) || marker == markerStartOfScan {
				return
			}
			at = end
		}
	}
}

func isProgressive(data []byte) bool {
	for segment := range jpegSegments(data) {
		if segment.marker == markerProgressive {
			return true
		}
	}
	return false
}

// restartsWithinChannels reports whether a JPEG is progressive, subsampled and has restart markers.
// Go's decoder miscounts those in the scans of one channel, and then calls the file malformed.
func restartsWithinChannels(data []byte) bool {
	const lumaSampling, oneByOne = 11, 0x11
	var subsampled, restarts bool
	for segment := range jpegSegments(data) {
		body := data[segment.start:segment.end]
		subsampled = subsampled || segment.marker == markerProgressive && len(body) > lumaSampling && body[lumaSampling] != oneByOne
		restarts = restarts || segment.marker == markerRestartEvery
	}
	return subsampled && restarts
}

// withHuffmanTables adds the standard tables to a JPEG that has none, as many webcams send it.
func withHuffmanTables(data []byte) []byte {
	for segment := range jpegSegments(data) {
		switch segment.marker {
		case markerHuffmanTables:
			return data
		case markerStartOfScan:
			return slices.Concat(data[:segment.start], standardHuffmanTables(), data[segment.start:])
		}
	}
	return data
}

// standardHuffmanTables takes the tables of the JPEG standard's Annex K from Go's encoder, which writes them.
var standardHuffmanTables = sync.OnceValue(func() []byte {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // writing to memory cannot fail
	var tables []byte
	for segment := range jpegSegments(sample.Bytes()) {
		if segment.marker == markerHuffmanTables {
			tables = append(tables, sample.Bytes()[segment.start:segment.end]...)
		}
	}
	return tables
})
