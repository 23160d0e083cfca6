package tools_test

import (
	"context"
	"fmt"
	"os"

	"seelatch/tools"
)

func ExampleRun() {
	status := tools.Run(context.Background(), "v1.2.3", []string{"--version"}, os.Stdout, os.Stderr)
	fmt.Println("status", status)
	// Output:
	// seelatch v1.2.3
	// status 0
}
