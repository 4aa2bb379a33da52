// Package ci writes a report in the formats that other tools read.
package ci

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// sourceFile is All-1-words as line and branch data, which is all that the
// classical formats can hold. A hit is a run. Infeasible and excluded labels
// are left out, and so is a line that has no other.
type sourceFile struct {
	path  string
	group string // its package, if it has one
	lines []*sourceLine
	units []*sourceUnit
}

type sourceLine struct {
	number   int
	hits     runSet
	branches []branch
	unwanted []branch // that were taken
	listed   bool
}

type branch struct {
	decision, outcome int // numbered within the file, and within the decision
	hits              int
	reached           bool // whether any outcome of its decision was taken
}

type sourceUnit struct {
	name   string
	line   int
	hits   runSet
	listed bool
}

// runSet holds indices of runs, in ascending order.
type runSet []int

func (s runSet) with(more runSet) runSet {
	all := slices.Concat(s, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// Paths gives files, by their names in labels, other paths to be written with.
type Paths map[string]string

func (p Paths) of(name string) string { return cmp.Or(p[name], name) }

func isObligation(e coverage.Entry) bool {
	return e.Status != coverage.Infeasible && e.Status != coverage.Excluded
}

// sourceFiles gives the lines of the labels that are wanted. Their hits come from every label.
func sourceFiles(r *coverage.Report, paths Paths, wanted func(coverage.Entry) bool) []*sourceFile {
	b := fileBuilder{
		report: r, wanted: wanted, files: map[string]*sourceFile{}, sources: sources{r.Graph, map[string][]string{}},
		lines: map[lts.Pos]*sourceLine{}, units: map[lts.Pos]*sourceUnit{}, names: render.UnitNames(r.Graph),
	}
	decisionOf := decisions(r.Graph)
	var all [][]coverage.Entry // the outcomes of each decision
	index := map[lts.Label]int{}
	for e := range r.Level(1) {
		first := decisionOf(e.Word[0])
		if _, known := index[first]; !known {
			index[first], all = len(all), append(all, nil)
		}
		all[index[first]] = append(all[index[first]], e)
	}
	for i, outcomes := range all {
		b.addDecision(i, outcomes)
	}
	for name, f := range b.files {
		f.path = paths.of(name)
		slices.SortFunc(f.lines, func(a, b *sourceLine) int { return a.number - b.number })
		for _, line := range f.lines {
			line.reconcile()
		}
	}
	return slices.SortedFunc(maps.Values(b.files), func(a, b *sourceFile) int { return cmp.Compare(a.path, b.path) })
}

// reconcile keeps a rule of genhtml's: a line with branches is hit only if one of them is.
func (l *sourceLine) reconcile() {
	if len(l.branches) > 0 && !slices.ContainsFunc(l.branches, func(b branch) bool { return b.hits > 0 }) {
		if len(l.unwanted) == 0 {
			l.hits = nil // something ran there, but did not get as far as the decision
		}
		l.branches = append(l.branches, l.unwanted...)
		slices.SortFunc(l.branches, func(a, b branch) int { return cmp.Or(a.decision-b.decision, a.outcome-b.outcome) })
	}
}

// sources splits each file into lines once.
type sources struct {
	graph *lts.Graph
	split map[string][]string
}

func (s sources) lines(file string) []string {
	if s.split[file] == nil {
		source, _ := s.graph.Source(file)
		s.split[file] = strings.Split(source, "\n")
	}
	return s.split[file]
}

type fileBuilder struct {
	report  *coverage.Report
	wanted  func(coverage.Entry) bool
	sources sources
	names   []string // of the units
	files   map[string]*sourceFile
	lines   map[lts.Pos]*sourceLine
	units   map[lts.Pos]*sourceUnit
}

func (b *fileBuilder) addDecision(number int, outcomes []coverage.Entry) {
	g, head := b.report.Graph, b.switchHead(outcomes)
	obligations, reached := 0, false
	for _, e := range outcomes {
		if reached = reached || len(b.report.RunsOf(e.Word)) > 0; b.wanted(e) {
			obligations++
		}
	}
	for i, e := range outcomes {
		info, runs, wanted := g.Info(e.Word[0]), b.report.RunsOf(e.Word), b.wanted(e)
		for _, number := range append([]int{info.Pos.Line}, info.Lines...) {
			b.hit(info, number, runs, wanted)
		}
		b.hitUnit(info, runs, wanted)
		line, outcome := b.hit(info, cmp.Or(head, info.Pos.Line), runs, wanted), branch{number, i, len(runs), reached}
		if !wanted && len(runs) > 0 {
			line.unwanted = append(line.unwanted, outcome)
		} else if wanted && (obligations > 1 || info.Kind != lts.Statement && info.Kind != lts.Entry) {
			line.branches = append(line.branches, outcome)
		}
	}
}

// switchHead returns the line of the switch or select that has these outcomes, or 0.
func (b *fileBuilder) switchHead(outcomes []coverage.Entry) int {
	var first lts.Pos
	for _, e := range outcomes {
		if info := b.report.Graph.Info(e.Word[0]); info.Kind == lts.None {
			return info.Pos.Line
		} else if info.Kind == lts.Case && (first.Line == 0 || info.Pos.Line < first.Line) {
			first = info.Pos
		}
	}
	return text.SwitchAbove(b.sources.lines(first.File), first.Line)
}

func (b *fileBuilder) hit(info lts.LabelInfo, number int, hits runSet, wanted bool) *sourceLine {
	pos := lts.Pos{File: info.Pos.File, Line: max(number, 1)}
	if b.lines[pos] == nil {
		b.lines[pos] = &sourceLine{number: pos.Line}
	}
	line := b.lines[pos]
	if line.hits = line.hits.with(hits); wanted && !line.listed {
		if b.files[pos.File] == nil {
			b.files[pos.File] = &sourceFile{group: b.report.Graph.Units()[info.Unit].Group}
		}
		line.listed, b.files[pos.File].lines = true, append(b.files[pos.File].lines, line)
	}
	return line
}

// hitUnit counts a call of the label's function, on the line of that too.
func (b *fileBuilder) hitUnit(info lts.LabelInfo, hits runSet, wanted bool) {
	unit := b.report.Graph.Units()[info.Unit]
	if unit.Pos.Line == 0 || unit.Group == "" {
		return
	}
	b.hit(info, unit.Pos.Line, hits, wanted)
	if b.units[unit.Pos] == nil {
		b.units[unit.Pos] = &sourceUnit{name: b.names[info.Unit], line: unit.Pos.Line}
	}
	u := b.units[unit.Pos]
	if u.hits = u.hits.with(hits); wanted && !u.listed {
		u.listed, b.files[info.Pos.File].units = true, append(b.files[info.Pos.File].units, u)
	}
}

// decisions returns a function that gives one and the same label for all the
// outcomes of a decision. They share a site, but for the cases of a switch and
// the transitions out of a state, which share a node instead. A switch may have
// been lowered to a chain of tests with silent steps between them.
func decisions(g *lts.Graph) func(lts.Label) lts.Label {
	isCase := func(e lts.Edge) bool { return g.Info(e.Label).Kind == lts.Case || g.Info(e.Label).Kind == lts.None }
	earlierTest := map[lts.Node]lts.Node{}
	for e := range g.Edges() {
		if e.Label == lts.Silent && e.From < e.To && slices.ContainsFunc(g.Out(e.From), isCase) {
			earlierTest[e.To] = e.From
		}
	}
	first := map[lts.Label]lts.Label{}
	bySite, byNode := map[string]lts.Label{}, map[lts.Node]lts.Label{}
	for e := range g.Edges() {
		if _, done := first[e.Label]; done || e.Label == lts.Silent {
			continue
		}
		if site := g.Info(e.Label).Site; !isCase(e) && g.NodeName(e.From) == "" {
			bySite[site] = cmp.Or(bySite[site], e.Label)
			first[e.Label] = bySite[site]
			continue
		}
		if earlier, chained := earlierTest[e.From]; chained && byNode[e.From] == lts.Silent {
			byNode[e.From] = byNode[earlier]
		}
		byNode[e.From] = cmp.Or(byNode[e.From], e.Label)
		first[e.Label] = byNode[e.From]
	}
	return func(l lts.Label) lts.Label { return first[l] }
}

// share is so many covered out of so many.
type share struct{ covered, total int }

func (s *share) add(hits int) {
	s.total++
	if hits > 0 {
		s.covered++
	}
}

func sharesOf(lines []*sourceLine) (ofLines, ofBranches share) {
	for _, line := range lines {
		ofLines.add(len(line.hits))
		for _, b := range line.branches {
			ofBranches.add(b.hits)
		}
	}
	return ofLines, ofBranches
}
