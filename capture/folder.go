package capture

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// slideshow plays photos as frames.
type slideshow struct {
	paths []string
	fps   float64
	loop  bool
	shown int64
}

func newSlideshow(paths []string, opt Options) *slideshow {
	return &slideshow{paths: paths, fps: cmp.Or(opt.FPS, defaultFPS), loop: opt.Loop}
}

func openFolder(dir string, opt Options) (Source, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, withoutPath(err)
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && IsPhoto(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, errors.New("the folder has no photos: name the one that holds the frames themselves")
	}
	slices.SortStableFunc(paths, compareNames)
	return newSlideshow(paths, opt), nil
}

func (s *slideshow) Read(p *Packet) error {
	count := int64(len(s.paths))
	if s.shown == count && !s.loop {
		return io.EOF
	}
	p.Name, p.Format, p.Time, p.limits.photo = s.paths[s.shown%count], MJPEG, frameTime(s.shown, s.fps), true
	data, err := readPhotoFile(p.Data, p.Name, p.limits)
	p.Data, p.unreadable = data, withoutPath(err)
	s.shown++
	return nil
}

func (s *slideshow) Close() error { return nil }

func frameTime(frame int64, fps float64) time.Duration {
	return time.Duration(float64(frame) * float64(time.Second) / fps)
}

// compareNames orders runs of digits by their value, so that 2.jpg comes before 10.jpg.
func compareNames(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := cmp.Compare(a[0], b[0])
		if restA != a && restB != b {
			numberA := strings.TrimLeft(strings.TrimSuffix(a, restA), "0")
			numberB := strings.TrimLeft(strings.TrimSuffix(b, restB), "0")
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), strings.Compare(numberA, numberB))
		} else {
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}
