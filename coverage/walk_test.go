package coverage

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

func TestOpenGoesOnAsAWalkFromTheStartWould(t *testing.T) {
	resumed, contradicted := 0, 0
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 7))
		l, err := NewLedger(newScripted(gate, nil), Options{K: 6})
		require.NoError(t, err)
		for range 12 {
			got := slices.Collect(l.Open())
			var want []kwords.Word
			l.walk(func(id kwords.ID) bool {
				if l.fact(id).open() {
					want = append(want, l.words.Word(id))
				}
				return true
			})
			require.Equal(t, want, got, seed)
			require.Equal(t, len(want) == 0, l.Settled(), seed)
			resumed += min(l.settled.length, 1)
			for _, w := range got[:min(len(got), r.IntN(4))] {
				l.Refute(w, "perhaps wrongly")
			}
			l.Witness(t.Context(), streamOf([]lts.Value{"0", "1", "1", "0", "0"}[r.IntN(3):][:r.IntN(4)]...))
		}
		contradicted += min(len(l.contradicted), 1)
	}
	require.Greater(t, resumed, 100)
	require.Greater(t, contradicted, 10)
}

func TestASeriesGivesEachWordATestThatRunsIt(t *testing.T) {
	s := newScripted(gate, nil)
	s.decide = func(ctx context.Context, l *Ledger) {
		all := kwords.NewSet(3)
		series := l.NewSeries(func(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
			run, words := s.Run(ctx, test, opts)
			all.Merge(words, nil)
			return run, all
		})
		require.Positive(t, series.Witness(ctx, streamOf("0", "0", "0")))
		require.Positive(t, l.Witness(ctx, streamOf("1")))
		require.Positive(t, series.Witness(ctx, streamOf("1", "1")))
		all = kwords.NewSet(3)
		require.Zero(t, series.Witness(ctx, streamOf("0")))
	}
	report, err := Measure(t.Context(), s, nil, Options{K: 3})
	require.NoError(t, err)
	for e := range report.Words(3) {
		if e.Status == Missing {
			_, words := oracle.Run(s.Program, *e.Witness, lts.RunOptions{K: 3})
			require.True(t, words.Has(e.Word), s.Graph().Format(e.Word))
		}
	}
	e, _ := report.Lookup(wordOf(s.Graph(), "open.F"))
	require.Equal(t, streamOf("0"), *e.Witness, "another set is taken whole")
}

func TestWithdrawnProofsLeaveTheirWordsOpen(t *testing.T) {
	l, err := NewLedger(newScripted(gate, nil), Options{K: 2})
	require.NoError(t, err)
	before := slices.Collect(l.Open())
	l.DecideBetween(t.Context(), func(_ context.Context, l *Ledger) {
		for w := range l.Open() {
			l.Refute(w, "in the narrow model")
		}
		require.True(t, l.Settled())
	}, func() Subject { return nil })
	require.False(t, l.Settled())
	require.Equal(t, before, slices.Collect(l.Open()))
}
