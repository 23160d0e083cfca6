package report

import (
	"fmt"
	"slices"

	"seelatch/tools/internal/eval"
)

// The confusion chart's measures, in pixels.
const (
	treeWidth     = 110
	longestName   = 24 // letters
	mostNumbered  = 24 // categories whose cells have room for a count
	numberedCell  = 34
	plainCell     = 10
	numberedFont  = 13
	plainFont     = 9
	lettersPerTen = 16 // that fit in ten times the font's size
)

// confusionChart is the confusion table beside its tree (Fig. 8). The table's top left corner is at 0, 0.
type confusionChart struct {
	Left, Top, Width, Height int // of the whole chart
	Cell, Font, Side         int
	Numbered                 bool
	Names                    []chartName
	Cells                    []chartCell
	Branches                 string // a path
}

// Half is the middle of a cell.
func (c *confusionChart) Half() int { return c.Cell / 2 }

type chartName struct {
	Short, Whole string
	Middle       int
}

type chartCell struct {
	X, Y, Count, Of  int
	Truth, Predicted string
	Share            float64
	Right            bool
}

// Opacity keeps a single photo visible.
func (c chartCell) Opacity() string { return fmt.Sprintf("%.2f", 0.15+0.85*c.Share) }

func newConfusionChart(names []string, table eval.Confusion) *confusionChart {
	if len(names) < 2 {
		return nil
	}
	chart := &confusionChart{Cell: plainCell, Font: plainFont, Numbered: len(names) <= mostNumbered}
	if chart.Numbered {
		chart.Cell, chart.Font = numberedCell, numberedFont
	}
	tree := table.Tree()
	order, letters := tree.Leaves(), 0
	for row, truth := range order {
		short := []rune(names[truth])
		if len(short) > longestName {
			short = append(short[:longestName-1], '…')
		}
		letters = max(letters, len(short))
		chart.Names = append(chart.Names, chartName{string(short), names[truth], row*chart.Cell + chart.Half()})
		for column, predicted := range order {
			if count := table[truth][predicted]; count > 0 {
				chart.Cells = append(chart.Cells, chartCell{
					column * chart.Cell, row * chart.Cell, count, table.Photos(truth), names[truth], names[predicted], table.Share(truth, predicted), row == column,
				})
			}
		}
	}
	if len(chart.Cells) == 0 {
		return nil
	}
	margin := (letters + 2) * chart.Font * 10 / lettersPerTen
	chart.Side = len(names) * chart.Cell
	chart.Left, chart.Top, chart.Width, chart.Height = -margin, -margin, margin+chart.Side+treeWidth+8, margin+chart.Side+2
	chart.branch(tree, order, treeWidth/tree.Height)
	return chart
}

// branch draws a tree to the right of the table, and returns where its root lies.
func (c *confusionChart) branch(tree *eval.Tree, order []int, scale float64) (x, y float64) {
	x = float64(c.Side+4) + tree.Height*scale
	if tree.Left == nil {
		return x, float64(c.Names[slices.Index(order, tree.Category)].Middle)
	}
	x1, y1 := c.branch(tree.Left, order, scale)
	x2, y2 := c.branch(tree.Right, order, scale)
	c.Branches += fmt.Sprintf("M%.1f %.1fH%.1fV%.1fH%.1f", x1, y1, x, y2, x2)
	return x, (y1 + y2) / 2
}
