package record

import (
	"context"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Language is what a [Subject] needs to know of the language that was recorded.
type Language interface {
	// Kind names it, as in [coverage.Description].
	Kind() string
	// Prove returns the shortest infeasible words of a function, up to length k.
	// It is called from many goroutines.
	Prove(ctx context.Context, g *lts.Graph, u Unit, k int) []Proof
	// Select returns what makes the test runner run just these tests.
	Select(tests []string) string
}

// Proof says why a word is infeasible.
type Proof struct {
	Word   kwords.Word
	Reason string
	// Assumes, if not empty, is a note on what the proof takes for granted.
	Assumes string
}

// Subject is a snapshot of some folders of recordings.
//
// Each function is a unit of the graph, and a word lies within one call of one
// function. Only a handler's words run on into its next call. A word that
// neither ran nor is proved infeasible stays unknown.
type Subject struct {
	// Warnings names the files that could not be read.
	Warnings []error

	language    Language
	description coverage.Description
	graph       *lts.Graph
	sources     []Source
	units       []Unit
	tests       []*Test
	rest        cells // those of no test
	witnesses   []witness
}

// Unit is a function with its place in the graph.
type Unit struct {
	*function
	Pos lts.Pos
	IDs []lts.Label // the graph's label for each of Labels
	k   int         // the least with which it was recorded
}

// Open reads folders of recordings. If only is not nil, it keeps just the
// functions whose names it matches.
func Open(language Language, dirs []string, only *regexp.Regexp) (*Subject, error) {
	folder, err := Read(dirs...)
	if err != nil {
		return nil, err
	}
	s := &Subject{language: language, Warnings: folder.Damaged, tests: folder.Tests, graph: lts.NewGraph(), description: coverage.Description{
		Name: strings.Join(dirs, " "), Kind: language.Kind(), Alphabet: lts.Decisions, Observed: true, RecordedK: MaxK, Unread: folder.Unread,
	}}
	packages, unbuilt := current(folder.Recordings)
	var orders []*Order
	taken := map[string]bool{}
	for _, p := range packages {
		s.description.RecordedK = min(s.description.RecordedK, p.k)
		wanted := func(name string) bool {
			_, bare, _ := strings.Cut(name, ".")
			return only == nil || only.MatchString(name) || only.MatchString(p.path+"."+bare)
		}
		p.setAside = slices.DeleteFunc(p.setAside, func(name string) bool { return !wanted(name) })
		orders = append(orders, p.orders...)
		for _, f := range p.files {
			// Recordings of several modules may each have a main.go.
			if taken[f.name] {
				f.name = p.path + "/" + f.name[strings.LastIndex(f.name, "/")+1:]
			}
			taken[f.name] = true
			s.graph.AddSource(f.name, f.text)
			s.sources = append(s.sources, Source{Package: p.path, Name: f.name, Text: f.text})
			for _, fn := range f.funcs {
				if wanted(fn.Name) {
					s.add(p.path, f.name, fn)
				}
			}
		}
	}
	if only != nil && len(s.units) == 0 {
		return nil, lts.Pos{File: s.description.Name}.Errorf("no function matches %s; names look like main.(*Door).handle, and cover --all lists them", only)
	}
	s.rest = s.outsideTests()
	s.description.Notes = s.notes(packages, unbuilt)
	s.addFindings(folder)
	solved := sync.OnceValue(func() *unordered { return s.solveOrder(orders) })
	s.description.Unordered = func(w kwords.Word) (string, []lts.Label) { return solved().of(w) }
	if len(s.units) == 0 { // a score of nothing would pass any gate
		why := append([]string{"the recorded packages have no function to measure"}, s.description.Notes...)
		return nil, lts.Pos{File: s.description.Name}.Errorf("%s; record others with sempath go --pkg", strings.Join(why, "; "))
	}
	return s, nil
}

func (s *Subject) add(group, file string, f *function) {
	g, u := s.graph, Unit{function: f, k: f.K, Pos: lts.Pos{File: file, Line: f.Line, Col: f.Col}}
	nodes := map[Place]lts.Node{End: lts.Exit}
	node := func(place Place) lts.Node {
		if _, ok := nodes[place]; !ok {
			nodes[place] = g.AddNode("")
		}
		return nodes[place]
	}
	start := node(f.Start)
	for _, l := range f.Labels {
		at := lts.Pos{File: file, Line: l.Line, Col: l.Col}
		label := g.AddLabel(lts.LabelInfo{
			Site: at.String(), Kind: Kinds[l.Kind], Pos: at, Text: l.Text, Unit: len(s.units), Lines: l.Lines, Ignored: l.Ignored,
		})
		u.IDs = append(u.IDs, label)
		if g.Info(label).Unit != len(s.units) { // an event, which the unit before has
			label = lts.Silent
		}
		g.AddEdge(lts.Edge{From: node(l.At), To: node(l.Next), Label: label})
		if l.MayEnd {
			g.AddEdge(lts.Edge{From: node(l.At), To: lts.Exit, Label: label})
		}
	}
	described := lts.Unit{Name: f.Name, Group: group, Pos: u.Pos, Start: start}
	for _, t := range f.samples {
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

// Decide proves words infeasible, one function at a time on each core. It does
// not ask what ran, so that a false proof of a recorded word comes to light.
func (s *Subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	proofs := make([][]Proof, len(s.units))
	k := ledger.Options().K
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range s.units {
		ledger.Options().Progress("looking for infeasible words in " + u.Name)
		group.Go(func() error {
			proofs[i] = s.language.Prove(ctx, s.graph, u, min(k, u.k))
			return nil
		})
	}
	_ = group.Wait() // none fails
	noted := map[string]bool{"": true}
	for _, p := range slices.Concat(proofs...) {
		if ledger.Refute(p.Word, p.Reason); !noted[p.Assumes] {
			noted[p.Assumes] = true
			ledger.Note(p.Assumes)
		}
		if p.Assumes != "" && ledger.Feasible(p.Word) {
			ledger.Note(s.graph.Format(p.Word) + " ran, so check first what its proof assumes: " + p.Reason)
		}
	}
	s.offerWitnesses(ctx, ledger)
}

// Check refuses every test but those in Go, which only its own witnesses are.
func (s *Subject) Check(test lts.Test) error {
	if test.Go != "" {
		return nil
	}
	return lts.Pos{File: s.description.Name}.Errorf("recordings take no -t or -s; to add runs, run the program again, or use sempath go --append")
}

// Run implements [coverage.Subject]. It cannot run anything, so it rejects each test.
func (s *Subject) Run(_ context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return lts.Run{Test: test, End: lts.Truncated, Rejected: true, Reason: s.Check(lts.Test{}).Error()}, kwords.NewSet(opts.K)
}

// Ran reports whether any word was recorded.
func (s *Subject) Ran() bool {
	return slices.ContainsFunc(s.units, func(u Unit) bool {
		return slices.ContainsFunc(u.samples, func(t sample) bool { return slices.Contains(t.cells, 1) })
	})
}
