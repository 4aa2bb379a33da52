package html

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/graphviz"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/viz"
)

// layoutTime is less than the graph command allows, as here the drawings are an extra.
const layoutTime = 15 * time.Second

type drawing struct {
	Title   string `json:"title"`
	Command string `json:"command"` // which draws it by itself
	SVG     string `json:"svg,omitempty"`
	Problem string `json:"problem,omitempty"` // why there is no SVG
}

// startDrawing lets Graphviz work, and returns a function that waits for it.
func startDrawing(ctx context.Context, r *coverage.Report) func() []drawing {
	drawings := []drawing{{Title: "Poset", Command: "poset"}, {Title: "Control flow", Command: "graph"}}
	if _, err := graphviz.Find(); err != nil {
		for i := range drawings {
			drawings[i].Problem = "Graphviz was not installed where this report was made."
		}
		return func() []drawing { return drawings }
	}
	var working sync.WaitGroup
	working.Go(func() { drawings[0].render(ctx, viz.Poset(r, viz.PosetOptions{Paths: wholePaths(r)})) })
	working.Go(func() { drawings[1].render(ctx, viz.Flow(r, viz.GraphOptions{})) })
	return func() []drawing {
		working.Wait()
		return drawings
	}
}

// wholePaths leaves out a path that is cut, since the poset would understate its words.
func wholePaths(r *coverage.Report) []lts.Class {
	if !r.Subject.KeepsPaths() {
		return nil
	}
	return slices.DeleteFunc(lts.Partition(r.Runs), func(c lts.Class) bool { return c.Path.Cut })
}

func (d *drawing) render(ctx context.Context, source viz.Drawing) {
	ctx, cancel := context.WithTimeout(ctx, layoutTime)
	defer cancel()
	switch svg, err := graphviz.Render(ctx, source.DOT, graphviz.SVG); {
	case errors.Is(err, context.Canceled):
		d.Problem = "The work was interrupted before this was drawn."
	case err != nil:
		d.Problem = "This could not be drawn: " + text.Safe(err.Error()) + "."
	default:
		d.SVG = string(svg)
	}
}
