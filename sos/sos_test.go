package sos_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

func parse(t *testing.T, source string) *sos.Program {
	t.Helper()
	p, err := sos.Parse("p.while", []byte(source))
	require.NoError(t, err)
	return p
}

func firstTransitions(t *testing.T, p *sos.Program, test lts.Test, count int) (transitions []lts.Transition) {
	t.Helper()
	trace, err := p.Trace(test)
	require.NoError(t, err)
	for transition := range trace {
		if transitions = append(transitions, transition); len(transitions) == count {
			break
		}
	}
	return transitions
}

// randomTest now and then takes a value at the edge of 64 bits.
func randomTest(random *rand.Rand) lts.Test {
	value := func() lts.Value {
		if random.IntN(10) == 0 {
			return []lts.Value{"9223372036854775807", "-9223372036854775808", "4294967296", "-36893488147419103232"}[random.IntN(4)]
		}
		return lts.Value(strconv.Itoa(random.IntN(7) - 3))
	}
	test := lts.Test{Inputs: map[string]lts.Value{"a": value(), "b": value()}}
	for range random.IntN(6) {
		test.Stream = append(test.Stream, value())
	}
	for range random.IntN(3) {
		test.Cycle = append(test.Cycle, value())
	}
	return test
}

func TestTheMachineDoesWhatTheRulesSay(t *testing.T) {
	const bound = 60
	ends := map[lts.End]int{}
	for seed := range uint64(3000) {
		source := randprog.Unbounded(randprog.Source(seed))
		p, test := parse(t, source), randomTest(rand.New(rand.NewPCG(seed, 1)))
		run, words, err := p.Run(t.Context(), test, lts.RunOptions{K: 3, Steps: bound})
		require.NoError(t, err)
		ends[run.End]++

		horizon := bound
		if run.End == lts.Diverges {
			horizon = 2 * bound
		}
		var labels []lts.Label
		var output []lts.Value
		for _, transition := range firstTransitions(t, p, test, horizon) {
			labels, output = append(labels, transition.Edge.Label), append(output, transition.Output...)
		}
		path := run.Path.Prefix
		for len(run.Path.Cycle) > 0 && len(path) < horizon {
			path = append(path, run.Path.Cycle...)
		}
		if run.End == lts.Diverges {
			path, output = path[:horizon], output[:len(run.Output)]
		}
		require.Equal(t, p.Graph().Format(labels), p.Graph().Format(path), "%s\n%s", test, source)
		require.Equal(t, append([]lts.Value{}, output...), append([]lts.Value{}, run.Output...), "%s\n%s", test, source)
		for i := 3; i <= len(labels); i++ {
			require.True(t, words.Has(labels[i-3:i]))
		}
		faulted := p.Graph().Info(labels[len(labels)-1]).Kind == lts.Fault
		require.Equal(t, faulted, run.End == lts.Faulted)
	}
	for _, end := range []lts.End{lts.Terminated, lts.Faulted, lts.Diverges, lts.Waiting, lts.Truncated} {
		require.Greater(t, ends[end], 50, end)
	}
}

func TestTheIRTracesAsTheRulesDo(t *testing.T) {
	for seed := range uint64(300) {
		p, test := parse(t, randprog.Unbounded(randprog.Source(seed))), randomTest(rand.New(rand.NewPCG(seed, 1)))
		want := firstTransitions(t, p, test, 40)
		subject, err := program.New((*while.Lowered)(p).IR(), program.Options{Solver: program.None})
		require.NoError(t, err)
		got := want[:0:0]
		subject.Trace(test, 40, func(step lts.Transition) bool { got = append(got, step); return true })
		require.Len(t, got, len(want))
		for i := range got {
			got[i].Edge.From, got[i].Edge.To, got[i].Rule = 0, 0, want[i].Rule
		}
		require.Equal(t, want, got)
	}
}

func TestBothStopAtTheSameHugeInteger(t *testing.T) {
	p := parse(t, "x := 2; while (true) x := x * x")
	run, _, err := p.Run(t.Context(), lts.Test{}, lts.RunOptions{})
	require.NoError(t, err)
	require.Equal(t, lts.Truncated, run.End)
	require.Contains(t, run.Reason, "2^20 bits")
	require.Len(t, firstTransitions(t, p, lts.Test{}, 1000), int(run.Steps))
}

func TestATestMustGiveExactlyTheInputs(t *testing.T) {
	p := parse(t, "input x in 0..1; read e")
	for want, test := range map[string]lts.Test{
		"no value for the input x":          {},
		`no input "y"; its inputs are x`:    {Inputs: map[string]lts.Value{"x": "0", "y": "0"}},
		`"coin" is not an integer of at mo`: {Inputs: map[string]lts.Value{"x": "0"}, Stream: []lts.Value{"coin"}},
	} {
		_, _, err := p.Run(t.Context(), test, lts.RunOptions{})
		require.ErrorContains(t, err, want)
		_, err = p.Trace(test)
		require.ErrorContains(t, err, want)
	}
}
