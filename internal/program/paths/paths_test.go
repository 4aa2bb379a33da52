package paths

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// list explores a program by itself: with no prover of divergence, and no help from the engines.
func list(t *testing.T, source string, limit int) (*Lister, []string) {
	p := randprog.Lower(source).Project(lts.Decisions)
	machine := vm.Compile(p)
	opts, err := coverage.Options{K: 1}.Resolve()
	require.NoError(t, err)
	l := New(p, func(ctx context.Context, test lts.Test, opts lts.RunOptions, _ bool) lts.Run {
		run, _ := machine.Run(ctx, test, opts, nil)
		return run
	}, limit, opts)
	l.Explore(t.Context(), 2)
	var tests []string
	for _, run := range l.found.runs[:min(l.Count(), limit)] {
		tests = append(tests, run.Test.String())
	}
	return l, tests
}

func TestListsTheShortestPaths(t *testing.T) {
	for _, c := range []struct {
		name, source string
		tests        []string
		complete     bool
	}{
		{"a small input space is enumerated", "input x in -1..1; if (x * x == 1) skip", []string{"x=-1", "x=0"}, true},
		{"conditions are solved", "input x; if (3 * x == 3000) skip", []string{"x=1000", "x=0"}, true},
		{"the limit keeps the shortest", "input x; while (x > 0) x := x - 1", []string{"x=0", "x=1", "x=2"}, false},
		{"a read that comes again closes a cycle", "while (true) { read v; print v }", []string{"(0)*"}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, tests := list(t, c.source, 3)
			require.Equal(t, c.tests, tests)
			require.Equal(t, c.complete, l.Complete())
		})
	}
}

func TestKnownFlagsOnlyRunsThatLeaveTheList(t *testing.T) {
	const a, b, c lts.Label = 1, 2, 3
	k, whole := newKnown([]lts.Run{
		{End: lts.Terminated, Path: lts.NewPath([]lts.Label{a, b}, nil)},
		{End: lts.Diverges, Path: lts.NewPath([]lts.Label{a}, []lts.Label{c})},
	})
	require.True(t, whole)
	after := func(labels ...lts.Label) (at compose.State) {
		for _, label := range labels {
			at = k.Next(at, label)
		}
		return at
	}
	require.False(t, k.FlagsEnd(after(a, b), lts.Terminated))
	require.True(t, k.FlagsEnd(after(a), lts.Terminated))
	require.Equal(t, after(a, c), after(a, c, c, c), "a lasso folds back")
	require.Equal(t, compose.Flagged, after(a, c, b))
}

func TestApparentLasso(t *testing.T) {
	lasso, repeats := apparentLasso([]lts.Label{9, 1, 2, 1, 2, 1, 2, 1, 2})
	require.True(t, repeats)
	require.Equal(t, lts.NewPath([]lts.Label{9}, []lts.Label{1, 2}), lasso)
	_, repeats = apparentLasso([]lts.Label{1, 1, 1, 1, 1, 2, 3, 4})
	require.False(t, repeats)
}
