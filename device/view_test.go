//go:build unix

package device

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyANewSetUpTakesTheFullViewUnasked(t *testing.T) {
	programs := t.TempDir()
	must(t, os.WriteFile(filepath.Join(programs, "rpicam-vid"), []byte(`#!/bin/sh
[ "$1" != --list-cameras ] || exec echo "0 : imx219 [3280x2464]
    Modes: 'SRGGB10_CSI2P' : 640x480 [103.33 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]"
echo "asked for $*" >&2
`), 0o700))
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	takesFullView := func(dir, camera string) bool {
		text := fmt.Sprintf("pack = 'target.pack'\n[web]\nlisten = '127.0.0.1:0'\n[camera]\nsource = 'rpicam'\n%s", camera)
		c := newChild(t, "--config", writeFile(t, filepath.Join(dir, "c.toml"), text))
		must(t, c.Start())
		eventually(t, "the stand-in's arguments", func() bool { return strings.Contains(c.out.String(), "asked for") })
		c.stop()
		return strings.Contains(c.out.String(), "--mode=1640:1232")
	}

	fresh := t.TempDir()
	same(t, "a new set-up", takesFullView(fresh, ""), true)
	savePack(t, fresh)
	same(t, "the same, once it has a pack", takesFullView(fresh, ""), true)
	same(t, "the same, asked for the narrow view", takesFullView(fresh, "view = 'narrow'"), false)

	taught := t.TempDir()
	savePack(t, taught)
	same(t, "a set-up with a pack", takesFullView(taught, ""), false)
	same(t, "the same, asked for the full view", takesFullView(taught, "view = 'full'"), true)

	begun := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(begun, "seelatch-state/photos/cat"), 0o700))
	same(t, "a set-up with photos", takesFullView(begun, ""), false)
}
