package main

import (
	"fmt"
	"path/filepath"

	"seelatch/internal/model"
	"seelatch/modelpack"
)

// guard allows a stored pack, or one made from it, 5% more instructions than it was last measured to take.
func guard(name string, m meter, change func(*model.Model), frames footage, measured float64, flags ...string) row {
	return row{check: func(b *bench, _ string) ([]figure, error) {
		pack, err := modelpack.Load("engine/testdata/format1/default.pack")
		if err != nil {
			return nil, err
		}
		change(model.Sealed(*pack).Open())
		path := filepath.Join(b.scratch, "guarded.pack")
		if err := pack.Save(path); err != nil {
			return nil, err
		}
		return instructions(name, m, frames, float64(int(measured*105))/100, flags...)(b, path)
	}}
}

func asStored(*model.Model) {}

// withCategories repeats the categories under new names, which costs what as many real ones would.
func withCategories(count int) func(*model.Model) {
	return func(m *model.Model) {
		for i := 0; len(m.Categories) < count; i++ {
			m.Categories = append(m.Categories, m.Categories[i])
			m.Categories[len(m.Categories)-1].Name += fmt.Sprint(i)
		}
	}
}

func oneCategoryAt(size int) func(*model.Model) {
	return func(m *model.Model) { m.Size, m.Categories = size, m.Categories[:1] }
}

func smallThingsAt(size int) func(*model.Model) {
	return func(m *model.Model) {
		oneCategoryAt(size)(m)
		m.Skipped = model.Levels{First: 2, Count: 3}
	}
}
