// Seelatchd watches a camera with a Seelatch pack, and switches GPIO lines.
package main

import (
	"os"

	"seelatch/device"
)

var version = "unknown" // set by the Makefile

func main() { os.Exit(device.Main(version, os.Args[1:])) }
