package changes

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// changedFile is a source with its changes.
type changedFile struct {
	spans  Lines
	lines  []string
	starts []int // the lines on which something is known to start, in order
}

// lastLine finds how far a statement reaches, by looking for the end of its text.
// If that is cut short or spelt otherwise, the statement reaches up to the next.
func (f *changedFile) lastLine(e lts.Edge) int {
	const longest = 20
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	excerpt, cut := strings.CutSuffix(e.Text, "…")
	_, rest, _ := strings.Cut(excerpt, " ") // a label may stand after the first word
	want, seen := squeeze(rest), ""
	for line := max(e.Pos.Line, 1); !cut && line <= min(len(f.lines), e.Pos.Line+longest); line++ {
		if seen += squeeze(f.lines[line-1]); strings.Contains(seen, want) {
			return line
		}
	}
	last := len(f.lines)
	if next, _ := slices.BinarySearch(f.starts, e.Pos.Line+1); next < len(f.starts) {
		last = min(last, f.starts[next]-1)
	}
	for last > e.Pos.Line && noCode().MatchString(f.lines[last-1]) {
		last--
	}
	return max(last, e.Pos.Line)
}

// changesSwitchAbove reports whether the line is the first case of a switch whose head has changed.
func (f *changedFile) changesSwitchAbove(first int) bool {
	if len(f.spans) == 0 {
		return false
	}
	head := text.SwitchAbove(f.lines, first)
	return head > 0 && f.spans.Overlap(head, max(head, first-1))
}

var noCode = text.Pattern(`^[\s}]*(//|#|%%|$)`)

// Labels reports, for each label of g, whether it touches a changed line. A label
// touches its own statement, and the statements without a label that it leads to.
func Labels(g *lts.Graph, changed map[string]Lines) []bool {
	files := map[string]*changedFile{}
	file := func(name string) *changedFile {
		if files[name] == nil {
			source, _ := g.Source(name)
			files[name] = &changedFile{spans: changed[name], lines: strings.Split(source, "\n")}
		}
		return files[name]
	}
	for e := range g.Edges() {
		f := file(e.Pos.File)
		f.starts = append(append(f.starts, e.Pos.Line), g.Info(e.Label).Lines...)
	}
	for _, f := range files {
		slices.Sort(f.starts)
	}
	labels := make([]bool, g.NumLabels())
	into := make([][]lts.Edge, g.NumNodes())
	onward := func(e lts.Edge) []lts.Edge { return g.Out(e.To) }
	var edited []lts.Edge
	for e := range g.Edges() {
		into[e.To] = append(into[e.To], e)
		if f := file(e.Pos.File); len(f.spans) > 0 && f.spans.Overlap(e.Pos.Line, f.lastLine(e)) {
			edited = append(edited, e)
		}
		if g.Info(e.Label).Kind == lts.Case && file(e.Pos.File).changesSwitchAbove(e.Pos.Line) {
			spread(labels, slices.Clone(g.Out(e.From)), onward, func(lts.Edge) {}) // a switch may be a chain of tests
		}
	}
	// A silent statement is answered for by the labels before it or, at the start, by those after it.
	spread(labels, edited, func(e lts.Edge) []lts.Edge { return into[e.From] }, func(e lts.Edge) {
		if slices.ContainsFunc(g.Units(), func(u lts.Unit) bool { return u.Start == e.From }) {
			spread(labels, []lts.Edge{e}, onward, func(lts.Edge) {})
		}
	})
	for label := range labels {
		info := g.Info(lts.Label(label))
		for _, line := range info.Lines {
			labels[label] = labels[label] || file(info.Pos.File).spans.Overlap(line, line)
		}
	}
	return labels
}

// spread marks the labels of the edges, going on past the silent ones, each of which it tells of.
func spread(labels []bool, edges []lts.Edge, onward func(lts.Edge) []lts.Edge, silent func(lts.Edge)) {
	seen := map[lts.Edge]bool{}
	for ; len(edges) > 0; edges = edges[1:] {
		if e := edges[0]; e.Label != lts.Silent {
			labels[e.Label] = true
		} else if !seen[e] {
			seen[e], edges = true, append(edges, onward(e)...)
			silent(e)
		}
	}
}
