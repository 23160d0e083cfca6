//go:build unix

package device

import (
	"os"
	"os/signal"
	"syscall"
)

// holdOtherSignals keeps a closed standard output from ending the process, and Ctrl-Z from freezing it with a relay on.
func holdOtherSignals() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signal.Ignore(syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
}
