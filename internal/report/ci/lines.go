// Package ci writes a report in the formats that other tools read.
package ci

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sempath/sempath/coverage"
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
}

type branch struct {
	decision, outcome int // numbered within the file, and within the decision
	hits              int
	reached           bool // whether any outcome of its decision was taken
}

type sourceUnit struct {
	name string
	line int
	hits runSet
}

// runSet holds indices of runs, in ascending order.
type runSet []int

func (s runSet) with(more runSet) runSet {
	all := slices.Concat(s, more)
	slices.Sort(all)
	return slices.Compact(all)
}

func sourceFiles(r *coverage.Report) []*sourceFile {
	b := fileBuilder{report: r, files: map[string]*sourceFile{}, lines: map[lts.Pos]*sourceLine{}, units: map[int]*sourceUnit{}}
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
	for _, f := range b.files {
		slices.SortFunc(f.lines, func(a, b *sourceLine) int { return a.number - b.number })
	}
	return slices.SortedFunc(maps.Values(b.files), func(a, b *sourceFile) int { return cmp.Compare(a.path, b.path) })
}

type fileBuilder struct {
	report *coverage.Report
	files  map[string]*sourceFile
	lines  map[lts.Pos]*sourceLine
	units  map[int]*sourceUnit
}

func (b *fileBuilder) addDecision(number int, outcomes []coverage.Entry) {
	g := b.report.Graph
	counts := func(e coverage.Entry) bool { return e.Status != coverage.Infeasible && e.Status != coverage.Excluded }
	obligations := 0
	var reaching runSet        // the decision, by any outcome
	onLine := map[int]runSet{} // of the outcomes, which differ in a switch
	for _, e := range outcomes {
		runs, line := b.report.RunsOf(e.Word), g.Info(e.Word[0]).Pos.Line
		reaching, onLine[line] = reaching.with(runs), onLine[line].with(runs)
		if counts(e) {
			obligations++
		}
	}
	for i, e := range outcomes {
		info := g.Info(e.Word[0])
		if !counts(e) {
			continue
		}
		for _, number := range info.Lines {
			b.hit(info, number, e.Runs)
		}
		line := b.hit(info, info.Pos.Line, onLine[info.Pos.Line])
		if obligations > 1 || info.Kind != lts.Statement && info.Kind != lts.Entry {
			line.branches = append(line.branches, branch{number, i, len(e.Runs), len(reaching) > 0})
		}
	}
}

func (b *fileBuilder) hit(info lts.LabelInfo, number int, hits runSet) *sourceLine {
	unit, pos := b.report.Graph.Units()[info.Unit], lts.Pos{File: info.Pos.File, Line: max(number, 1)}
	if b.files[pos.File] == nil {
		b.files[pos.File] = &sourceFile{path: pos.File, group: unit.Group}
	}
	file := b.files[pos.File]
	if b.lines[pos] == nil {
		b.lines[pos] = &sourceLine{number: pos.Line}
		file.lines = append(file.lines, b.lines[pos])
	}
	if unit.Pos.Line > 0 && unit.Group != "" {
		if b.units[info.Unit] == nil {
			b.units[info.Unit] = &sourceUnit{name: unit.Name, line: unit.Pos.Line}
			file.units = append(file.units, b.units[info.Unit])
		}
		b.units[info.Unit].hits = b.units[info.Unit].hits.with(hits)
	}
	b.lines[pos].hits = b.lines[pos].hits.with(hits)
	return b.lines[pos]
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
