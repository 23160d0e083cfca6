package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"seelatch/internal/wire"
)

const drawingsFile = "boxes.json"

// drawings are the boxes that the user drew, by the photo's name.
type drawings map[string]wire.Drawing

type storedDrawings struct {
	versioned
	Photos drawings `json:"photos"`
}

// Drawings returns the boxes that the user drew, by the photo's name.
func (p *Photos) Drawings() (map[string]wire.Drawing, error) {
	stored := storedDrawings{Photos: drawings{}}
	err := load(p.drawingsPath(), &stored)
	if errors.Is(err, ErrDamaged) {
		err = fmt.Errorf("%w: delete it, and draw the boxes again", err)
	}
	if stored.Photos == nil {
		stored.Photos = drawings{}
	}
	return stored.Photos, err
}

func (p *Photos) drawingsPath() string { return filepath.Join(filepath.Dir(p.dir), drawingsFile) }

// Draw replaces a photo's boxes. With none, training finds them again.
func (p *Photos) Draw(photo wire.Photo, drawing wire.Drawing) error {
	p.changing.Lock()
	defer p.changing.Unlock()
	if err := p.find(photo); err != nil {
		return err
	}
	return p.editDrawings(func(all drawings) { all[photo.Name] = drawing })
}

func (p *Photos) find(photo wire.Photo) error {
	if !photo.Valid() {
		return os.ErrNotExist
	}
	_, err := os.Stat(p.Path(photo))
	return err
}

// editDrawings writes only if the edit changes something.
func (p *Photos) editDrawings(edit func(drawings)) error {
	before, err := p.Drawings()
	if err != nil {
		return err
	}
	after := maps.Clone(before)
	edit(after)
	maps.DeleteFunc(after, func(_ string, d wire.Drawing) bool { return len(d.Boxes) == 0 })
	if maps.EqualFunc(before, after, func(a, b wire.Drawing) bool { return a.Incomplete == b.Incomplete && slices.Equal(a.Boxes, b.Boxes) }) {
		return nil
	}
	return save(p.disk, p.drawingsPath(), storedDrawings{versioned{format}, after})
}

// relabel gives one category's boxes in a photo to another. The background has no boxes.
func (all drawings) relabel(photo, from, to string) {
	drawing := wire.Drawing{Incomplete: all[photo].Incomplete}
	for _, box := range all[photo].Boxes {
		if wire.SameName(box.Category, from) {
			box.Category = to
		}
		if box.Category != wire.Background {
			drawing.Boxes = append(drawing.Boxes, box)
		}
	}
	all[photo] = drawing
}
