package absint

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// lap returns the moves that bring a run from s to the same node so many times, with each read taking event.
func lap(p *ir.Program, s *ir.State, times int, event arith.Int) (turn []ir.Move) {
	for c := s.Clone(); c.At != lts.Exit && len(turn) < 50; {
		turn = append(turn, ir.Move{At: c.At, Event: p.Nodes[c.At].Range.Wrap(event)})
		if effect := p.Step(c, turn[len(turn)-1].Event); effect.Failure.Cause != ir.OK || effect.Value.Big().BitLen() > 1000 {
			return nil
		}
		if c.At == s.At {
			if times--; times == 0 {
				return turn
			}
		}
	}
	return nil
}

func TestRepeats(t *testing.T) {
	const no = ""
	for _, c := range []struct {
		source string
		laps   int
		reason string
	}{
		{tickets, 1, "ticket >= 1 and ticket == served + 1 at line 2 on every turn, so each goes the same way"},
		{"n := 0; while (true) n := n + 1", 1, "nothing that changes can take the turn from line 1 another way"},
		{"x := 1; while (x > 0) x := 2 * x", 1, "x >= 1 at line 1 on every turn, so each goes the same way"},
		{"x := -1; while (x != 0) x := x - 2", 1, "x <= -1 at line 1 on every turn, so each goes the same way"},
		{"x := 1; while (x != 1000) x := x + 2", 1, "x is odd at line 1 on every turn, so each goes the same way"},
		{"n := 0; while (true) { if (n % 2 == 0) print n; n := n + 1 }", 2, "n is even at line 1 on every turn, so each goes the same way"},
		{"x := 2; while (x != 0) x := -2 * x", 1, "x is 2 modulo 6 at line 1 on every turn, so each goes the same way"},
		{"x := 2; n := 2; while (x != 0) { x := -n * x; n := n + 1 }", 1, "the values of x and n at line 1 stay among those that lead round the same turn"},
		{"x := 0; while (x >= 0) { read d; x := x + d }", 1, "x >= 0 at line 1 on every turn, so each goes the same way"},
		{"n := 0; while (n < 1000000000000) n := n + 1", 1, no},
		{"n := 0; while (true) { if (n < 1000) {} n := n + 1 }", 1, no}, // the same nodes, but another label
		{"x := 1; while (x != 1001) x := x + 2", 1, no},
		{"n := 100; while (true) { n := n - 1; print 1 / n }", 1, no},
		{"n := 0; while (true) { n := n + 1; assert n < 50 }", 1, no},
		{"n := 0; while (true) { if (n % 2 == 0) print n; n := n + 1 }", 1, no},
	} {
		t.Run(c.source, func(t *testing.T) {
			p := randprog.Lower(c.source)
			s := p.Start(nil)
			for p.Nodes[s.At].Action != ir.Branch {
				p.Step(s, arith.Int{})
			}
			turn := lap(p, s, c.laps, arith.Of(3))
			require.NotEmpty(t, turn)
			reason, ok := Repeats(t.Context(), p, s, turn)
			require.Equal(t, c.reason, reason)
			require.Equal(t, c.reason != no, ok)
		})
	}
}

func TestRepeatsAgreesWithLongRuns(t *testing.T) {
	proved := 0
	for seed := range 3 * *seeds {
		r := rand.New(rand.NewPCG(seed, 3))
		for _, p := range programs(seed) {
			randomRun(p, r, func(from *ir.State, event arith.Int) {
				if r.IntN(15) > 0 {
					return
				}
				turn := lap(p, from, 1+r.IntN(2), event)
				if _, ok := Repeats(t.Context(), p, from, turn); !ok {
					return
				}
				proved++
				s := from.Clone()
				var labels []lts.Label
				for i, move := range slices.Repeat(turn, 300) {
					at := s.At
					effect := p.Step(s, move.Event)
					labels = append(labels, effect.Label)
					if at != move.At || effect.Label != labels[i%len(turn)] || effect.Failure.Cause != ir.OK {
						t.Fatalf("seed %d: %v from %v does not repeat in\n%s", seed, turn, from, p)
					}
					if effect.Value.Big().BitLen() > 2000 {
						return
					}
				}
			})
		}
	}
	require.Greater(t, proved, int(*seeds))
}
