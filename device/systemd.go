package device

import (
	"os"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"seelatch/device/internal/pin"
	"seelatch/device/internal/store"
)

// supervisor talks to systemd. Outside a unit it does nothing.
type supervisor struct {
	*queue[string]
	feedEvery time.Duration // 0 with no watchdog
	fed       time.Time
}

func startSupervisor(p *process) *supervisor {
	limit, _ := daemon.SdWatchdogEnabled(false) // 0 on an error
	unsent := p.complaint("cannot notify systemd")
	return &supervisor{feedEvery: limit / 10, queue: startQueue(p.guard, 16, func(state string) {
		_, err := daemon.SdNotify(false, state)
		unsent.note(err)
	})}
}

func (s *supervisor) ready()    { s.offer(daemon.SdNotifyReady) }
func (s *supervisor) stopping() { s.offer(daemon.SdNotifyStopping) }

// progress feeds the watchdog. It is called for a frame that has been through the detector, or a finished attempt
// to reach the camera, and never by a timer: a hang in either starves the watchdog.
func (s *supervisor) progress() {
	if s.feedEvery > 0 && time.Since(s.fed) >= s.feedEvery {
		s.fed = time.Now()
		s.offer(daemon.SdNotifyWatchdog)
	}
}

// runtimeDir is in memory, and systemd keeps it until ExecStopPost has run. It is empty outside a unit.
func runtimeDir() string { return os.Getenv("RUNTIME_DIRECTORY") }

// notePins tells a later `seelatchd safe` which outputs this process holds.
func (p *process) notePins(outputs []pin.Output) {
	if dir := runtimeDir(); dir != "" {
		p.complaint("cannot note the pins").note(store.SavePins(p.disk, dir, outputs))
	}
}
