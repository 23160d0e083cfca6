package cli

import (
	"fmt"
	"slices"
	"strings"

	"seelatch/engine/inspect"
	"seelatch/modelpack"
	"seelatch/tools/internal/photo"
)

type explainCommand struct {
	Pack     string   `arg:"" help:"A pack that train wrote."`
	Photo    string   `arg:"" help:"The photo to explain."`
	Output   string   `short:"o" default:"explained.png" placeholder:"FILE" help:"The picture to write, ${default} if left out."`
	Category []string `sep:"none" placeholder:"NAME" help:"Explain this category, not the likeliest six. May be repeated."`
}

func (explainCommand) Help() string {
	return `Examples:

	seelatch explain cat.pack door.jpg
	seelatch explain parts.pack belt.jpg --category nut -o why.png`
}

func (c explainCommand) Validate() error { return checkExtension("-o", c.Output, ".png") }

func (c explainCommand) Run(out console) error {
	pack, err := modelpack.Load(c.Pack)
	if err != nil {
		return err
	}
	categories := make([]string, len(c.Category))
	for i, name := range c.Category {
		categories[i], err = knownCategory(pack, c.Pack, name)
		if err != nil {
			return err
		}
	}
	if err := checkOutput("-o", c.Output, c.Photo, c.Pack); err != nil {
		return err
	}
	frame, err := photo.Read(c.Photo)
	if err != nil {
		return err
	}
	explanation, err := inspect.Explain(pack, frame, categories...)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Photo, err)
	}
	if err := writeChart(c.Output, explanation.Picture); err != nil {
		return err
	}
	if err := printReasons(out, explanation.Reasons, categories); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.stdout, "\nTerms are log odds: above 0 speaks for the box. Wrote %s.\n", printable(c.Output))
	return err
}

// knownCategory returns a name as the pack spells it.
func knownCategory(pack *modelpack.Pack, path, name string) (string, error) {
	known := pack.Info().Categories
	if slices.Contains(known, name) {
		return name, nil
	}
	if i := slices.IndexFunc(known, func(k string) bool { return photo.Fold(k) == photo.Fold(name) }); i >= 0 {
		return known[i], nil
	}
	return "", fmt.Errorf("%s has no category %q: it knows %s", path, name, abridged(known))
}

func printReasons(out console, reasons []inspect.Reason, asked []string) error {
	rows := [][]string{{"Category", "Found", "Confidence", "Needs", "Box", "Terms"}}
	for _, r := range reasons {
		found, terms := "no", make([]string, len(r.Terms))
		if r.Confidence >= r.Threshold {
			found = "yes"
		}
		for i, term := range r.Terms {
			terms[i] = term.String()
		}
		rows = append(rows, []string{printable(r.Category), found, fmt.Sprintf("%.0f%%", 100*r.Confidence), fmt.Sprintf("%.0f%%", 100*r.Threshold),
			fmt.Sprint([]int{r.Box.Min.X, r.Box.Min.Y, r.Box.Max.X, r.Box.Max.Y}), strings.Join(terms, ", ")})
	}
	for _, name := range asked {
		if !slices.ContainsFunc(reasons, func(r inspect.Reason) bool { return r.Category == name }) {
			rows = append(rows, []string{name, "no", "-", "-", "-", "no box was tried"})
		}
	}
	return printTable(out.stdout, rows)
}
