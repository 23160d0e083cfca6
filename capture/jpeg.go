package capture

import (
	"slices"

	"seelatch/capture/internal/baseline"
)

func isProgressive(data []byte) bool {
	for segment := range baseline.Segments(data) {
		if segment.Marker == baseline.SOF2 {
			return true
		}
	}
	return false
}

// restartsWithinChannels reports whether a JPEG is progressive, subsampled and has restart markers.
// Go's decoder miscounts those in the scans of one channel, and then calls the file malformed.
func restartsWithinChannels(data []byte) bool {
	const lumaSampling, oneByOne = 7, 0x11
	var subsampled, restarts bool
	for segment := range baseline.Segments(data) {
		subsampled = subsampled || segment.Marker == baseline.SOF2 && len(segment.Body) > lumaSampling && segment.Body[lumaSampling] != oneByOne
		restarts = restarts || segment.Marker == baseline.DRI
	}
	return subsampled && restarts
}

// withHuffmanTables adds the standard tables to a JPEG that has none, as many webcams send it.
func withHuffmanTables(data []byte) []byte {
	for segment := range baseline.Segments(data) {
		switch segment.Marker {
		case baseline.DHT:
			return data
		case baseline.SOS:
			return slices.Concat(data[:segment.Start], baseline.StandardTables(), data[segment.Start:])
		}
	}
	return data
}
