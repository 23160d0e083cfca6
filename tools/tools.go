// Package tools is the desktop program, seelatch, as a function.
//
// The program's code is under internal, starting from internal/cli. The other folders here are no part of it:
// they build, demonstrate, measure and package the project.
package tools

import (
	"context"
	"io"

	"seelatch/tools/internal/cli"
)

// Run carries out one command line, given without the program's name, and returns its exit status:
// 0 if it was done, 1 if it failed, 2 if the usage was wrong.
func Run(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, version, args, stdout, stderr)
}
