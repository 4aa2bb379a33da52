package native

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// SelectionJSON writes the tests that minimize kept, with the pattern that picks them.
func SelectionJSON(w io.Writer, pattern string, kept []lts.Run) error {
	o := render.NewObject(w)
	render.Member(o, "run", pattern)
	render.List(o, "tests", slices.Values(kept), func(run lts.Run) string { return run.Test.Title() })
	return o.Close()
}

// SelectionText writes the pattern alone, so that a shell can pass it on.
func SelectionText(w io.Writer, pattern string) error {
	_, err := fmt.Fprintln(w, text.Safe(pattern))
	return err
}

// MinimizeSummary says how many tests were kept, and whether fewer might do.
func MinimizeSummary(m *coverage.Minimized) string {
	quality := "no smaller suite has them all"
	if !m.Smallest {
		quality = "no test can be removed, but a smaller suite may exist"
	}
	return fmt.Sprintf("kept %s of %s, with the same %s; %s", text.Number(len(m.Kept)), text.Count(len(m.Runs), "test"), text.Count(m.Words, "word"), quality)
}
