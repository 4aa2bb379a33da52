package sos_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

func labelsOf(t *testing.T, p *sos.Program, test lts.Test, most int) (labels []lts.Label) {
	transitions, err := p.Trace(test)
	require.NoError(t, err)
	for transition := range transitions {
		if labels = append(labels, transition.Edge.Label); len(labels) == most {
			break
		}
	}
	return labels
}

func TestTheRulesForThreads(t *testing.T) {
	const three = "par { [skip]a [skip]b } || { [skip]c [skip]d } || { [skip]e }"
	for _, c := range []struct{ source, test, want string }{
		{three, "", "a c e b d"},
		{three, "@3 @2", "e c a d b"},
		{three, "@1 @1 @2 @2 @7", "a b c d e"}, // no entry is taken for a thread that is alone
		{"par { atomic { [skip]a [skip]b } [skip]c } || { [skip]d [skip]e }", "@1 @2", "a b d c e"},
		{"[x := 0]i par { [await x]a } || { [skip]b [x := 1]c [skip]d }", "@2", "i b c d a"},
		{"par { par { [skip]a } || { [skip]b } [skip]c } || { [skip]d [skip]e } [skip]f", "@3 @4 @2 @1", "b d a c e f"},
		{"par { [skip]a } || { } par { [skip]b } || { [skip]c }", "@4", "a c b"},
		{"[x := 0]i par { [await x]a } || { [skip]b }", "", "i b deadlock.fault"},
		{"[par := 1]a [atomic := par]b [await := atomic]c [await await]d", "", "a b c d"},
	} {
		p, err := sos.Parse("p.while", []byte(c.source))
		require.NoError(t, err)
		test, err := suite.ParseTest(c.test, suite.Integers)
		require.NoError(t, err)
		require.Equal(t, c.want, p.Graph().Format(labelsOf(t, p, test, 100)), "%s on %s", c.test, c.source)
	}
}

func TestTheVMRunsThreadsByTheRules(t *testing.T) {
	const bound = 60
	ends := map[lts.End]int{}
	for seed := range uint64(150) {
		p, err := sos.Parse("p.while", []byte(randprog.Parallel(seed)))
		require.NoError(t, err)
		random := rand.New(rand.NewPCG(seed, 3))
		test := lts.Test{Inputs: map[string]lts.Value{"a": "1"}, Stream: []lts.Value{"1", "0", "1"}[random.IntN(3):]}
		for range random.IntN(4) {
			test.Schedule = append(test.Schedule, 1+random.IntN(2))
		}
		for range random.IntN(3) {
			test.ScheduleCycle = append(test.ScheduleCycle, 1+random.IntN(2))
		}
		run, _, err := p.Run(t.Context(), test, lts.RunOptions{Steps: bound})
		require.NoError(t, err)
		want, got := labelsOf(t, p, test, bound), run.Path.Prefix
		if run.Rejected {
			require.Less(t, len(want), bound, "seed %d", seed)
			require.Contains(t, run.Reason, "of the schedule")
			continue
		}
		for run.End == lts.Diverges && len(got) < bound {
			got = append(got, run.Path.Cycle...)
		}
		require.Equal(t, p.Graph().Format(want), p.Graph().Format(got[:min(len(got), bound)]), "seed %d", seed)
		if ends[run.End]++; run.End != lts.Diverges {
			require.EqualValues(t, len(want), run.Steps, "seed %d", seed)
		}
	}
	require.GreaterOrEqual(t, len(ends), 3)
}
