package chain_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/program/chain"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var roomy = chain.Limits{Steps: lts.DefaultSteps, Memory: coverage.DefaultMemory}

// targets lists the words that a short search finds, and that need no cycle.
func targets(t *testing.T, p *ir.Program, k int) (found []chain.Target) {
	for e := range enginetest.Measure(t, p, explicit.New(p, vm.Compile(p), nil), k, 1).Words(k) {
		if e.Status == coverage.Missing && len(e.Witness.Cycle) == 0 && e.Witness.Steps == 0 {
			found = append(found, chain.Target{Word: e.Word, Witness: e.Witness})
		}
	}
	return found
}

// lacking counts the targets that the tests do not run.
func lacking(t *testing.T, p *ir.Program, k int, wanted []chain.Target, tests []lts.Test) (count int) {
	ran := kwords.NewSet(k)
	for _, test := range tests {
		run, words := vm.Compile(p).Run(t.Context(), test, lts.RunOptions{K: k, Steps: 100_000}, nil)
		require.False(t, run.Rejected, "%s in\n%s", test, p)
		ran.Merge(words, nil)
	}
	for _, target := range wanted {
		if !ran.Has(target.Word) {
			count++
		}
	}
	return count
}

func TestCoversEveryTargetOfRandomPrograms(t *testing.T) {
	total := 0
	for seed := range uint64(120) {
		p, k := randprog.Lower(randprog.Source(seed)).Project(lts.Alphabet(seed/4%2)), int(1+seed%4)
		if seed%3 == 0 {
			p = irtest.Program(seed, false)
		}
		if _, finite := oracle.Words(p, 1, 2000); !finite {
			continue // its numbers may outgrow what is followed
		}
		wanted := targets(t, p, k)
		tests, cutShort := chain.Cover(t.Context(), p, k, wanted, roomy)
		assert.False(t, cutShort)
		assert.Zero(t, lacking(t, p, k, wanted, tests), "seed %d:\n%s", seed, p)
		total += len(wanted)
	}
	assert.Greater(t, total, 500)
}

func TestChainsAShiftRegisterIntoOneTest(t *testing.T) {
	// Its 8-words are the 16 patterns of four bits, in two phases. The shortest
	// test is a de Bruijn sequence of 19 events and one more.
	p := randprog.Lower("while (true) { read c in 0..1; if (c) skip }").Project(lts.Decisions)
	wanted := targets(t, p, 8)
	require.Len(t, wanted, 32)
	tests, _ := chain.Cover(t.Context(), p, 8, wanted, roomy)
	require.Len(t, tests, 1)
	assert.LessOrEqual(t, tests[0].NumEvents(), 26)
	assert.Zero(t, lacking(t, p, 8, wanted, tests))
}

func TestFollowsAWitnessToADeepWord(t *testing.T) {
	p := randprog.Lower("n := 0; while (true) { read c; if (c == 3*n) n := n + 1; if ([n == 200]deep) skip }")
	deep, _ := p.Graph.Lookup("deep.T")
	var witness ir.Test
	for n := range int64(210) {
		witness.Stream = append(witness.Stream, arith.Of(3*n))
	}
	encoded := p.Encode(witness)
	wanted := []chain.Target{{Word: kwords.Word{deep}, Witness: &encoded}}

	tests, _ := chain.Cover(t.Context(), p, 1, wanted, chain.Limits{Steps: 100, Memory: roomy.Memory})
	require.Len(t, tests, 1)
	assert.True(t, slices.Equal(encoded.Stream[:200], tests[0].Stream), "the useless tail is cut")
	assert.Greater(t, tests[0].Steps, int64(1000))

	_, cutShort := chain.Cover(t.Context(), p, 1, wanted, chain.Limits{Steps: 100, Memory: 10_000})
	assert.True(t, cutShort)
}
