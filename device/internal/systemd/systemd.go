// Package systemd tells systemd that the daemon is ready, alive or stopping. Outside a unit it does nothing.
package systemd

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"seelatch/device/internal/ratelog"
	"seelatch/device/internal/task"
)

// Notifier sends through a queue, so that no method waits for systemd.
type Notifier struct {
	states    *task.Queue[string]
	feedEvery time.Duration // 0 with no watchdog
	fed       time.Time
}

// Start starts a notifier.
func Start(tasks task.Group, log *slog.Logger) *Notifier {
	limit, _ := daemon.SdWatchdogEnabled(false) // 0 on an error
	unsent := ratelog.New(log, "cannot notify systemd")
	return &Notifier{feedEvery: limit / 10, states: task.StartQueue(tasks, 16, func(state string) {
		_, err := daemon.SdNotify(false, state)
		unsent.Warn(err)
	})}
}

// Ready says that the daemon has started.
func (n *Notifier) Ready() { n.states.Offer(daemon.SdNotifyReady) }

// Stopping says that it is ending.
func (n *Notifier) Stopping() { n.states.Offer(daemon.SdNotifyStopping) }

// Progress feeds the watchdog. It is called for a frame that has been through the detector, or a finished attempt
// to reach the camera, and never by a timer: a hang in either starves the watchdog.
func (n *Notifier) Progress() {
	if n.feedEvery > 0 && time.Since(n.fed) >= n.feedEvery {
		n.fed = time.Now()
		n.states.Offer(daemon.SdNotifyWatchdog)
	}
}

// Close sends what is queued.
func (n *Notifier) Close(ctx context.Context) { n.states.Close(ctx) }

// RuntimeDir is in memory, and systemd keeps it until ExecStopPost has run. It is empty outside a unit.
func RuntimeDir() string { return os.Getenv("RUNTIME_DIRECTORY") }
