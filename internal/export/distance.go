package export

import (
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/text"
)

// DistanceJSON writes the result of the distance command for a program.
func DistanceJSON(w io.Writer, r mutate.Route, cutoff Cutoff) error {
	type jsonEdit struct {
		At       string `json:"at"`
		From     string `json:"from"`
		To       string `json:"to"`
		Forward  int    `json:"forward"`
		Backward int    `json:"backward"`
	}
	o := newObject(w)
	member(o, "distance", r.Distance)
	member(o, "exact", r.Exact())
	member(o, "at_least", r.AtLeast)
	cutoff.members(o)
	list(o, "edits", slices.Values(r.Edits), func(e mutate.Edit) jsonEdit {
		return jsonEdit{e.At.String(), e.From, e.To, e.Forward, e.Backward}
	})
	list(o, "diff", slices.Values(r.Diff), hunkToJSON)
	return o.close()
}

// DistanceText writes the result of the distance command: the figure, the edits, and their diff.
func DistanceText(w io.Writer, r mutate.Route, cutoff Cutoff, opts TextOptions) error {
	p := newPage(w, opts)
	figure := p.paint(bold, text.Number(r.Distance))
	if r.Exact() {
		p.line("distance %s", figure)
	} else {
		p.line("distance at most %s: this is an upper bound, and no route is shorter than %s", figure, text.Number(r.AtLeast))
	}
	p.cutoff(cutoff)
	if len(r.Edits) == 0 {
		return p.close()
	}
	p.heading(fmt.Sprintf("Edits: %s forward and %s backward", text.Count(r.Forward, "step"), text.Number(r.Backward)))
	var rows [][]string
	for _, e := range r.Edits[:p.shown(len(r.Edits), roomForListing)] {
		from, to := p.shorten(e.From, 40), p.shorten(e.To, 40)
		what := "replace " + from + " by " + to
		if e.From == "" {
			what = "insert " + to
		} else if e.To == "" {
			what = "delete " + from
		}
		rows = append(rows, []string{text.Safe(e.At.String()), fmt.Sprintf("%d forward, %d backward", e.Forward, e.Backward), what})
	}
	p.table("  ", rows)
	p.more(len(r.Edits) - len(rows))
	p.heading("Diff")
	shown := p.shown(len(r.Diff), roomForListing)
	p.hunks(r.Diff[:shown])
	p.more(len(r.Diff) - shown)
	return p.close()
}

type jsonHunk struct {
	At      string   `json:"at"`
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

func hunkToJSON(h mutate.Hunk) jsonHunk {
	return jsonHunk{h.At.String(), orEmpty(h.Removed), orEmpty(h.Added)}
}

const roomForHunk = 12

func (p *page) hunks(hunks []mutate.Hunk) {
	side := func(sign string, s style, lines []string) {
		shown := p.shown(len(lines), roomForHunk)
		for _, line := range lines[:shown] {
			p.line("  %s", p.paint(s, sign+p.shorten(line, 200)))
		}
		p.more(len(lines) - shown)
	}
	for _, h := range hunks {
		p.line("  %s", p.paint(cyan, text.Safe(h.At.String())))
		side("- ", red, h.Removed)
		side("+ ", green, h.Added)
	}
}
