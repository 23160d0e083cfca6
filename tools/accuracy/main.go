// Accuracy teaches packs from public data sets, and prints each measured figure beside its target.
// `make accuracy` runs it from the top of the repository. It exits 1 if a target is missed.
package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Data  string `arg:"" type:"existingdir" help:"The folder that holds the data sets."`
	Quick bool   `help:"Leave out the slow rows."`
	Only  string `placeholder:"TEXT" help:"Run only the rows whose lesson has this text."`
}

func main() {
	var opt options
	cli := kong.Parse(&opt)
	cli.FatalIfErrorf(measureAll(opt))
}

const columns = "%-30s %-32s %-24s %-32s %s\n"

func measureAll(opt options) error {
	scratch, err := os.MkdirTemp("", "seelatch-accuracy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	b := bench{data: opt.Data, scratch: scratch, packs: map[lesson]string{}}
	fmt.Printf(columns, "Taught with", "Figure", "Target", "Measured", "")
	ran, missed := 0, 0
	for _, r := range rows {
		name := strings.TrimSpace(r.lesson.folder + " " + r.lesson.flags)
		if r.slow && opt.Quick || !strings.Contains(name, opt.Only) {
			continue
		}
		for _, f := range b.measure(r) {
			verdict := "ok"
			if ran++; !f.met {
				verdict, missed = "MISSED", missed+1
			}
			fmt.Printf(columns, name, f.name, f.target, f.measured, verdict)
		}
	}
	if ran == 0 {
		return fmt.Errorf("no row matches %q", opt.Only)
	}
	fmt.Printf("\nSeconds to train: %s\n", strings.Join(b.timings, ", "))
	if missed > 0 {
		return fmt.Errorf("%d of %d targets missed", missed, ran)
	}
	return nil
}

// figure is one line of the table.
type figure struct {
	name, target, measured string
	met                    bool
}

// check measures a pack.
type check func(b *bench, pack string) ([]figure, error)

// passes runs a target of the Makefile.
func passes(name, target string) check {
	return func(*bench, string) ([]figure, error) {
		if _, _, err := run("make", target); err != nil {
			return nil, err
		}
		return []figure{{name, "make " + target + " passes", "passed", true}}, nil
	}
}

// bench is what the rows share.
type bench struct {
	data, scratch string
	packs         map[lesson]string
	timings       []string
}

// measure counts a row that cannot be run as a miss.
func (b *bench) measure(r row) []figure {
	pack, err := b.teach(r.lesson)
	var figures []figure
	if err == nil {
		figures, err = r.check(b, pack)
	}
	if err != nil {
		return []figure{{name: "could not be measured", measured: err.Error()}}
	}
	return figures
}

func (b *bench) teach(l lesson) (string, error) {
	if pack, taught := b.packs[l]; taught || l == (lesson{}) {
		return pack, nil
	}
	pack := filepath.Join(b.scratch, fmt.Sprint(len(b.packs), ".pack"))
	start := time.Now()
	if _, _, err := run(append([]string{"bin/seelatch", "train", filepath.Join(b.data, l.folder), "-o", pack}, strings.Fields(l.flags)...)...); err != nil {
		return "", err
	}
	b.packs[l] = pack
	b.timings = append(b.timings, fmt.Sprintf("%s %.1f", strings.TrimSpace(l.folder+" "+l.flags), time.Since(start).Seconds()))
	return pack, nil
}

func run(words ...string) (stdout, stderr []byte, err error) {
	var log bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &log
	if stdout, err = command.Output(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w: %s", words[0], err, bytes.TrimSpace(log.Bytes()))
	}
	return stdout, log.Bytes(), nil
}
