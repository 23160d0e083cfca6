// Package ratelog is a rate-limited log, which keeps a lasting fault from filling the journal and its SD card.
package ratelog

import (
	"log/slog"
	"time"
)

const interval = 10 * time.Minute

// Log reports one kind of fault when it first happens, and at most every 10 minutes after that. It is for one goroutine.
type Log struct {
	log     *slog.Logger
	message string
	last    time.Time
	since   int
}

// New makes a log for the fault that message describes.
func New(log *slog.Logger, message string) *Log { return &Log{log: log, message: message} }

// Warn does nothing with a nil error.
func (l *Log) Warn(err error) {
	if err == nil {
		return
	}
	l.since++
	if l.last.IsZero() || time.Since(l.last) >= interval {
		l.log.Warn(l.message, "error", err, "times", l.since)
		l.last, l.since = time.Now(), 0
	}
}
