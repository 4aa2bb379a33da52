package mutate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

const (
	randomSuites = 20
	lastK        = 8
	// tableSteps lets the pump come to its 1,000th start on a cycle of a dozen events.
	tableSteps = 100_000
	proofSteps = 2048
)

// field is an example with its inequivalent mutants.
type field struct {
	example
	lowered *ir.Program
	pairs   []*equiv.Pair
	unknown int
}

func newField(b *testing.B, e example) field {
	f := field{example: e, lowered: (*while.Lowered)(e.program).IR()}
	report, err := mutate.Judge(b.Context(), e.program, nil, mutate.Options{Solver: program.None, Timeout: 2 * time.Minute})
	require.NoError(b, err)
	f.unknown = report.Counts.Unknown
	for _, s := range report.Survivors {
		if s.Status == mutate.Survived {
			tree, err := while.Parse(e.name, s.Source())
			require.NoError(b, err)
			pair, err := equiv.NewPair(f.lowered, while.LowerWith(tree, tree.Inputs))
			require.NoError(b, err)
			f.pairs = append(f.pairs, pair)
		}
	}
	return f
}

func (f field) share(b *testing.B, tests []ir.Test) float64 {
	killed := 0
	for _, pair := range f.pairs {
		// The passes go from cheap to dear. Only the last can prove that a run is silent for ever.
		open := slices.Clone(tests)
		kills := func(compare func(context.Context, ir.Test, int64) equiv.Result, steps int64) (killed bool) {
			open = slices.DeleteFunc(open, func(test ir.Test) bool {
				if killed {
					return true
				}
				verdict := compare(b.Context(), test, steps).Verdict
				killed = verdict == equiv.Differs
				return verdict != equiv.Unknown
			})
			return killed
		}
		if kills(pair.Try, equiv.QuickSteps) || kills(pair.Try, tableSteps) || kills(pair.Run, proofSteps) {
			killed++
		}
	}
	return 100 * float64(killed) / float64(len(f.pairs))
}

// generated returns what `sempath generate` does. Each edge of a While program
// has a label of its own, so k=1 is All-edges.
func (f field) generated(b *testing.B, k int) (tests []ir.Test) {
	subject, err := program.New(f.lowered, program.Options{Solver: program.None})
	require.NoError(b, err)
	g, err := coverage.Generate(b.Context(), subject, nil, coverage.Options{K: k, Timeout: 2 * time.Minute})
	require.NoError(b, err)
	require.Empty(b, g.Left)
	for _, test := range g.Tests {
		decoded, err := f.lowered.Decode(test)
		require.NoError(b, err)
		tests = append(tests, decoded)
	}
	return tests
}

// random returns a suite of the same shape: as many tests, and for each a
// stream and a cycle as long. Each value is uniform in the range of the input
// or read that takes it. A test that ends early leaves its other events to a further test.
func (f field) random(r *rand.Rand, shape []ir.Test) (tests []ir.Test) {
	draw := func(values arith.Range) arith.Int {
		size, _ := values.Size().Int64()
		return values.Lo.Add(arith.Of(r.Int64N(size)))
	}
	for _, model := range shape {
		for left, first := len(model.Stream)+len(model.Cycle), true; first || left > 0; first = false {
			var test ir.Test
			for _, input := range f.lowered.Inputs {
				test.Inputs = append(test.Inputs, draw(input.Range))
			}
			state := f.lowered.Start(test.Inputs)
			for steps := 0; left > 0 && state.At != lts.Exit && steps < tableSteps; steps++ {
				var event arith.Int
				if n := &f.lowered.Nodes[state.At]; n.Action == ir.Read {
					event = draw(n.Range)
					test.Stream, left = append(test.Stream, event), left-1
				}
				if f.lowered.Step(state, event).Failure.Cause != ir.OK {
					break
				}
			}
			if cut := len(test.Stream) - len(model.Cycle); left == 0 && cut >= 0 {
				test.Stream, test.Cycle = test.Stream[:cut], test.Stream[cut:]
			}
			tests = append(tests, test)
		}
	}
	return tests
}

// BenchmarkTable prints the table of docs/mutation.md.
func BenchmarkTable(b *testing.B) {
	var table strings.Builder
	for b.Loop() {
		table.Reset()
		var fields []field
		head, unknown := "| Suite |", 0
		for _, e := range examples(b) {
			f := newField(b, e)
			fields, unknown = append(fields, f), unknown+f.unknown
			head += fmt.Sprintf(" %s (%d) |", f.name, len(f.pairs))
		}
		fmt.Fprintf(&table, "%s Mean |\n|%s\n", head, strings.Repeat(" --- |", len(fields)+2))
		for k := 1; k <= lastK; k++ {
			row := fmt.Sprintf("| k=%d |", k)
			if k == 1 {
				row = "| All-edges |"
			}
			var generatedSum, randomSum float64
			for _, f := range fields {
				tests, random, events := f.generated(b, k), 0.0, 0
				for seed := range uint64(randomSuites) {
					random += f.share(b, f.random(rand.New(rand.NewPCG(seed, uint64(k))), tests)) / randomSuites
				}
				for _, test := range tests {
					events += len(test.Stream) + len(test.Cycle)
				}
				generated := f.share(b, tests)
				row += fmt.Sprintf(" %.0f / %.0f (%d) |", generated, random, events)
				generatedSum, randomSum = generatedSum+generated, randomSum+random
			}
			fmt.Fprintf(&table, "%s %.1f / %.1f |\n", row, generatedSum/float64(len(fields)), randomSum/float64(len(fields)))
		}
		b.ReportMetric(float64(unknown), "unknown")
	}
	fmt.Print(table.String())
}
