package infer

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

var programs = flag.Uint64("programs", 30, "how many random programs to judge")

// behaviour is the end and the first outputs of a run, by the machine alone.
// It is "" if the run was truncated.
func behaviour(t *testing.T, p *sos.Program, test lts.Test) string {
	t.Helper()
	const outputs = 200
	subject, err := program.New((*while.Lowered)(p).IR(), program.Options{Solver: program.None})
	require.NoError(t, err)
	test.Expect = &lts.Expect{Output: make([]lts.Value, outputs)} // follows an endless run that far
	run, _ := subject.Run(t.Context(), test, lts.RunOptions{Steps: 20_000})
	if run.End == lts.Truncated {
		return ""
	}
	return fmt.Sprint(run.End, run.Output[:min(len(run.Output), outputs)])
}

func TestEveryClaimHoldsOnRandomPrograms(t *testing.T) {
	verdicts := map[coverage.Verdict]int{}
	for seed := range *programs {
		source := strings.Replace(randprog.Source(seed), "while (true) {", "while (true) { print x + y;", 1) + "print x + a; print y * b;"
		p, lowered := parse(t, source), randprog.Lower(source)
		draw := newSampler(seed+1, lowered, lowered, nil, 1000)
		var tests []lts.Test
		for range 30 {
			if test := lowered.Encode(draw.next()); behaviour(t, p, test) != "" {
				tests = append(tests, test)
			}
		}
		given, further := tests[:len(tests)/4], tests[len(tests)/4:]
		opts := Options{Solver: program.None, Steps: 20_000, Timeout: time.Minute, Random: 50, effort: 50_000}
		// As its own specification the program may fault.
		r, err := Judge(t.Context(), p, p, given, opts)
		require.NoError(t, err)
		require.Empty(t, r.Faults, source)
		if verdicts[r.Verdict()]++; r.Inferred == nil {
			continue
		}
		inferred := parse(t, r.Inferred.Source)
		for _, test := range given {
			require.Equal(t, behaviour(t, p, test), behaviour(t, inferred, test), "seed %d, %s", seed, test)
		}
		for _, test := range r.Counterexamples() {
			require.NotEqual(t, behaviour(t, p, test), behaviour(t, inferred, test), "seed %d, %s", seed, test)
		}
		reordered, err := Judge(t.Context(), p, p, slices.Concat(given[min(1, len(given)):], given), opts)
		require.NoError(t, err)
		require.Equal(t, r.Inferred.Source, reordered.Inferred.Source, "seed %d", seed)

		if r.Verdict() == coverage.Adequate {
			opts.Random, opts.Timeout = 0, 2*time.Second
			exact, err := Judge(t.Context(), p, p, given, opts)
			require.NoError(t, err)
			for _, test := range further {
				if exact.WithProgram != nil && exact.WithProgram.Result == Equivalent {
					require.Equal(t, behaviour(t, p, test), behaviour(t, inferred, test), "seed %d, %s", seed, test)
				}
			}
		}
	}
	t.Log(verdicts)
	assert.Greater(t, verdicts[coverage.Adequate], 5)
	assert.Greater(t, verdicts[coverage.Inadequate], 5)
}
