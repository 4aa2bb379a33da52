package program

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

var pathSeeds = flag.Uint64("path-seeds", 40, "how many random programs to list the paths of")

// stuck stops only if x is not 1.
const stuck = `[on := 1]a; while ([on]b) { [on := 0]c; if ([x == 1]d) [on := on + 1]e; else [skip]f }`

func subjectOf(source string, alphabet lts.Alphabet) *Subject {
	return newSubject(randprog.Lower(source).Project(alphabet), "")
}

func spellPath(s *Subject, path lts.Path, end lts.End) string {
	return strings.TrimSpace(path.Format(s.Graph()) + " " + string(end))
}

// listPaths also checks that the paths are in order, and that each test takes its own.
func listPaths(t *testing.T, s *Subject, limit int, opts coverage.Options) (spelled []string, longest int, complete bool) {
	t.Helper()
	classes, complete := s.paths(t.Context(), limit, opts, 2)
	require.LessOrEqual(t, len(classes), limit)
	for _, c := range classes {
		run, _ := s.Run(t.Context(), c.Tests[0], lts.RunOptions{Steps: opts.Steps})
		require.Equal(t, spellPath(s, c.Path, c.End), spellPath(s, run.Path, run.End), "%s in\n%s", c.Tests[0], s.program)
		require.GreaterOrEqual(t, c.Path.Len(), longest)
		spelled, longest = append(spelled, spellPath(s, c.Path, c.End)), c.Path.Len()
	}
	return spelled, longest, complete
}

func TestPaths(t *testing.T) {
	for name, c := range map[string]struct {
		source   string
		alphabet lts.Alphabet
		limit    int
		want     []string
		complete bool
	}{
		"no step": {source: "input x", limit: 9, want: []string{"terminated"}, complete: true},
		"ranged": {
			source: "input x in 0..1;" + stuck, limit: 2, complete: true,
			want: []string{"a (b.T c d.T e)^ω diverges", "a b.T c d.F f b.F terminated"},
		},
		"unbounded": {
			source: stuck, alphabet: lts.Decisions, limit: 2, complete: true,
			want: []string{"(b.T d.T)^ω diverges", "b.T d.F b.F terminated"},
		},
		"one too many": {source: stuck, limit: 1, want: []string{"a (b.T c d.T e)^ω diverges"}},
		"countdown": {
			source: "while ([x > 0]w) [x := x - 1]s", limit: 3,
			want: []string{"w.F terminated", "w.T s w.F terminated", "w.T s w.T s w.F terminated"},
		},
		"a lasso far from 0": {
			source: "while ([x != -5000]w) [x := x - 1]s", limit: 2,
			want: []string{"w.F terminated", "(w.T s)^ω diverges"},
		},
		"a loop that never parts": {
			source: "while ([x > 0]w) [x := x + 1]s", limit: 9, complete: true,
			want: []string{"w.F terminated", "(w.T s)^ω diverges"},
		},
		"a narrow fault": {
			source: "[print 1 / (3 * x - 3000009)]p", limit: 9, complete: true,
			want: []string{"p terminated", "p.fault faulted"},
		},
		"reactive with one path": {
			source: "while ([true]w) { [read v]r; [print v]p }", limit: 9, complete: true,
			want: []string{"(w.T r p)^ω diverges"},
		},
		"reactive": {
			source: "while ([true]w) { read v; if ([v == 77]i) skip }", alphabet: lts.Decisions, limit: 6,
			want: []string{
				"(w.T i.T)^ω diverges", "(w.T i.F)^ω diverges", "(w.T i.T w.T i.F)^ω diverges", "(w.T i.F w.T i.T)^ω diverges",
				"w.T i.T (w.T i.F)^ω diverges", "w.T i.F (w.T i.T)^ω diverges",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, complete := listPaths(t, subjectOf(c.source, c.alphabet), c.limit, coverage.Options{})
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.complete, complete)
		})
	}
}

func TestPathsThatDifferOnlyBeyondWhatIsKept(t *testing.T) {
	s := subjectOf("i := 0; while (i < 20000) i := i + 1; if (x == i) skip; else skip", lts.AllLabels)
	classes, complete := s.Paths(t.Context(), 9, coverage.Options{})
	require.Len(t, classes, 2)
	assert.True(t, classes[0].Path.Cut && classes[1].Path.Cut && complete)
}

func TestARunThatIsNotProvedToDivergeIsTruncated(t *testing.T) {
	s := subjectOf("input n in 0..1; i := 0; while (i < 1000000) i := i + 1; if (n) skip", lts.AllLabels)
	classes, complete := s.Paths(t.Context(), 9, coverage.Options{Steps: 5000})
	require.Len(t, classes, 1)
	assert.Equal(t, lts.Truncated, classes[0].End)
	assert.False(t, complete, "the two tests part after the bound")
}

func TestTheShortestOfAstronomicallyManyPaths(t *testing.T) {
	var source strings.Builder
	for i := range 40 {
		fmt.Fprintf(&source, "if (x%d == 0) skip;\n", i)
	}
	got, longest, complete := listPaths(t, subjectOf(source.String(), lts.AllLabels), 41, coverage.Options{})
	assert.Len(t, got, 41)
	assert.Equal(t, 41, longest)
	assert.False(t, complete)
}

func TestLimitsNeverMakePathsComplete(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, source := range []string{stuck, "input x in 0..1;" + stuck} {
		_, complete := subjectOf(source, lts.AllLabels).Paths(ended, 9, coverage.Options{})
		assert.False(t, complete)
	}
	_, complete := subjectOf(stuck, lts.AllLabels).Paths(t.Context(), 9, coverage.Options{Memory: 1})
	assert.False(t, complete)
}

// plainPaths runs every test that has up to three events, and says if those are all.
func plainPaths(t *testing.T, s *Subject, steps int64) (lengths map[string]int, all bool) {
	lengths, all = map[string]int{}, true
	try := func(test ir.Test) lts.Run {
		run := s.runForPath(t.Context(), s.program.Encode(test), lts.RunOptions{Steps: steps}, len(test.Cycle) == 0)
		if !run.End.CutShort() {
			lengths[spellPath(s, run.Path, run.End)] = run.Path.Len()
		}
		all = all && (run.Rejected || run.End != lts.Truncated)
		return run
	}
	var extend func(test ir.Test)
	extend = func(test ir.Test) {
		if try(test).End != lts.Waiting {
			return
		}
		for i := range test.Stream {
			try(ir.Test{Inputs: test.Inputs, Stream: test.Stream[:i], Cycle: test.Stream[i:]})
		}
		all = all && len(test.Stream) < 3
		for v := int64(-2); v <= 3 && len(test.Stream) < 3; v++ {
			extend(ir.Test{Inputs: test.Inputs, Stream: append(slices.Clip(test.Stream), arith.Of(v))})
		}
	}
	var choose func(inputs []arith.Int)
	choose = func(inputs []arith.Int) {
		if len(inputs) == len(s.program.Inputs) {
			extend(ir.Test{Inputs: inputs})
			return
		}
		values, few := s.program.Inputs[len(inputs)].Range.Values(20)
		if !few {
			values = []arith.Int{{}}
		}
		for _, value := range values {
			choose(append(slices.Clip(inputs), value))
		}
	}
	choose(nil)
	return lengths, all
}

func TestPathsAgreeWithPlainEnumeration(t *testing.T) {
	const limit = 12
	opts := coverage.Options{Steps: 1024}
	listed, completed, overlooked := 0, 0, 0
	for seed := range *pathSeeds {
		// The third input makes the tests too many to be run one by one.
		source := strings.Replace(randprog.Source(seed), ";", ", unused in 0..1000000;", 1)
		s := subjectOf(source, lts.Alphabet(seed%2))
		got, longest, complete := listPaths(t, s, limit, opts)
		lengths, all := plainPaths(t, s, opts.Steps)
		for path, length := range lengths {
			if !slices.Contains(got, path) && (len(got) < limit || length < longest) {
				require.False(t, complete, "seed %d: %s is left out of\n%s", seed, path, source)
				t.Logf("seed %d: overlooked %s (%d listed, longest %d)", seed, path, len(got), longest)
				overlooked++
			}
		}
		if all && len(lengths) <= limit {
			require.True(t, complete, "seed %d:\n%s", seed, source)
			require.Len(t, got, len(lengths), "seed %d:\n%s", seed, source)
		}
		if listed += len(got); complete {
			completed++
		}
	}
	t.Logf("%d paths listed, %d overlooked, %d lists complete", listed, overlooked, completed)
	assert.LessOrEqual(t, overlooked, listed/100, "a short lasso is overlooked only rarely")
	assert.Greater(t, completed, int(*pathSeeds/2))
}

func TestCompletePathsAllowForUndefinedBehaviour(t *testing.T) {
	opts, unlabelled := coverage.Options{Steps: 1024}, 0
	for seed := range 2 * *pathSeeds {
		s := newSubject(irtest.Program(seed, false), "")
		classes, complete := s.paths(t.Context(), 12, opts, 1)
		if !complete {
			continue
		}
		left, _ := plainPaths(t, s, opts.Steps)
		for _, c := range classes {
			delete(left, spellPath(s, c.Path, c.End))
			if c.Path.Unpadded {
				unlabelled++
			}
		}
		require.Empty(t, left, "seed %d:\n%s", seed, s.program)
	}
	assert.Positive(t, unlabelled)
}
