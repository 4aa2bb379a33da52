package concurrent

import (
	"context"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/lts"
)

// classics are well-known algorithms, most with a flaw. switches has, for each fault, the fewest that reach it.
var classics = []struct {
	name, source string
	switches     map[string]int
}{
	{"Dekker", `w1 := 0; w2 := 0; turn := 1; n := 0;
par { while true { w1 := 1; while w2 { if turn != 1 { w1 := 0; await turn == 1; w1 := 1 } } n := 1; turn := 2; assert n == 1; w1 := 0 } }
 || { while true { w2 := 1; while w1 { if turn != 2 { w2 := 0; await turn == 2; w2 := 1 } } n := 2; turn := 1; w2 := 0 } }`,
		map[string]int{}},
	{"the bakery, with no flag for choosing", `a := 0; b := 0; n := 0;
par { t := b; a := t + 1; await b == 0 || a <= b; n := n + 1; [assert n == 1]alone; n := n - 1; a := 0 }
 || { u := a; b := u + 1; await a == 0 || b < a; n := n + 1; n := n - 1; b := 0 }`,
		map[string]int{"alone.fault": 2}},
	{"readers, and a writer that looks before it locks", `r := 0; w := 0;
par { atomic { await !w; r := r + 1 } [assert !w]reading; r := r - 1 }
 || { atomic { await !w; r := r + 1 } r := r - 1 }
 || { await !r; w := 1; [assert !r]writing; w := 0 }`,
		map[string]int{"reading.fault": 3, "writing.fault": 2}},
	{"a barrier in a loop, which loses a count", `i := 0; while i < 2 { c := 0;
par { c := c + 1; await c == 3 } || { par { c := c + 1; await c == 3 } || { t := c; c := t + 1; await c == 3 } print c }
i := i + 1 }`,
		map[string]int{"deadlock.fault": 3}},
	{"a producer and a consumer", `n := 0; slot := 0;
par { while true { read x in 0..1; await !n; slot := x; n := 1 } }
 || { while true { await n; y := slot; n := 0; [assert y]use } }`,
		map[string]int{"use.fault": 1}},
}

func TestClassicsHaveTheWordsOfAPlainInterpreter(t *testing.T) {
	for _, c := range classics {
		for i, alphabet := range []lts.Alphabet{lts.AllLabels, lts.Shared, lts.Shared} {
			s, tree := open(t, c.source, alphabet, i < 2)
			require.True(t, holdAgainstPlain(t, s, newPlain(tree, alphabet), 2, c.source), c.name)
		}
	}
}

func TestAFaultsScheduleIsWholeAndHasFewSwitches(t *testing.T) {
	for _, c := range classics {
		s, _ := open(t, c.source, lts.AllLabels, true)
		report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: 2})
		require.NoError(t, err)
		switches := map[string]int{}
		for e := range report.Words(1) {
			if e.Status != coverage.Missing || s.graph.Info(e.Word[0]).Kind != lts.Fault {
				continue
			}
			var movers []int
			s.system.Follow(*e.Witness, func(m threads.Move, unscheduled bool) bool {
				require.False(t, unscheduled, "%s: %s", c.name, e.Witness)
				if m.Thread != 0 {
					movers = append(movers, m.Thread)
				}
				return true
			})
			switches[s.graph.Format(e.Word)] = len(slices.Compact(movers)) - 1
		}
		require.Equal(t, c.switches, switches, c.name)
	}
}

func TestAChainIsConvertedOnlyAsFarAsItsWords(t *testing.T) {
	s, _ := open(t, "n := 0; par { n := 1 } || { n := 2 } while true skip", lts.AllLabels, true)
	report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: 3})
	require.NoError(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tests, _ := s.Generate(t.Context(), report, coverage.Options{K: 3, Steps: lts.DefaultSteps, Memory: coverage.DefaultMemory, Progress: func(string) {}})
	runtime.ReadMemStats(&after)
	require.Len(t, tests, 2)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(maxFollowed*8), "a move was kept for every step of the loop")
}

func TestAGeneratedTestOfThreadsThatCountIsBounded(t *testing.T) {
	s, _ := open(t, "n := 0; par { while true { a := n; n := a + 1 } } || { while true { if n % 10000 == 1 skip } }", lts.AllLabels, true)
	g, err := coverage.Generate(t.Context(), s, nil, coverage.Options{K: 2, Timeout: time.Hour})
	require.NoError(t, err)
	require.Empty(t, g.Left)
	require.True(t, slices.ContainsFunc(g.Tests, func(test lts.Test) bool { return test.Steps > 0 }))
	for _, test := range g.Tests {
		run, _ := s.Run(t.Context(), test, lts.RunOptions{})
		require.Less(t, run.Steps, int64(maxAfterwards), test)
	}
}

func TestPathsFoundInTimeAreKept(t *testing.T) {
	s, _ := open(t, "n := 0; par { while true { read e in 0..1; if e n := n + 1 } } || { assert n < 0 }", lts.AllLabels, true)
	for timeout := 50 * time.Millisecond; timeout < time.Minute; timeout *= 4 { // until the machine is quick enough
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		paths, complete := s.Paths(ctx, math.MaxInt32, coverage.Options{Timeout: timeout, Steps: 1000, Memory: coverage.DefaultMemory, Progress: func(string) {}})
		cancel()
		if require.False(t, complete); len(paths) > 0 {
			return
		}
	}
	t.Fatal("no path is listed")
}
