package vm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// rules returns a state machine that is one long chain of guarded rules.
func rules(r *rand.Rand) *ir.Program {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	comparison := func() string {
		return fmt.Sprint(pick("a", "b", "e"), pick(" == ", " == ", " == ", " != ", " < ", " <= ", " > ", " >= "), r.IntN(40))
	}
	var source strings.Builder
	source.WriteString("input n in 0..3; a := n; b := 0; while (true) { read e in -1..1;\n")
	for range 40 {
		fmt.Fprintf(&source, "if (%s && %s && (%s %s %s)) { %s := (a * %d + b + e + 1) %% 41 } else\n",
			comparison(), comparison(), comparison(), pick("&&", "||"), pick(comparison(), "!e", "7 < b", "e == -1"), pick("a", "b"), r.IntN(9))
	}
	source.WriteString("a := (a + 7) % 41 }")
	return randprog.Lower(source.String())
}

func TestLongChainsAgreeWithTheOracle(t *testing.T) {
	for seed := range *seeds / 25 {
		r := rand.New(rand.NewPCG(seed, 3))
		p := rules(r)
		require.Equal(t, 1, vm.Compile(p).Chains())
		test := randomTest(r, p)
		for range 300 {
			test.Stream = append(test.Stream, lts.Value(fmt.Sprint(r.IntN(3)-1)))
		}
		opts := lts.RunOptions{K: 1 + r.IntN(4), Steps: 1 + r.Int64N(5000)}
		agree(t, p, test, opts)
		// Only a run that keeps no path looks its ways up.
		want, wantWords := vm.Compile(p).Run(t.Context(), test, opts, nil)
		opts.WordsOnly = true
		got, words := vm.Compile(p).Run(t.Context(), test, opts, nil)
		require.Equal(t, want.Steps, got.Steps)
		require.Equal(t, wantWords, words)
	}
}

func TestShortChainsAgreeWithTheOracle(t *testing.T) {
	vm.SetMinChain(t, 1)
	chains := 0
	for seed := range *seeds / 2 {
		r := rand.New(rand.NewPCG(seed, 4))
		for _, p := range []*ir.Program{randprog.Lower(randprog.Source(seed)), irtest.Program(seed, seed%2 == 0)} {
			chains += vm.Compile(p).Chains()
			agree(t, p, randomTest(r, p), lts.RunOptions{K: r.IntN(5), Steps: 1 + r.Int64N(1<<r.IntN(11))})
		}
	}
	require.Greater(t, chains, 200)
}

func TestAHopIsTheSameWhateverWasRunBefore(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 5))
	m := vm.Compile(rules(r))
	seasoned := m.NewStepper(kwords.NewSet(1))
	seasoned.Start([]arith.Int{{}})
	for range 2000 {
		state, event, steps := seasoned.Save(nil), arith.Of(r.Int64N(3)-1), 1+r.Int64N(60)
		hop := func(s *vm.Stepper) string {
			s.Restore(state, kwords.Empty)
			s.Feed(event)
			return fmt.Sprintf("%d %d %d %x", s.Advance(steps), s.Steps(), s.Work(), s.Save(nil))
		}
		require.Equal(t, hop(m.NewStepper(kwords.NewSet(1))), hop(seasoned))
	}
}
