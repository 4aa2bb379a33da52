package native

import (
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
)

// Among says whose paths were searched.
type Among string

// The sources of paths.
const (
	AmongTests     Among = "tests"
	AmongAll       Among = "all"
	AmongWitnesses Among = "witnesses"
)

// Bounds is the result of the poset command's search for smallest covering sets.
type Bounds struct {
	Report   *coverage.Report
	Paths    []lts.Class
	Among    Among
	Sets     [][]int // indices into Paths
	Complete bool    // no smallest set is left out
}

// WriteJSON writes the sets for a program.
func (b Bounds) WriteJSON(w io.Writer) error {
	o, r := render.NewObject(w), b.Report
	render.Member(o, "among", b.Among)
	render.Member(o, "complete", b.Complete)
	render.Member(o, "partial", r.Interrupted)
	render.Member(o, "timed_out", r.TimedOut)
	render.List(o, "bounds", slices.Values(b.Sets), func(set []int) []jsonPath {
		paths := make([]jsonPath, len(set))
		for i, index := range set {
			paths[i] = pathToJSON(r.Graph, b.Paths[index].Path)
		}
		return paths
	})
	return o.Close()
}
