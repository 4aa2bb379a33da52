package fsm

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var inputs = []lts.Value{"a", "b", "c"}

// build makes a model that starts in state 0 from edges such as "0 a 1".
func build(t testing.TB, edges []string, starts ...string) *Subject {
	t.Helper()
	source := "digraph { __start0 -> 0\n"
	for _, edge := range edges {
		f := strings.Fields(edge)
		source += fmt.Sprintf("%s -> %s [label=%q]\n", f[0], f[2], f[1])
	}
	m, err := diagram.Parse("m.dot", source+"}")
	require.NoError(t, err)
	s, err := New(m, starts...)
	require.NoError(t, err)
	return s
}

// randomEdges gives a state each input with some chance, up to so many times.
func randomEdges(random *rand.Rand, states, symbols, times int) (edges []string) {
	for from := range states {
		for _, input := range inputs[:symbols] {
			for range times {
				if random.IntN(5) < 3 {
					edges = append(edges, fmt.Sprintf("%d %s %d", from, input, random.IntN(states)))
				}
			}
		}
	}
	return edges
}

// plainWords is the definition: list every walk that fits, and keep the words
// on whose steps all of them agree. It reports whether the events fit to the end.
func plainWords(s *Subject, starts []lts.Node, events []lts.Value, k int) (*kwords.Set, bool) {
	var walks []*walk
	for _, start := range starts {
		walks = append(walks, &walk{at: start})
	}
	fits := true
	for _, e := range events {
		var longer []*walk
		for _, w := range walks {
			for _, edge := range s.graph.Out(w.at) {
				if edge.Text == string(e) {
					longer = append(longer, &walk{w, arc(edge.Label - lts.Epsilon), edge.To})
				}
			}
		}
		if fits = len(longer) > 0; !fits {
			break
		}
		walks = longer
	}
	agreed := s.labelsOf(walks[0].arcs())
	for _, w := range walks {
		for i, label := range s.labelsOf(w.arcs()) {
			if label != agreed[i] {
				agreed[i] = lts.Silent
			}
		}
	}
	words, window := kwords.NewSet(k), kwords.Empty
	for _, label := range agreed {
		if window = words.Slide(window, label); label == lts.Silent {
			window = kwords.Empty
		}
	}
	if fits && s.isDeadEnd(walks[0].at) {
		words.Pad(window)
	}
	return words, fits
}

func spelled(s *Subject, words *kwords.Set) (all []string) {
	for length := 1; length <= words.K(); length++ {
		for w := range words.Words(length) {
			all = append(all, s.graph.Format(w))
		}
	}
	slices.Sort(all)
	return all
}

// randomEvents mostly follows the model.
func randomEvents(random *rand.Rand, s *Subject, count int) (events []lts.Value) {
	for at := s.starts[0]; len(events) < count; {
		if s.isDeadEnd(at) || random.IntN(20) == 0 {
			return append(events, inputs[:random.IntN(2)]...)
		}
		edge := s.graph.Out(at)[random.IntN(len(s.out[at]))]
		at, events = edge.To, append(events, lts.Value(edge.Text))
	}
	return events
}

func TestRunAgreesWithTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		edges, k := randomEdges(random, 1+random.IntN(5), 3, 1+random.IntN(2)), 1+random.IntN(3)
		s := build(t, edges)
		events := randomEvents(random, s, random.IntN(10))
		want, fits := plainWords(s, s.starts, events, k)
		run, got := s.Run(t.Context(), lts.Test{Stream: events}, lts.RunOptions{K: k})
		require.Equal(t, spelled(s, want), spelled(s, got), "%q %v", edges, events)
		require.Equal(t, !fits, run.End == lts.Faulted)
	}
}

func TestACycleHasTheWordsOfItsManyTurns(t *testing.T) {
	random, diverged := rand.New(rand.NewPCG(2, 2)), 0
	for i := range 1000 {
		edges := randomEdges(random, 1+random.IntN(4), 2, 1+i%2)
		s := build(t, edges)
		test := lts.Test{Stream: randomEvents(random, s, random.IntN(3)), Cycle: randomEvents(random, s, 1+random.IntN(2))}
		run, got := s.Run(t.Context(), test, lts.RunOptions{K: 3})
		if len(test.Cycle) == 0 {
			continue
		}
		unrolled, want := s.Run(t.Context(), lts.Test{Stream: slices.Concat(test.Stream, slices.Repeat(test.Cycle, 60))}, lts.RunOptions{K: 3})
		require.Equal(t, unrolled.End == lts.Faulted, run.End == lts.Faulted)
		if s.isDeterministic() {
			require.Equal(t, spelled(s, want), spelled(s, got), "%q %v", edges, test)
		} else {
			require.Subset(t, spelled(s, got), spelled(s, want), "%q %v", edges, test)
		}
		if run.End == lts.Diverges {
			diverged++
		}
	}
	require.Greater(t, diverged, 200)
}

// allTests lists the sequences of two inputs, shortest first.
func allTests(length int) [][]lts.Value {
	tests := [][]lts.Value{{}}
	for i := 0; len(tests[i]) < length; i++ {
		for _, input := range inputs[:2] {
			tests = append(tests, append(slices.Clone(tests[i]), input))
		}
	}
	return tests
}

func namesATarget(test *lts.Test) bool { return strings.Contains(test.String(), "->") }

func TestWitnessesAreShortestAndNameATargetOnlyIfTheyMust(t *testing.T) {
	const length = 7
	random, targeted := rand.New(rand.NewPCG(3, 3)), 0
	for i := range 150 {
		edges, k := randomEdges(random, 1+random.IntN(4), 2, 1+i%2), 1+random.IntN(3)
		s, shortest := build(t, edges), map[string]int{}
		for _, events := range slices.Backward(allTests(length)) {
			words, _ := plainWords(s, s.starts, events, k)
			for w := range words.Words(k) {
				shortest[s.graph.Format(w)] = len(events)
			}
		}
		report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: k})
		require.NoError(t, err)
		require.Empty(t, report.Contradictions)
		require.EqualValues(t, s.countWords(k), report.Counts(k).Obligations())
		for e := range report.Words(k) {
			want, shown := shortest[s.graph.Format(e.Word)]
			if e.Status == coverage.Missing && e.Witness.NumEvents() <= length && !namesATarget(e.Witness) {
				require.Equal(t, want, e.Witness.NumEvents(), "%q %s", edges, s.graph.Format(e.Word))
			} else {
				require.False(t, shown, "%q %s is %s", edges, s.graph.Format(e.Word), e.Status)
			}
			if e.Status == coverage.Missing && namesATarget(e.Witness) {
				targeted++
				require.Contains(t, report.Subject.Notes[0], "a driver must observe that state")
			}
		}
		require.Zero(t, report.Counts(k).Unknown)
	}
	require.Positive(t, targeted)
}

func TestAnEventMayNameItsTarget(t *testing.T) {
	s := build(t, []string{"0 a 1", "0 a 2", "1 a 3", "0 b 3", "2 b 3"})
	run, words := s.Run(t.Context(), lts.Test{Stream: []lts.Value{"a -> 1", "a -> 2"}}, lts.RunOptions{K: 1})
	require.Equal(t, []string{`"0 -a-> 1"`}, spelled(s, words))
	require.Equal(t, `at event 2, "a -> 2" has the wrong target in state 1, where the event leads to 3`, run.Reason)

	report, err := coverage.Measure(t.Context(), build(t, []string{"0 b 3", "2 b 3"}, "0", "2"), nil, coverage.Options{K: 1})
	require.NoError(t, err)
	require.Equal(t, coverage.Counts{Unknown: 2}, report.Counts(1), "a target does not tell two starts apart")
}

func TestSharedWitnessesResolveTheSameWords(t *testing.T) {
	usual := shortestEvents
	defer func() { shortestEvents = usual }()
	random, own, shared := rand.New(rand.NewPCG(4, 4)), map[*lts.Test]bool{}, map[*lts.Test]bool{}
	for i := range 150 {
		s, k := build(t, randomEdges(random, 1+random.IntN(6), 3, 1+i%3/2)), 1+random.IntN(3)
		measure := func(prompt int, witnesses map[*lts.Test]bool) (statuses []coverage.Status, notes []string) {
			shortestEvents = prompt
			report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: k})
			require.NoError(t, err)
			for e := range report.Words(k) {
				if statuses = append(statuses, e.Status); e.Status == coverage.Missing && s.isDeterministic() {
					words, _ := plainWords(s, s.starts, e.Witness.Stream, k)
					require.True(t, words.Has(e.Word))
					witnesses[e.Witness] = true
				}
			}
			return statuses, report.Subject.Notes
		}
		want, wantNotes := measure(usual, own)
		got, notes := measure(i%10, shared)
		require.Equal(t, want, got)
		require.Len(t, notes, len(wantNotes))
	}
	require.Less(t, len(shared), len(own)/2)
}

func TestAnOutputTellsTransitionsApart(t *testing.T) {
	s := build(t, []string{"0 a/x 0", "0 a/y 0", "0 b/x 0"})
	report, err := coverage.Measure(t.Context(), s, []lts.Test{{Stream: inputs[:1]}}, coverage.Options{K: 1})
	require.NoError(t, err)
	witnesses := map[string]string{}
	for e := range report.Words(1) {
		witnesses[s.graph.Names(e.Word)[0]] = e.Witness.String()
	}
	require.Equal(t, map[string]string{"0 -a/x-> 0": "a/x", "0 -a/y-> 0": "a/y", "0 -b-> 0": "b"}, witnesses)
	require.Equal(t, []lts.Value{"x | y"}, report.Runs[0].Output)
}

func TestPaths(t *testing.T) {
	for _, c := range []struct {
		edges    []string
		want     []string
		complete bool
	}{
		{[]string{"0 a 1", "0 b 2", "2 a 3", "3 b 2"}, []string{"a", "b (a b)*"}, true},
		{[]string{"0 a 0", "0 b 1"}, []string{"(a)*", "b", "a b", "a a b"}, false},
		{[]string{"0 a 0", "0 b 0"}, []string{"(a)*", "(b)*", "a (b)*", "(a b)*"}, false},
		{[]string{"0 a 1", "0 a 2", "0 b 1"}, []string{"b"}, false},
	} {
		paths, complete := build(t, c.edges).Paths(t.Context(), 4, coverage.Options{})
		var got []string
		for _, p := range paths {
			got = append(got, p.Tests[0].String())
		}
		require.Equal(t, c.want, got)
		require.Equal(t, c.complete, complete, c.edges)
	}
}

func TestStatesAndTermination(t *testing.T) {
	s := build(t, []string{"0 a 1", "0 b 2", "2 a 2", "3 a 1"})
	statuses := s.OnTerminatedRun(t.Context(), []lts.Label{2, 3, 4, 5}, coverage.Options{})
	require.Equal(t, []coverage.Status{coverage.Missing, coverage.Infeasible, coverage.Infeasible, coverage.Infeasible}, statuses)

	g, _ := s.States(t.Context(), nil, 4)
	require.Same(t, s.Graph(), g)
	g, complete := s.States(t.Context(), nil, 3)
	require.True(t, complete)
	require.Equal(t, 1+3, g.NumNodes())
	_, complete = s.States(t.Context(), nil, 2)
	require.False(t, complete)
	g, _ = s.States(t.Context(), []lts.Test{{Stream: inputs[1:2]}}, 3)
	require.Equal(t, 1+2, g.NumNodes())
}
