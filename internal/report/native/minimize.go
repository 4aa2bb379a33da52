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

// Selection is the tests that minimize kept, with the pattern that picks them.
type Selection struct {
	Pattern string
	Kept    []lts.Run
}

// WriteJSON writes both.
func (s Selection) WriteJSON(w io.Writer) error {
	o := render.NewObject(w)
	render.Member(o, "run", s.Pattern)
	render.List(o, "tests", slices.Values(s.Kept), func(run lts.Run) string { return run.Test.Title() })
	return o.Close()
}

// WriteText writes the pattern alone, so that a shell can pass it on.
func (s Selection) WriteText(w io.Writer, _ render.Options) error {
	_, err := fmt.Fprintln(w, text.Safe(s.Pattern))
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
