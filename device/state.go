package device

import (
	"errors"

	"seelatch/device/internal/config"
	"seelatch/device/internal/store"
)

// loadCounts starts from 0 if the stored counts are damaged, since a daemon that will not start switches nothing.
func (p *process) loadCounts(dir string) (store.Counts, error) {
	if dir == "" {
		return store.Counts{}, nil
	}
	counts, err := store.LoadCounts(dir)
	if errors.Is(err, store.ErrDamaged) {
		p.log.Warn("counting from 0, and keeping the old file as counts.json.damaged", "error", errors.Join(err, store.SetCountsAside(p.disk, dir)))
		return store.Counts{}, nil
	}
	return counts, err
}

// loadCheckTotals does the same for the checks.
func (p *process) loadCheckTotals(dir string) (store.CheckTotals, error) {
	if dir == "" {
		return store.CheckTotals{}, nil
	}
	totals, err := store.LoadCheckTotals(dir)
	if errors.Is(err, store.ErrDamaged) {
		p.log.Warn("counting verdicts from 0, and keeping the old file as checks.json.damaged", "error", errors.Join(err, store.SetCheckTotalsAside(p.disk, dir)))
		return store.CheckTotals{}, nil
	}
	return totals, err
}

// loadEnabled reads whether the rules were left switched on. With no page and no broker they are, since nothing
// could switch them on again.
func (p *process) loadEnabled(cfg *config.Config) bool {
	if cfg.Web.Listen == "" && cfg.MQTT.URL == "" {
		return true
	}
	enabled, err := store.LoadEnabled(cfg.RemoteDir)
	if err != nil {
		p.log.Warn("starting disarmed: arm the rules from the page or over MQTT", "error", err)
	} else if !enabled {
		p.log.Warn("the rules were left disarmed: arm them from the page or over MQTT")
	}
	return enabled
}
