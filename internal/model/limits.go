package model

// What a model may hold. Training keeps within these, and loading refuses anything beyond.
const (
	MinSize        = 96
	MaxSize        = 1280
	MaxCategories  = 1000
	MaxNameBytes   = 255
	MaxWords       = 1024
	WordBlock      = 16 // the number of words is a multiple of this
	MaxLevel       = 10
	MaxWindows     = 12
	MinWindowSide  = 2
	MaxWindowSide  = 24
	MaxVoted       = 32
	MaxOtherScenes = 8
	MaxBoxes       = 256
)
