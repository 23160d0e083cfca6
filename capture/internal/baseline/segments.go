package baseline

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"iter"
	"sync"
)

// The markers of T.81, table B.1, each without its leading 0xff.
const (
	SOF0  = 0xc0 // a baseline frame
	SOF2  = 0xc2 // a progressive frame
	DHT   = 0xc4 // Huffman tables
	RST0  = 0xd0 // the first of eight restart markers
	RST7  = 0xd7
	SOI   = 0xd8 // start of image
	EOI   = 0xd9 // end of image
	SOS   = 0xda // start of scan
	DQT   = 0xdb // quantisation tables
	DRI   = 0xdd // the restart interval
	APP0  = 0xe0
	APP1  = 0xe1 // EXIF
	APP14 = 0xee // Adobe's
	APP15 = 0xef
	COM   = 0xfe // a comment
)

// Segment is one part of a JPEG's header.
type Segment struct {
	Marker     byte
	Start, End int    // in the file, with the marker and the length
	Body       []byte // without those
}

// Segments walks any JPEG's header as far as its first scan, or as far as it makes sense.
func Segments(data []byte) iter.Seq[Segment] {
	const markerAndLength = 4
	return func(yield func(Segment) bool) {
		for at := 2; at+markerAndLength <= len(data); {
			marker := data[at+1]
			if data[at] != 0xff || marker == 0xff || marker == 0 { // padding between segments
				at++
				continue
			}
			end := at + 2 + int(binary.BigEndian.Uint16(data[at+2:]))
			if end < at+markerAndLength || end > len(data) || !yield(Segment{marker, at, end, data[at+markerAndLength : end]}) || marker == SOS {
				return
			}
			at = end
		}
	}
}

// StandardTables returns a whole DHT segment with the tables of T.81, annex K, which many webcams leave out. They are
// taken from Go's encoder, which writes them.
var StandardTables = sync.OnceValue(func() []byte {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // writing to memory cannot fail
	for segment := range Segments(sample.Bytes()) {
		if segment.Marker == DHT {
			return sample.Bytes()[segment.Start:segment.End]
		}
	}
	return nil
})
