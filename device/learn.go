package device

import (
	"os"

	"seelatch/device/internal/learning"
)

// learnWorkerCommand is the child process that the daemon learns in.
type learnWorkerCommand struct{}

func (*learnWorkerCommand) Run(p *process) error { return learning.Work(p.ctx, os.Stdin, p.stdout) }
