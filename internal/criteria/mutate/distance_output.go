package mutate

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

// WriteJSON writes the result of the distance command for a program.
func (r Route) WriteJSON(w io.Writer, cutoff render.Cutoff) error {
	type jsonEdit struct {
		At       string `json:"at"`
		From     string `json:"from"`
		To       string `json:"to"`
		Forward  int    `json:"forward"`
		Backward int    `json:"backward"`
	}
	o := render.NewObject(w)
	render.Member(o, "distance", r.Distance)
	render.Member(o, "exact", r.Exact())
	render.Member(o, "at_least", r.AtLeast)
	cutoff.Members(o)
	render.List(o, "edits", slices.Values(r.Edits), func(e Edit) jsonEdit {
		return jsonEdit{e.At.String(), e.From, e.To, e.Forward, e.Backward}
	})
	render.List(o, "diff", slices.Values(r.Diff), hunkToJSON)
	return o.Close()
}

// WriteText writes the result of the distance command: the figure, the edits, and their diff.
func (r Route) WriteText(w io.Writer, cutoff render.Cutoff, opts render.Options) error {
	p := render.NewPage(w, opts)
	figure := p.Paint(render.Bold, text.Number(r.Distance))
	if r.Exact() {
		p.Line("distance %s", figure)
	} else {
		p.Line("distance at most %s: this is an upper bound, and no route is shorter than %s", figure, text.Number(r.AtLeast))
	}
	p.Cutoff(cutoff)
	if len(r.Edits) == 0 {
		return p.Flush()
	}
	p.Heading(fmt.Sprintf("Edits: %s forward and %s backward", text.Count(r.Forward, "step"), text.Number(r.Backward)))
	render.Rows(p, r.Edits, render.RoomForListing, func(e Edit) []string {
		from, to := p.Shorten(e.From, 40), p.Shorten(e.To, 40)
		what := "replace " + from + " by " + to
		if e.From == "" {
			what = "insert " + to
		} else if e.To == "" {
			what = "delete " + from
		}
		return []string{text.Safe(e.At.String()), fmt.Sprintf("%d forward, %d backward", e.Forward, e.Backward), what}
	})
	p.Heading("Diff")
	writeHunks(p, render.Listed(p, r.Diff, render.RoomForListing))
	return p.Flush()
}

type jsonHunk struct {
	At      string   `json:"at"`
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

func hunkToJSON(h Hunk) jsonHunk {
	return jsonHunk{h.At.String(), render.OrEmpty(h.Removed), render.OrEmpty(h.Added)}
}

const roomForHunk = 12

func writeHunks(p *render.Page, hunks iter.Seq[Hunk]) {
	side := func(sign string, s render.Style, lines []string) {
		for line := range render.Listed(p, lines, roomForHunk) {
			p.Line("  %s", p.Paint(s, sign+p.Shorten(line, 200)))
		}
	}
	for h := range hunks {
		p.Line("  %s", p.Paint(render.Cyan, text.Safe(h.At.String())))
		side("- ", render.Red, h.Removed)
		side("+ ", render.Green, h.Added)
	}
}
