package vm_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

func run(ctx context.Context, source string, test lts.Test, opts lts.RunOptions, prove vm.Prover) (lts.Run, string) {
	p := randprog.Lower(source)
	r, _ := vm.Compile(p).Run(ctx, test, opts, prove)
	return r, r.Path.Format(p.Graph)
}

func TestARepeatIsFoundExactlyWithinTheBound(t *testing.T) {
	const source, repeat = `[n := -70001]a; while ([true]b) [n := (n + 1) % 100003]c`, 1 + 2*(70001+100003)
	r, path := run(t.Context(), source, lts.Test{Steps: repeat}, lts.RunOptions{K: 3}, nil)
	require.Equal(t, lts.Diverges, r.End)
	require.EqualValues(t, repeat, r.Steps)
	require.Equal(t, "a (b.T c)^ω", path)

	r, _ = run(t.Context(), source, lts.Test{Steps: repeat - 1}, lts.RunOptions{K: 3}, nil)
	require.Equal(t, lts.Truncated, r.End)
	require.True(t, r.Path.Cut)
	require.Len(t, r.Path.Prefix, lts.MaxKept)
}

func TestAProvedTurnDiverges(t *testing.T) {
	const source = `[n := 0]a; while ([true]b) { [read e]r; [n := n + e]c; [print n]p }`
	test := lts.Test{Cycle: []lts.Value{"1", "2"}, Expect: &lts.Expect{Output: make([]lts.Value, 500)}}
	answer := func(yes bool) vm.Prover {
		return func(_ context.Context, from *ir.State, turn []ir.Move) (string, bool) {
			require.Len(t, turn, 8, "both events of the cycle")
			require.Equal(t, from.At, turn[0].At)
			var sum arith.Int
			for _, move := range turn {
				sum = sum.Add(move.Event)
			}
			require.Equal(t, arith.Of(3), sum)
			return "it only grows", yes
		}
	}
	r, path := run(t.Context(), source, test, lts.RunOptions{K: 3}, answer(true))
	require.Equal(t, "a (b.T r c p)^ω", path)
	require.Equal(t, "it only grows", r.Reason)
	require.True(t, r.MoreOutput)
	require.Equal(t, lts.Value("750"), r.Output[499])

	r, _ = run(t.Context(), source, test, lts.RunOptions{Steps: 5000}, answer(false))
	require.Equal(t, lts.Truncated, r.End)
}

func TestLimits(t *testing.T) {
	r, _ := run(t.Context(), `x := 3; while (true) x := x * x`, lts.Test{}, lts.RunOptions{}, nil)
	require.Equal(t, "an integer passed the limit of 2^20 bits", r.Reason)

	r, _ = run(t.Context(), `read e in 0..3`, lts.Test{Stream: []lts.Value{"7"}}, lts.RunOptions{}, nil)
	require.True(t, r.Rejected)
	require.Equal(t, "7 is out of range for the read of e, which takes 0..3", r.Reason)

	for _, growth := range []string{"+ 1", "* 2"} {
		ctx, cancel := context.WithCancel(t.Context())
		opts := lts.RunOptions{Steps: 1e15, Progress: func(int64) { cancel() }}
		r, _ = run(ctx, `x := 1; while (true) x := x `+growth, lts.Test{}, opts, nil)
		require.Equal(t, "interrupted", r.Reason)
	}
}

func TestWholePathsTellLongRunsApart(t *testing.T) {
	var runs []lts.Run
	for _, x := range []lts.Value{"1", "2", "-1"} {
		r, _ := run(t.Context(), `input x; i := 0; while (i < 9000) i := i + 1; if (x > 0) skip else skip`,
			lts.Test{Inputs: map[string]lts.Value{"x": x}}, lts.RunOptions{WholePath: true}, nil)
		runs = append(runs, r)
	}
	classes := lts.Partition(runs)
	require.Len(t, classes, 2)
	require.Len(t, classes[0].Tests, 2)
}

func TestALongPrefixIsCutAsTraceCutsIt(t *testing.T) {
	for _, source := range []string{
		`n := 0; while (true) if (n < 9000) n := n + 1`, // its labels change where its state stops changing
		`n := 0; while (true) n := n + (n < 9000)`,      // its labels never change
	} {
		quick, quickPath := run(t.Context(), source, lts.Test{}, lts.RunOptions{K: 2}, nil)
		whole, wholePath := run(t.Context(), source, lts.Test{}, lts.RunOptions{K: 2, WholePath: true}, nil)
		require.Equal(t, lts.Diverges, quick.End)
		require.Equal(t, whole.Steps, quick.Steps)
		require.Equal(t, wholePath, quickPath)
	}
}
