package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"seelatch/internal/model"
)

const asProgram = "SEELATCH_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(Run(context.Background(), "test", os.Args[1:], os.Stdout, os.Stderr))
	}
	m.Run()
}

// writeHuge writes a gigabyte that starts with some text, and takes no room on the disk.
func writeHuge(t *testing.T, path, start string) {
	t.Helper()
	write(t, path, start)
	must(t, os.Truncate(path, 1<<30))
}

func TestLimitsRefuseUnderAMemoryCap(t *testing.T) {
	pack, err := filepath.Abs("../../../engine/testdata/format1/default.pack")
	must(t, err)
	program, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	write(t, "vast.pgm", "P5 30000 30000 255\n")
	writeHuge(t, "heavy.jpg", "\xff\xd8\xff")
	writeHuge(t, "heavy.pack", "SEELATCH\x01\x00\x00\x00\x00\x00\x00\x40")
	for _, set := range []string{"voc", "coco"} {
		drawFolders(t, set, 1, 1)
	}
	writeHuge(t, "voc/gear/0.xml", "<annotation>")
	writeHuge(t, "coco/labels.json", `{"images":[`)
	for i := range model.MaxCategories + 1 {
		write(t, fmt.Sprintf("many/%d/0.pgm", i), fmt.Sprintf("P5 2 2 255\n%04d", i))
	}
	for _, c := range []struct {
		args  []string
		limit string
	}{
		{[]string{"detect", pack, "vast.pgm"}, "limit is 128 megapixels"},
		{[]string{"detect", pack, "heavy.jpg"}, "limit is 256 MB"},
		{[]string{"info", "heavy.pack"}, "limit of 64 MB"},
		{[]string{"train", "voc", "-o", "new.pack"}, "limit of 8 MB"},
		{[]string{"train", "coco", "-o", "new.pack"}, "limit of 512 MB"},
		{[]string{"train", "many", "-o", "new.pack"}, "1001 categories, and the limit is 1000"},
	} {
		capped := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -d 200000 && exec "$0" "$@"`, program}, c.args...)...)
		capped.Env = append(os.Environ(), asProgram+"=1", "GOMAXPROCS=2")
		output, _ := capped.CombinedOutput()
		if status := capped.ProcessState.ExitCode(); status != statusFailed {
			t.Errorf("%v ended with status %d", c.args, status)
		}
		wantText(t, string(output), c.limit)
	}
}
