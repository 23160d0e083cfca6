package capture

// These are for the tests that import capturetest, and so cannot be in this package.
var (
	Quarters             = quarters
	WantQuarters         = wantQuarters
	WithoutHuffmanTables = withoutHuffmanTables
	PNGChunk             = pngChunk
	WriteFile            = writeFile
	OpenStream           = openStream
	OpenRpicam           = openRpicam
	OpenWebcam           = webcamSystem.open
	ListWebcams          = webcamSystem.cameras
	BoardISP             = boardISP

	Red, Green, Blue, Black = red, green, blue, black
)

type WebcamSystem = webcamSystem
