// Package golang makes the recordings of a Go program a [coverage.Subject].
//
// The packages below it do the rest, in this order:
//
//	gocmd       runs the go command with an overlay
//	flow        labels each function's decisions
//	lower       turns a function into a program for proofs
//	instrument  inserts the probes
//	probe       is the code that the measured program links
//	pertest     runs each test in a process of its own
//	recording   is what that program writes
//
// Each function is a unit of the graph, and a word lies within one call of one
// function. Only a handler's words run on into its next call. A Go program can
// be watched but not driven, so there are no witnesses: a word that neither ran
// nor is proved infeasible stays unknown.
package golang

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Subject is a snapshot of some folders of recordings.
type Subject struct {
	// Warnings names the files that could not be read.
	Warnings []error

	description coverage.Description
	graph       *lts.Graph
	units       []unit
	tests       []*record.Test
	rest        cells // those of no test
}

// unit is a function with its place in the graph.
type unit struct {
	*function
	pos    lts.Pos
	labels []lts.Label
	k      int // the least with which it was recorded
}

// Open reads folders of recordings. If only is not nil, it keeps just the
// functions whose names it matches.
func Open(dirs []string, only *regexp.Regexp) (*Subject, error) {
	folder, err := record.Read(dirs...)
	if err != nil {
		return nil, err
	}
	s := &Subject{Warnings: folder.Damaged, tests: folder.Tests, graph: lts.NewGraph(), description: coverage.Description{
		Name: strings.Join(dirs, " "), Kind: "go", Alphabet: lts.Decisions, Observed: true, RecordedK: record.MaxK,
	}}
	packages := current(folder.Recordings)
	taken := map[string]bool{}
	for _, p := range packages {
		s.description.RecordedK = min(s.description.RecordedK, p.k)
		for _, f := range p.files {
			// Recordings of several modules may each have a main.go.
			if taken[f.name] {
				f.name = p.path + "/" + f.name[strings.LastIndex(f.name, "/")+1:]
			}
			taken[f.name] = true
			s.graph.AddSource(f.name, f.text)
			for _, fn := range f.funcs {
				_, bare, _ := strings.Cut(fn.Name, ".")
				if only == nil || only.MatchString(fn.Name) || only.MatchString(p.path+"."+bare) {
					s.add(p.path, f.name, fn)
				}
			}
		}
	}
	if only != nil && len(s.units) == 0 {
		return nil, lts.Pos{File: s.description.Name}.Errorf("no function matches %s; names look like main.(*Door).handle, and cover --all lists them", only)
	}
	s.rest = s.outsideTests()
	s.description.Notes = s.notes(packages, only == nil)
	if len(s.units) == 0 { // a score of nothing would pass any gate
		why := append([]string{"the recorded packages have no function to measure"}, s.description.Notes...)
		return nil, lts.Pos{File: s.description.Name}.Errorf("%s; record others with sempath go --pkg", strings.Join(why, "; "))
	}
	return s, nil
}

func (s *Subject) add(group, file string, f *function) {
	g, u := s.graph, unit{function: f, k: f.K, pos: lts.Pos{File: file, Line: f.Line, Col: f.Col}}
	nodes := map[record.Place]lts.Node{record.End: lts.Exit}
	node := func(place record.Place) lts.Node {
		if _, ok := nodes[place]; !ok {
			nodes[place] = g.AddNode("")
		}
		return nodes[place]
	}
	start := node(f.Start)
	for _, l := range f.Labels {
		at := lts.Pos{File: file, Line: l.Line, Col: l.Col}
		label := g.AddLabel(lts.LabelInfo{
			Site: at.String(), Kind: record.Kinds[l.Kind], Pos: at, Text: l.Text, Unit: len(s.units), Lines: l.Lines, Ignored: l.Ignored,
		})
		g.AddEdge(lts.Edge{From: node(l.At), To: node(l.Next), Label: label})
		u.labels = append(u.labels, label)
	}
	described := lts.Unit{Name: f.Name, Group: group, Pos: u.pos, Start: start}
	for _, t := range f.takes {
		if t.K < t.askedK {
			u.k = min(u.k, t.K)
			described.MaxK = u.k
		}
	}
	g.AddUnit(described)
	s.units = append(s.units, u)
}

// Describe implements [coverage.Subject].
func (s *Subject) Describe() coverage.Description { return s.description }

// Graph implements [coverage.Subject].
func (s *Subject) Graph() *lts.Graph { return s.graph }

// Check refuses every test.
func (s *Subject) Check(lts.Test) error {
	return lts.Pos{File: s.description.Name}.Errorf("recordings take no -t or -s; to add runs, run the program again, or use sempath go --append")
}

// Run implements [coverage.Subject]. No test passes Check, so it rejects each.
func (s *Subject) Run(_ context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return lts.Run{Test: test, End: lts.Truncated, Rejected: true, Reason: s.Check(test).Error()}, kwords.NewSet(opts.K)
}

// Ran reports whether any word was recorded.
func (s *Subject) Ran() bool {
	return slices.ContainsFunc(s.units, func(u unit) bool {
		return slices.ContainsFunc(u.takes, func(t take) bool { return slices.Contains(t.cells, 1) })
	})
}
