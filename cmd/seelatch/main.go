// Seelatch learns things from folders of photos, and finds them in other photos.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"seelatch/tools"
)

var version = "unreleased" // set by the Makefile

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(tools.Run(ctx, version, os.Args[1:], os.Stdout, os.Stderr))
}
