package concurrent

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 36, "how many random programs to try")

// open returns a subject. With no room it is lowered as a large program is.
func open(t *testing.T, source string, alphabet lts.Alphabet, room bool) (*subject, *while.Program) {
	lowered, err := while.Load("p.while", source)
	require.NoError(t, err, source)
	if !room {
		lowered.System().MaxPlaces = -1
	}
	s, err := newSubject(lowered.System(), program.Options{Alphabet: alphabet, Solver: program.None})
	require.NoError(t, err)
	return s, lowered.Tree()
}

// holdAgainstPlain compares the feasible words and replays their witnesses, unless there are too many states.
func holdAgainstPlain(t *testing.T, s *subject, p *plain, k int, source string) (compared bool) {
	want := p.words(k)
	if want == nil {
		return false
	}
	report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: k, Timeout: time.Hour})
	require.NoError(t, err)
	got := []string{}
	for e := range report.Words(k) {
		require.NotEqual(t, coverage.Unknown, e.Status, "%s in\n%s", s.graph.Format(e.Word), source)
		if e.Status == coverage.Missing {
			got = append(got, s.graph.Format(e.Word))
			run, words := s.Run(t.Context(), *e.Witness, lts.RunOptions{K: k, Steps: 1000})
			require.True(t, !run.Rejected && words.Has(e.Word), "%s does not run %s in\n%s", e.Witness, s.graph.Format(e.Word), source)
		}
	}
	slices.Sort(got)
	require.Equal(t, want, got, "%s labels, in\n%s", p.alphabet, source)
	require.Empty(t, report.Contradictions)
	return true
}

func TestWordsAreThoseOfAPlainInterpreter(t *testing.T) {
	compared := uint64(0)
	for seed := range *seeds {
		source, alphabet, k := randprog.Parallel(seed), lts.Alphabet(seed%3), 1+int(seed/6%3)
		if s, tree := open(t, source, alphabet, seed/3%2 == 0); holdAgainstPlain(t, s, newPlain(tree, alphabet), k, source) {
			compared++
		}
	}
	require.Greater(t, compared, *seeds*2/3)
}

func TestGeneratedSuitesAreAdequate(t *testing.T) {
	for seed := range *seeds / 6 {
		s, _ := open(t, randprog.Parallel(seed), lts.Alphabet(seed%3), seed%2 == 0)
		generated, err := coverage.Generate(t.Context(), s, nil, coverage.Options{K: 2})
		require.NoError(t, err)
		report, err := coverage.Measure(t.Context(), s, generated.Tests, coverage.Options{K: 2, PassingOnly: true})
		require.NoError(t, err)
		require.Equal(t, coverage.Adequate, report.Counts(2).Verdict(), "seed %d", seed)
	}
}

func TestListedPathsHoldEveryRun(t *testing.T) {
	complete := 0
	for seed := range *seeds / 2 {
		s, _ := open(t, randprog.Parallel(seed), lts.Alphabet(1+seed%2), true)
		classes, all := s.Paths(t.Context(), 30, coverage.Options{AnyPaths: true})
		var runs []lts.Run
		for _, class := range classes {
			run, _ := s.Run(t.Context(), class.Tests[0], lts.RunOptions{})
			require.Equal(t, class.Path, run.Path, "seed %d", seed)
			runs = append(runs, run)
		}
		for random := rand.New(rand.NewPCG(seed, 2)); all && len(runs) < len(classes)+50; {
			if run, _ := s.Run(t.Context(), randomTest(random, s.system), lts.RunOptions{}); !run.End.CutShort() {
				runs = append(runs, run)
			}
		}
		if require.Len(t, lts.Partition(runs), len(classes), "seed %d", seed); all {
			complete++
		}
	}
	require.Greater(t, complete, 2)
}

func randomTest(random *rand.Rand, system *threads.System) lts.Test {
	test := lts.Test{Inputs: map[string]lts.Value{"a": lts.Value('0' + rune(random.IntN(2)))}, Cycle: []lts.Value{"1", "0", "0"}[random.IntN(3):]}
	for range random.IntN(6) {
		test.Schedule = append(test.Schedule, 1+random.IntN(len(system.Threads)-1))
	}
	return test
}
