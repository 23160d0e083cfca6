package device

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLimitsRefuseUnderAMemoryCap(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulator needs more memory than the cap")
	}
	const gigabyte = 1 << 30
	dir := t.TempDir()
	for _, c := range []struct {
		flag, text string
		size       int64
		limit      string
	}{
		{"--pack", "SEELATCH\x01\x00\x00\x00\x00\x00\x00\x40", gigabyte, "limit of 64 MB"},
		{"--config", "# a video by mistake\n", gigabyte, "limit of 1 MB"},
		{"--config", strings.Repeat("[[zone]]\n", 20_000), 0, "20000 [[zone]] tables, and the limit is 64"},
		{"--config", strings.Repeat("[[rule]]\n", 20_000), 0, "20000 [[rule]] tables, and the limit is 256"},
	} {
		path := filepath.Join(dir, "large")
		must(t, os.WriteFile(path, []byte(c.text), 0o600))
		must(t, os.Truncate(path, max(c.size, int64(len(c.text)))))
		capped := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -d 200000 && exec "$0" "$@"`, os.Args[0], c.flag, path, "--source", dir, "--dry-run")
		capped.Env = append(os.Environ(), asDaemon+"=1", "GOMAXPROCS=2")
		if output, err := capped.CombinedOutput(); err == nil || !strings.Contains(string(output), c.limit) {
			t.Errorf("%s: %v, and %q is not in:\n%.500s", c.flag, err, c.limit, output)
		}
	}
}
