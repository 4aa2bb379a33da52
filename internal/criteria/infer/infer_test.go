package infer

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

func parse(t *testing.T, source string) *sos.Program {
	t.Helper()
	if source == "" {
		return nil
	}
	p, err := sos.Parse("test.while", []byte(source))
	require.NoError(t, err)
	return p
}

// judged takes the tests with semicolons between them.
func judged(t *testing.T, source, spec, lines string, opts Options) *Report {
	t.Helper()
	var tests []lts.Test
	for line := range strings.SplitSeq(lines, ";") {
		test, err := suite.ParseTest(line, suite.Integers)
		require.NoError(t, err)
		tests = append(tests, test)
	}
	opts.Solver, opts.effort = program.None, 1<<20
	r, err := Judge(t.Context(), parse(t, source), parse(t, spec), tests, opts)
	require.NoError(t, err)
	return r
}

func spelled(tests []lts.Test) string {
	var lines []string
	for _, test := range tests {
		lines = append(lines, test.String())
	}
	return strings.Join(lines, "; ")
}

func oneLine(r *Report) string { return strings.Join(strings.Fields(r.Inferred.Source), " ") }

const (
	half      = "input n in 0..15; print (n + 1) / 2"
	evensOnly = "input n in 0..15; if (n % 2 == 0) print n / 2"
	evens     = "n=0; n=2; n=4; n=6"
	upToSix   = evens + "; n=1; n=3; n=5"
	odds      = "n=1; n=3; n=5; n=7; n=9"
)

// The paper compares on as many random tests as the suite has, and proves nothing.
func TestWeyukersFourExamples(t *testing.T) {
	for _, opts := range []Options{{}, {Random: 1, Seed: 1}} {
		first := judged(t, evensOnly, half, upToSix, opts)
		assert.Equal(t, TestsExposeFault, first.Outcome)
		assert.Nil(t, first.Inferred)
		assert.Equal(t, "n=1; n=3; n=5", spelled(first.Counterexamples()))

		second := judged(t, evensOnly, half, evens, opts)
		assert.Equal(t, FurtherTestsExposeFault, second.Outcome)
		assert.Equal(t, "input n in 0..15; print n / 2;", oneLine(second))

		third := judged(t, half, half, evens, opts)
		assert.Equal(t, Inadequate, third.Outcome)
		assert.Equal(t, coverage.Inadequate, third.Verdict())
		assert.Equal(t, oneLine(second), oneLine(third))

		fourth := judged(t, half, half, upToSix, opts)
		assert.Equal(t, InferenceAdequate, fourth.Outcome)
		assert.Equal(t, coverage.Adequate, fourth.Verdict())
		assert.Equal(t, "input n in 0..15; print (n + 1) / 2;", oneLine(fourth))
		if opts.Random == 0 {
			assert.Equal(t, odds, spelled(third.Additions))
			assert.Equal(t, Equivalent, fourth.WithProgram.Result)
		} else {
			assert.Equal(t, Comparison{Result: Agrees, RandomTests: 7, Reason: "no proof was asked for"}, *fourth.WithProgram)
		}
	}
}

// The count has no bound and steers a decision, so no run on a cycle is proved to repeat.
func TestATruncatedCycleIsLearntFromAsFarAsItRan(t *testing.T) {
	const counting = "n := 0; while (true) { read e in 0..1; n := n + 1; if (n %% 3000 == 0) %s; print e }"
	quiet := judged(t, fmt.Sprintf(counting, "skip"), "", "(0 1)*", Options{Steps: 40_000})
	assert.Equal(t, ProgramAdequate, quiet.Outcome, quiet.Obstacle)

	loud := judged(t, fmt.Sprintf(counting, "print 9"), "", "(0 1)*", Options{Steps: 40_000})
	assert.Equal(t, Undecided, loud.Outcome)
	assert.Contains(t, loud.Obstacle, "instead of 9 as output 3,000")
}

func TestOutcomes(t *testing.T) {
	const guarded = "input n in 0..15; assert n != 9; print n"
	for name, c := range map[string]struct {
		program, spec, tests string
		outcome              Outcome
		verdict              coverage.Verdict
		counterexamples      string
	}{
		"no specification":           {half, "", upToSix, ProgramAdequate, coverage.Adequate, ""},
		"the program alone":          {"input n in 0..15; print n / 2", half, evens, ProgramAdequate, coverage.Inadequate, odds},
		"the specification alone":    {"input n in 0..15; print (n + 1) / 2 + (n == 11)", half, upToSix, SpecificationAdequate, coverage.Inadequate, "n=11"},
		"beyond the specification":   {"input n in -1..15; if (n < 0) print 9 else print (n + 1) / 2", half, upToSix, SpecificationAdequate, coverage.Inadequate, "n=-1"},
		"a test beyond it":           {"input n in -1..15; print (n + 1) / 2", half, upToSix + "; n=-1", InferenceAdequate, coverage.Adequate, ""},
		"short of the specification": {"input n in 0..14; print (n + 1) / 2", half, upToSix, FurtherTestsExposeFault, coverage.Inadequate, "n=15"},
		"a test that faults":         {guarded, "", "n=9", TestsExposeFault, coverage.Inadequate, "n=9"},
		"a further test that faults": {guarded, "", evens, FurtherTestsExposeFault, coverage.Inadequate, "n=9"},
		"a specified fault":          {guarded, guarded, evens + "; n=9; n=8; n=10", InferenceAdequate, coverage.Adequate, ""},
		"a needle":                   {"input n; if (3 * n == 370371) print 0 else print n", "", evens, Inadequate, coverage.Inadequate, "n=123457"},
		"inputs in another order":    {"input a in 0..9, b in 0..9; print a - b", "input b in 0..9, a in 0..9; print a - b", "a=7 b=2; a=1 b=9; a=3 b=3", InferenceAdequate, coverage.Adequate, ""},
		"reads of several ranges":    {"while (true) { read a in 0..1; print a; read b in 5..6; print b }", "", "0 5 1 6", ProgramAdequate, coverage.Adequate, ""},
		"names that are taken":       {"input state in 0..0, event in 0..0; read a in 0..1; print a", "", "state=0 event=0 0; state=0 event=0 1", ProgramAdequate, coverage.Adequate, ""},
		"a long cycle":               {"n := 0; while (true) { read a in 0..0; n := (n + 1) % 50; print n == 0 }", "", "(0)*", ProgramAdequate, coverage.Adequate, ""},
		"endless output":             {"input n in 0..1; i := 0; while (true) { print n * (i % 3); i := i + 1 }", "", "n=0; n=1", ProgramAdequate, coverage.Adequate, ""},
		"endless silence":            {"read a in 0..1; print 4; while (a > 0) a := a + 1", "", "0; 1", ProgramAdequate, coverage.Adequate, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := judged(t, c.program, c.spec, c.tests, Options{})
			assert.Equal(t, c.outcome, r.Outcome, r.Obstacle)
			assert.Equal(t, c.verdict, r.Verdict())
			assert.Equal(t, c.counterexamples, spelled(r.Counterexamples()))
		})
	}
}

func TestWhatCannotBeInferredIsUndecided(t *testing.T) {
	for why, c := range map[string]struct {
		program, tests string
		opts           Options
	}{
		"ran out of time":        {half, upToSix, Options{Timeout: time.Nanosecond}},
		"ran out of memory":      {half, upToSix, Options{Memory: 2000}},
		"its bound of 3 steps":   {"input n; while (n > 0) n := n - 1", "n=9", Options{Steps: 3}},
		"no loop is inferred":    {"input n; while (true) { print n; n := n + 1 }", "n=0", Options{}},
		"goes on as the test '(": {"n := 0; while (true) { read a; n := n + 1; print n }", "(0)*", Options{}},
	} {
		r := judged(t, c.program, "", c.tests, c.opts)
		assert.Equal(t, Undecided, r.Outcome, why)
		assert.Equal(t, coverage.Undecided, r.Verdict(), why)
		assert.Nil(t, r.Inferred, why)
		assert.Contains(t, r.Obstacle, why)
		assert.Equal(t, c.opts.Timeout > 0, r.TimedOut, why)
	}
}

func TestRandomTestsThatNeverEndShowNothing(t *testing.T) {
	r := judged(t, "input n in 0..1000000000; while (n > 0) n := n - 1; print 1", "", "n=0; n=1; n=2; n=3; n=4; n=5; n=6", Options{Random: 1, Steps: 100})
	assert.Equal(t, Unknown, r.WithProgram.Result)
	assert.Equal(t, Undecided, r.Outcome)
}

func TestAnInterruptionDecidesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, err := Judge(ctx, parse(t, half), parse(t, half), []lts.Test{{Inputs: map[string]lts.Value{"n": "1"}}}, Options{})
	require.NoError(t, err)
	assert.True(t, r.Interrupted)
	assert.Equal(t, Undecided, r.Outcome)
}

func TestRoundsFindAnAdequateSuite(t *testing.T) {
	const lock = "open := 0; while (true) { read key in 0..2; if (key == open % 3) open := open + 1 else open := 0; if (open == 4) { print 1; open := 0 } }"
	r := judged(t, lock, lock, "1", Options{Rounds: 30})
	assert.Equal(t, Inadequate, r.Outcome)
	require.Equal(t, InferenceAdequate, r.Last.Outcome)

	again := judged(t, lock, lock, "1;"+spelled(r.Additions), Options{})
	assert.Equal(t, InferenceAdequate, again.Outcome)
	assert.Equal(t, 4, again.Inferred.States)
	for _, test := range r.Additions {
		run, _, err := parse(t, lock).Run(t.Context(), test, lts.RunOptions{})
		require.NoError(t, err)
		outcome, why := coverage.Judge(run)
		assert.Equal(t, coverage.Pass, outcome, why)
	}
}

func TestOnlyInputsAndOutputsCount(t *testing.T) {
	const tests = "0 1 1 0; 1 0; 0 0 1"
	var sources []string
	for _, hidden := range []int{5, 50} {
		program := fmt.Sprintf("n := 0; while (true) { read e in 0..1; n := n + e; print n %% 2 + n / %d }", hidden)
		sources = append(sources, judged(t, program, "", tests, Options{}).Inferred.Source)
	}
	assert.Equal(t, sources[0], sources[1])
}
