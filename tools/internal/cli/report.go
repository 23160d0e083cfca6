package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"seelatch/tools/internal/photo"
	"seelatch/tools/internal/report"
)

// reportFlag is what train and eval share of --report.
type reportFlag struct {
	Report string `placeholder:"FILE" help:"Write a page with advice, mistakes and curves to this .html file."`
}

func (f reportFlag) checkName() error {
	if f.Report == "" {
		return nil
	}
	return checkExtension("--report", f.Report, ".html", ".htm")
}

func (f reportFlag) checkPlace(pack string) error {
	if f.Report == "" {
		return nil
	}
	return checkOutput("--report", f.Report, pack)
}

func (f reportFlag) writeReport(ctx context.Context, out console, run report.Run) error {
	var page bytes.Buffer
	bar := newProgress(out.stderr)
	err := run.Write(ctx, &page, func(done, total int) { bar.show("Writing the report", done, total) })
	bar.clear()
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.Report, page.Bytes(), 0o666); err != nil {
		return fmt.Errorf("cannot write %w", photo.Explain(f.Report, err))
	}
	_, err = fmt.Fprintf(out.stderr, "Wrote the report to %s.\n", printable(f.Report))
	return err
}
