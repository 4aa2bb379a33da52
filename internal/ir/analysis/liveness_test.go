package analysis_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

func TestACounterThatIsOnlyPrintedIsNotLive(t *testing.T) {
	p := randprog.Lower("n := 0; on := 0; while (true) { n := n + 1; if (on) print n; on := !on }")
	live := analysis.Live(p)
	const loop, n, on = 3, 0, 1
	require.False(t, live.Has(loop, n))
	require.True(t, live.Has(loop, on))
	require.False(t, live.Has(p.Entry, on), "it is assigned before it is used")
}

func TestScramblingWhatIsNotLiveChangesNoLabel(t *testing.T) {
	scrambled := 0
	for seed := range uint64(500) {
		p, random := randprog.Lower(randprog.Source(seed)), rand.New(rand.NewPCG(seed, 1))
		live := analysis.Live(p)
		plain := p.Start([]arith.Int{p.Inputs[0].Range.Hi, p.Inputs[1].Range.Lo})
		other := plain.Clone()
		for step := 0; step < 40 && plain.At != lts.Exit; step++ {
			for v := range ir.VarID(len(p.Vars)) {
				if !live.Has(other.At, v) {
					other.Set(v, arith.Of(random.Int64N(9)))
					scrambled++
				}
			}
			event := p.Nodes[plain.At].Range.Wrap(arith.Of(random.Int64N(9)))
			want := p.Step(plain, event)
			require.Equal(t, want.Label, p.Step(other, event).Label, "seed %d", seed)
			if want.Failure.Cause != ir.OK {
				break
			}
		}
	}
	require.Greater(t, scrambled, 10_000)
}
