package coverage

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// scripted runs a program plainly, and decides as a test tells it to.
type scripted struct {
	*ir.Program
	decide func(context.Context, *Ledger)
}

func newScripted(source string, decide func(context.Context, *Ledger)) scripted {
	return scripted{randprog.Lower(source), decide}
}

func (s scripted) Describe() Description { return Description{Name: s.Name} }
func (s scripted) Graph() *lts.Graph     { return s.Program.Graph }

func (s scripted) Check(test lts.Test) error {
	_, err := s.Decode(test)
	return err
}

func (s scripted) Run(_ context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return oracle.Run(s.Program, test, opts)
}

func (s scripted) Decide(ctx context.Context, l *Ledger) {
	if s.decide != nil {
		s.decide(ctx, l)
	}
}

func wordOf(g *lts.Graph, names ...string) (w kwords.Word) {
	for _, name := range names {
		label, _ := g.Lookup(name)
		w = append(w, label)
	}
	return w
}

func streamOf(values ...lts.Value) lts.Test { return lts.Test{Stream: values} }

// allowed follows every walk of the graph.
func allowed(g *lts.Graph, k int) *kwords.Set {
	words := kwords.NewSet(k)
	type position struct {
		node   lts.Node
		window kwords.ID
	}
	seen := map[position]bool{}
	var visit func(position)
	visit = func(at position) {
		if seen[at] {
			return
		}
		if seen[at] = true; at.node == lts.Exit {
			words.Pad(at.window)
		}
		for _, e := range g.Out(at.node) {
			visit(position{e.To, words.Slide(at.window, e.Label)})
		}
	}
	visit(position{node: g.Units()[0].Start})
	return words
}

func TestEveryAllowedWordIsListedOrExplained(t *testing.T) {
	for seed := range uint64(300) {
		k := int(1 + seed%4)
		s := scripted{Program: randprog.Lower(randprog.Source(seed)).Project(lts.Alphabet(seed / 4 % 2))}
		ran, _ := oracle.Words(s.Program, k, 500)
		s.decide = func(_ context.Context, l *Ledger) {
			for w := range l.Open() {
				if !ran.Has(w) {
					l.Refute(w, "not seen")
				}
			}
		}
		report, err := Measure(t.Context(), s, nil, Options{K: k})
		require.NoError(t, err)

		var want, got []string
		walks := allowed(s.Graph(), k)
		for length := 1; length <= k; length++ {
			for w := range walks.Words(length) {
				minimal := length == 1 || ran.Has(w[:length-1]) && (w[1] == lts.Epsilon || ran.Has(w[1:]))
				if ran.Has(w) && length == k || !ran.Has(w) && minimal {
					want = append(want, s.Graph().Format(w))
				}
			}
		}
		for e := range report.Words(k) {
			got = append(got, s.Graph().Format(e.Word))
			require.Equal(t, !ran.Has(e.Word), e.Status == Infeasible)
		}
		slices.Sort(want)
		slices.Sort(got)
		require.Equal(t, want, got, "seed %d", seed)
	}
}

const gate = "while [true]loop { [read e in 0..1]get; if [e]open [skip]pass }"

func TestAWitnessProvesOnlyWhatItRuns(t *testing.T) {
	s := newScripted(gate, func(ctx context.Context, l *Ledger) {
		require.Zero(t, l.Witness(ctx, streamOf("1", "7")), "a value out of range")
		require.Zero(t, l.Witness(ctx, streamOf("coin")))
		require.Zero(t, l.Witness(ctx, lts.Test{Stream: []lts.Value{"1"}, Cycle: []lts.Value{"7"}, Steps: 3}), "it is rejected later")
		require.Equal(t, 3, l.Witness(ctx, streamOf("0", "0")))
		require.Zero(t, l.Witness(ctx, lts.Test{Stream: []lts.Value{"0"}, Steps: 3}))
	})
	report, err := Measure(t.Context(), s, nil, Options{K: 1})
	require.NoError(t, err)
	require.Equal(t, Counts{Missing: 3, Unknown: 3}, report.Counts(1))
	e, _ := report.Lookup(wordOf(s.Graph(), "open.F"))
	require.Equal(t, streamOf("0"), *e.Witness, "the shorter one, with no bound that it does not need")
}

func TestAWitnessKeepsABoundThatItNeeds(t *testing.T) {
	s := newScripted("n := 0; while [n < 50]count n := n + 1", func(ctx context.Context, l *Ledger) {
		l.Witness(ctx, lts.Test{Steps: 200})
	})
	report, err := Measure(t.Context(), s, nil, Options{K: 1, Steps: 10})
	require.NoError(t, err)
	e, _ := report.Lookup(wordOf(s.Graph(), "count.F"))
	require.EqualValues(t, 200, e.Witness.Steps)
}

func TestARunIsBelievedOverAProof(t *testing.T) {
	s := newScripted(gate, nil)
	s.decide = func(ctx context.Context, l *Ledger) {
		l.Refute(wordOf(s.Graph(), "open.F"), "wrongly, after a test ran it")
		l.Refute(wordOf(s.Graph(), "open.T"), "wrongly, before a witness runs it")
		require.True(t, l.Refuted(wordOf(s.Graph(), "get", "open.T")))
		l.Witness(ctx, streamOf("1"))
	}
	report, err := Measure(t.Context(), s, []lts.Test{streamOf("0")}, Options{})
	require.NoError(t, err)
	require.Equal(t, []kwords.Word{wordOf(s.Graph(), "open.F"), wordOf(s.Graph(), "open.T")}, report.Contradictions)
	require.Zero(t, report.Counts(2).Infeasible)
}

func TestExcludedWordsAreCountedApart(t *testing.T) {
	s := newScripted("if [x]a {\n[skip]b // sempath:ignore\n}\n[skip]c [skip]d", nil)
	is := func(name string) func(lts.Label) bool {
		return func(l lts.Label) bool { return s.Graph().Info(l).Name() == name }
	}
	tests := []lts.Test{{Inputs: map[string]lts.Value{"x": "1"}}}

	report, err := Measure(t.Context(), s, tests, Options{Exclude: is("a.F")})
	require.NoError(t, err)
	require.Equal(t, Counts{Covered: 2, Excluded: 3}, report.Counts(2), "c d, and d ε")
	require.Equal(t, []string{"excluded code did run: b"}, report.Subject.Notes)
	require.True(t, report.ledger.Settled())

	report, err = Measure(t.Context(), s, tests, Options{Focus: is("c")})
	require.NoError(t, err)
	require.Equal(t, Counts{Covered: 1, Unknown: 1, Excluded: 3}, report.Counts(2), "c d, and a.F c")
}

func TestCauseIsTheShortestFactorThatIsMissingToo(t *testing.T) {
	s := newScripted(gate, func(ctx context.Context, l *Ledger) { l.Witness(ctx, streamOf("1", "0")) })
	report, err := Measure(t.Context(), s, []lts.Test{streamOf("0", "0")}, Options{K: 3})
	require.NoError(t, err)
	e, _ := report.Lookup(wordOf(s.Graph(), "get", "open.T", "pass"))
	require.Equal(t, wordOf(s.Graph(), "open.T"), report.Cause(e).Word)
}

func TestStepsTellApartStatementsThatShareALabel(t *testing.T) {
	s := newScripted("[skip]a\n[skip]a\n[skip]b", nil)
	report, err := Measure(t.Context(), s, nil, Options{})
	require.NoError(t, err)
	steps := report.EdgesOf(wordOf(s.Graph(), "a", "b", "ε"))
	require.Len(t, steps, 2)
	require.Equal(t, [2]int{2, 3}, [2]int{steps[0].Pos.Line, steps[1].Pos.Line})
}

func TestTooManyWordsNamesTheLargestKThatFits(t *testing.T) {
	s := newScripted(gate, nil)
	_, err := Measure(t.Context(), s, nil, Options{K: 30, maxWords: 50})
	var refusal *TooManyWordsError
	require.ErrorAs(t, err, &refusal)

	report, err := Measure(t.Context(), s, nil, Options{K: refusal.Fits, maxWords: 50})
	require.NoError(t, err)
	require.LessOrEqual(t, report.Counts(refusal.Fits).Unknown, 50)
	_, err = Measure(t.Context(), s, nil, Options{K: refusal.Fits + 1, maxWords: 50})
	require.Error(t, err)
}

func TestTheForecastCountsWhatTheWalkLists(t *testing.T) {
	for seed := range uint64(200) {
		const k = 7
		s := scripted{Program: randprog.Lower(randprog.Source(seed)).Project(lts.Alphabet(seed % 2))}
		ran, _ := oracle.Words(s.Program, 3, 200)
		l, err := NewLedger(s, Options{K: k})
		require.NoError(t, err)
		var open [k + 1]int
		for w := range l.Open() {
			if len(w) <= 3 && !ran.Has(w) {
				l.Refute(w, "not seen")
			} else {
				open[len(w)]++
			}
		}
		most := slices.Max(open[:])
		longest := func(limit int) int {
			fits, _ := l.longestWithin(limit, math.MaxInt)
			return fits
		}
		require.Equal(t, k, longest(most), "seed %d", seed)
		if most > 0 {
			require.Equal(t, slices.Index(open[:], most)-1, longest(most-1), "seed %d", seed)
		}
	}
}

func TestShortProofsMakeRoomForALargeK(t *testing.T) {
	s := newScripted(gate, nil)
	s.decide = func(_ context.Context, l *Ledger) { l.Refute(wordOf(s.Graph(), "open.T"), "say") }
	report, err := Measure(t.Context(), s, nil, Options{K: kwords.MaxK, maxWords: 100})
	require.NoError(t, err)
	require.Equal(t, 1, report.Counts(kwords.MaxK).Infeasible)
}

func TestAReportSaysWhyItStopped(t *testing.T) {
	s := newScripted(gate, func(ctx context.Context, _ *Ledger) { <-ctx.Done() })
	report, err := Measure(t.Context(), s, nil, Options{Timeout: time.Millisecond})
	require.NoError(t, err)
	require.True(t, report.TimedOut && !report.Interrupted)
	require.Equal(t, Undecided, report.Counts(2).Verdict())

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err = Measure(ctx, s, nil, Options{})
	require.NoError(t, err)
	require.True(t, report.Interrupted && !report.TimedOut)
}

func TestScoreIsRoundedDown(t *testing.T) {
	require.Equal(t, 99.9, Counts{Covered: 99_999, Unknown: 1}.Score())
	require.Equal(t, 66.6, Counts{Covered: 2, Missing: 1, Infeasible: 5, Excluded: 5}.Score())
	require.Equal(t, 100.0, Counts{Infeasible: 1}.Score())
}

func TestCountPaths(t *testing.T) {
	for source, want := range map[string][2]string{
		"":                                      {"1", "1"},
		"if (a) skip; if (b) skip; print a / b": {"4", "4"},
		"if (a) skip else if (b) assert a":      {"3", "3"},
		"while (a) skip":                        {"<nil>", "<nil>"},
	} {
		g := randprog.Lower(source).Graph
		require.Equal(t, want, [2]string{countPaths(g, Complete).String(), countPaths(g, Infinite).String()}, source)
	}

	// A choice between ending and a cycle that cannot be left.
	g := lts.NewGraph()
	start, trap := g.AddNode(""), g.AddNode("")
	for name, e := range map[string]lts.Edge{"stop": {From: start}, "enter": {From: start, To: trap}, "spin": {From: trap, To: trap}} {
		e.Label = g.AddLabel(lts.LabelInfo{Site: name})
		g.AddEdge(e)
	}
	g.AddUnit(lts.Unit{Start: start})
	require.Equal(t, [2]string{"1", "2"}, [2]string{countPaths(g, Complete).String(), countPaths(g, Infinite).String()})
}
