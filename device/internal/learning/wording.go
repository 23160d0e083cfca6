package learning

import "strings"

// reword turns training's advice for the command line into advice for the page.
var reword = strings.NewReplacer(
	"with seelatch review", "under Photos",
	"train with --crop", "set a crop under Options",
	"with --crop", "with a crop, under Options",
	"train with --size", "on a computer, train with --size",
	"Train with --size", "On a computer, train with --size",
	"put photos of the thing in a folder with its name", "record some photos of the thing",
	"add photos without it in a folder named background", "record the background",
).Replace
