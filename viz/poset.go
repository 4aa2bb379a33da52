package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// DefaultWidth is the most words in one rank that a slide can show.
const DefaultWidth = 32

// PosetOptions say what to draw besides the words. The zero value draws no paths.
type PosetOptions struct {
	// Paths stand on top, named P1, P2 and so on.
	Paths []lts.Class
	// PathWords holds one set for each of Paths: its words, as long as the longest
	// word drawn. If it is nil they come from [kwords.OfPath], which
	// understates for a path that is cut.
	PathWords []*kwords.Set
	// Words are marked as the ones to cover. They may be longer than k.
	Words []kwords.Word
	// Bounds are the smallest sets of paths that cover Words, as indices into Paths.
	Bounds [][]int
	// Width bounds the words in one rank, and in proportion the paths, the
	// bounds and the ranks. It defaults to [DefaultWidth], or to fewer words
	// if the labels are long and some words must go anyway, or are a state machine's.
	Width int
}

// Poset draws a Hasse diagram: one rank for each length of word, each word
// joined to the longest words within it, and each path to the longest that it covers.
func Poset(r *coverage.Report, opts PosetOptions) Drawing {
	trimmedWidth := opts.Width
	if opts.Width <= 0 && r.Subject.NamedEvents {
		opts.Width, trimmedWidth = mostWalks, trimmedWalks
	} else if opts.Width <= 0 {
		opts.Width, trimmedWidth = DefaultWidth, legibleWidth(r)
	}
	if opts.PathWords == nil {
		longest := r.K
		for _, w := range opts.Words {
			longest = max(longest, min(len(w), kwords.MaxK))
		}
		for _, class := range opts.Paths {
			opts.PathWords = append(opts.PathWords, kwords.OfPath(class, longest))
		}
	}
	p := poset{
		Report: r, opts: opts, heading: newHeading(r, "Poset"),
		canvas: newCanvas(attrs{"splines": "polyline", "nodesep": "0.12", "ranksep": "1", "mclimit": "4"}),
	}
	ranks, cuts := chooseWords(r, opts.Words, opts.Width, trimmedWidth)
	p.heading.trimmed = cuts
	bounds, paths := p.choosePaths(ranks)
	var labels []lts.Label
	for _, rank := range ranks {
		for _, e := range rank.entries {
			labels = append(labels, e.Word...)
		}
	}
	if p.names = namesOf(r.Graph, labels); r.Subject.NamedEvents {
		p.names, p.walks = names{graph: r.Graph}, newWalks(r.Graph, labels)
	}
	var spelled []string
	for _, label := range labels {
		spelled = append(spelled, p.names.label(label))
	}
	p.short = abridgeApart(spelled, longestName)

	// Graphviz orders each row by arrival, so the rows are made from the top.
	boundRow, pathRow := p.row(len(bounds), "smallest", "covering sets"), p.row(len(paths), "semantic", "paths")
	for _, rank := range slices.Backward(ranks) {
		row := p.row(len(rank.entries), fmt.Sprintf("%d-words", rank.length), rank.tally(r))
		for _, e := range rank.entries {
			p.addWord(row, e)
		}
	}
	for i, upper := range p.words {
		p.join(upper.node, upper.look, p.words[i+1:], upper.word.Contains)
	}
	pathNodes := map[int]node{}
	for _, i := range paths {
		pathNodes[i] = p.addPath(pathRow, i)
	}
	for _, bound := range bounds {
		p.addBound(boundRow, bound, pathNodes)
	}
	p.explain()
	return p.canvas.finish(p.heading)
}

// longestName bounds a label in a word's box.
const longestName = 28

// legibleWidth is how many words take the room that [DefaultWidth] do with short labels.
func legibleWidth(r *coverage.Report) int {
	const shortName = 10
	var labels []lts.Label
	for e := range r.Level(1) {
		labels = append(labels, e.Word[0])
	}
	names, letters := namesOf(r.Graph, labels), 0
	for _, label := range labels {
		letters += min(utf8.RuneCountInString(names.label(label)), longestName)
	}
	return min(DefaultWidth, DefaultWidth*shortName*len(labels)/max(letters, 1))
}

type poset struct {
	*coverage.Report
	opts     PosetOptions
	names    names
	short    map[string]string // each label as a box spells it
	walks    *walks            // nil but for a state machine
	canvas   canvas
	heading  heading
	words    []wordNode // longest first
	captions []node
}

type wordNode struct {
	word kwords.Word
	look look
	node node
}

// row starts a rank for so many nodes, with its caption at the left.
func (p *poset) row(nodes int, name, detail string) canvas {
	if nodes == 0 {
		return canvas{}
	}
	row := p.canvas.rank()
	label := stack("right", plain(name).bold().styled(muted, 13), plain(detail).styled(muted, 11))
	caption := row.node(label, "", attrs{"shape": "plaintext", "group": "captions"})
	if len(p.captions) > 0 {
		p.canvas.edge(p.captions[len(p.captions)-1], caption, "", "", attrs{"style": "invis", "weight": "100"})
	}
	p.captions = append(p.captions, caption)
	return row
}

// addWord draws a word with one label on each line, which keeps a rank narrow.
func (p *poset) addWord(row canvas, e coverage.Entry) {
	const mostLines = 8
	l := lookOf(p.Report, e.Status)
	p.heading.used[l] = true
	var names []string
	for _, label := range e.Word {
		names = append(names, p.names.label(label))
	}
	if len(names) > mostLines {
		names = slices.Concat(names[:mostLines/2], []string{"⋮"}, names[len(names)-mostLines/2+1:])
	}
	var lines []markup
	for _, name := range names {
		lines = append(lines, plain(cmp.Or(p.short[name], name)).mono())
	}
	if p.walks != nil {
		lines = p.walks.lines(e.Word)
	}
	footer := l.mark
	if l == missingLook {
		footer = l.marked(e.Witness.String())
	}
	for _, line := range wrap(footer, 16, 3) {
		lines = append(lines, line.bold().mono().styled(l.stroke, 10))
	}
	box := l.box()
	if slices.ContainsFunc(p.opts.Words, func(w kwords.Word) bool { return slices.Equal(w, e.Word) }) {
		lines = slices.Insert(lines, 0, plain("★").styled(accent, 13))
		box["peripheries"], box["color"] = "2", accent
	}
	n := row.node(stack("center", lines...), evidence(p.Report, e), box, attrs{"fontsize": "11", "margin": "0.06,0.05", "width": "0.5", "height": "0.3"})
	p.words = append(p.words, wordNode{e.Word, l, n})
}

// join draws a line from upper to each greatest word that it has, of candidates
// that come longest first.
func (p *poset) join(upper node, l look, candidates []wordNode, has func(kwords.Word) bool) {
	var greatest []kwords.Word
	for _, lower := range candidates {
		if !has(lower.word) || kwords.Below([]kwords.Word{lower.word}, greatest) {
			continue
		}
		greatest = append(greatest, lower.word)
		pen := attrs{"color": hairline, "penwidth": "0.8"}
		switch {
		case l == missingLook, l == unknownLook, l == infeasibleLook:
			pen = attrs{"color": l.stroke, "style": l.line, "penwidth": "1.2"}
		case slices.ContainsFunc(p.opts.Words, lower.word.Contains):
			pen = attrs{"color": accent, "penwidth": "1.8"}
		}
		p.canvas.edge(upper, lower.node, "", "", pen, attrs{"dir": "none", "tailport": "s", "headport": "n"})
	}
}

var endings = map[lts.End]string{
	lts.Terminated: "terminates", lts.Faulted: "faults", lts.Diverges: "never stops",
	lts.Waiting: "so far: waiting", lts.Truncated: "so far: truncated",
}

func (p *poset) addPath(row canvas, index int) node {
	const width = 34
	class := p.opts.Paths[index]
	l := lookOf(p.Report, coverage.Missing)
	if p.tested(class) {
		l = coveredLook
	}
	p.heading.used[l] = true
	title := pathName(index)
	if len(class.Tests) > 0 {
		test := class.Tests[0]
		title += ": " + cmp.Or(abridge(test.Name, width-2), text.Shorten("-t '"+test.String()+"'", width-2))
	}
	ending := endings[class.End]
	if len(class.Tests) > 1 {
		ending += " · " + text.Count(len(class.Tests), "test")
	}
	spelling := class.Path.Format(p.Graph)
	steps := listing(p.names.path(class.Path, 4*width-8), width, 6)
	if p.walks != nil {
		steps = fold(abridge(p.walks.path(class.Path), 4*width), width+10)
	}
	lines := slices.Concat(
		[]markup{plain(l.marked(title)).bold().styled(ink, 12)},
		steps,
		[]markup{plain(ending).styled(muted, 10)})
	n := row.node(stack("center", lines...), spelling, l.box(), attrs{"margin": "0.1,0.05", "fontsize": "9"})
	p.join(n, l, p.words, p.opts.PathWords[index].Has)
	return n
}

func pathName(index int) string { return fmt.Sprintf("P%d", index+1) }

// tested reports whether one of the report's runs takes the path.
func (p *poset) tested(class lts.Class) bool {
	return slices.ContainsFunc(p.Runs, func(run lts.Run) bool {
		if run.Rejected || run.End != class.End || run.Path.Cut != class.Path.Cut ||
			!slices.Equal(run.Path.Prefix, class.Path.Prefix) || !slices.Equal(run.Path.Cycle, class.Path.Cycle) {
			return false
		}
		// Cut paths may differ where they are not kept.
		return !class.Path.Cut || slices.ContainsFunc(class.Tests, func(t lts.Test) bool { return t.String() == run.Test.String() })
	})
}

func (p *poset) addBound(row canvas, bound []int, paths map[int]node) {
	names := make([]string, len(bound))
	for i, path := range bound {
		names[i] = pathName(path)
	}
	set := "{" + strings.Join(names, ", ") + "}"
	n := row.node(plain(set).bold(), set, attrs{
		"shape": "box", "style": "rounded,filled", "color": accent, "fillcolor": accent, "fontcolor": "white", "fontsize": "13", "height": "0.4",
	})
	for _, path := range bound {
		p.canvas.edge(n, paths[path], "", "", attrs{"color": accent, "penwidth": "1.8", "dir": "none", "tailport": "s", "headport": "n"})
	}
}

func (p *poset) explain() {
	remark := "A line joins each word to what contains it. Read a word downward."
	if p.heading.used[missingLook] {
		remark += " After ✗ is a test that runs it."
	}
	p.heading.remarks = slices.Concat(p.heading.remarks, []string{remark}, p.names.remarks())
	switch {
	case len(p.opts.Words) == 0:
	case len(p.opts.Bounds) == 0:
		p.heading.remarks = append(p.heading.remarks, "No set of these paths covers all the words marked ★.")
	default:
		p.heading.remarks = append(p.heading.remarks, "Each set on top is a smallest one that covers all the words marked ★.")
	}
}
