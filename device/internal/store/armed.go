package store

import "path/filepath"

const armedFile = "armed.json"

type storedArmed struct {
	versioned
	Enabled bool `json:"enabled"`
}

// LoadEnabled reports whether the rules were last switched on remotely, as they are at first. With an error, it
// reports false: a relay that was disarmed must not come back by mistake.
func LoadEnabled(dir string) (bool, error) {
	stored := storedArmed{Enabled: true}
	err := load(filepath.Join(dir, armedFile), &stored)
	return err == nil && stored.Enabled, err
}

// SaveEnabled notes whether the rules are switched on.
func SaveEnabled(disk Disk, dir string, enabled bool) error {
	return save(disk, filepath.Join(dir, armedFile), storedArmed{versioned{format}, enabled})
}
