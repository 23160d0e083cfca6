package device

import (
	"log/slog"
	"time"
)

// complainEvery keeps a lasting fault from filling the journal, and the card that it is on.
const complainEvery = 10 * time.Minute

// complaint logs a kind of fault when it first happens, and seldom after that. It is for one goroutine.
type complaint struct {
	log     *slog.Logger
	message string
	last    time.Time
	since   int
}

func (p *process) complaint(message string) *complaint {
	return &complaint{log: p.log, message: message}
}

// note does nothing with a nil error.
func (c *complaint) note(err error) {
	if err == nil {
		return
	}
	if c.since++; c.last.IsZero() || time.Since(c.last) >= complainEvery {
		c.log.Warn(c.message, "error", err, "times", c.since)
		c.last, c.since = time.Now(), 0
	}
}
