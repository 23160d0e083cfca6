package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"seelatch/tools/internal/eval"
)

// floor is the least that one of eval's figures may be.
type floor struct {
	name  string
	least float64
	of    func(eval.Figures) *float64
}

func top1(least float64) floor {
	return floor{"top-1", least, func(f eval.Figures) *float64 { return f.Top1 }}
}

func auc(least float64) floor {
	return floor{"AUC", least, func(f eval.Figures) *float64 { return f.AUC }}
}

func ap(least float64) floor {
	return floor{"AP", least, func(f eval.Figures) *float64 { return f.AP }}
}

// scores runs seelatch eval on a folder.
func scores(folder string, floors ...floor) check {
	return func(b *bench, pack string) (figures []figure, err error) {
		output, _, err := run("bin/seelatch", "eval", pack, filepath.Join(b.data, folder), "--json")
		if err != nil {
			return nil, err
		}
		var report eval.Report
		if err := json.Unmarshal(output, &report); err != nil {
			return nil, err
		}
		for _, f := range floors {
			value := f.of(report.Figures)
			if value == nil {
				return nil, fmt.Errorf("the labels in %s give no %s", folder, f.name)
			}
			figures = append(figures, atLeast(f.name+" on "+folder, *value, f.least, ""))
		}
		return figures, nil
	}
}
