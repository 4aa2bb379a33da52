package program_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

func subjectFor(t *testing.T, source string, alphabet lts.Alphabet) *program.Subject {
	t.Helper()
	subject, err := program.New(randprog.Lower(source), program.Options{Alphabet: alphabet, Solver: program.None})
	require.NoError(t, err)
	return subject
}

func TestTheEnginesTogetherDecideAFiniteProgramExactly(t *testing.T) {
	decided := 0
	for seed := range uint64(300) {
		source, alphabet, k := randprog.Source(seed), lts.Alphabet(seed/4%2), int(1+seed%4)
		want, finite := oracle.Words(randprog.Lower(source).Project(alphabet), k, 3000)
		if !finite {
			continue
		}
		decided++
		subject := subjectFor(t, source, alphabet)
		report, err := coverage.Measure(t.Context(), subject, nil, coverage.Options{K: k})
		require.NoError(t, err)
		require.Empty(t, report.Contradictions, source)
		for e := range report.Words(k) {
			if !want.Has(e.Word) {
				require.Equal(t, coverage.Infeasible, e.Status, "%s in\n%s", report.Graph.Format(e.Word), source)
				continue
			}
			require.Equal(t, coverage.Missing, e.Status, "%s in\n%s", report.Graph.Format(e.Word), source)
			_, words := subject.Run(t.Context(), *e.Witness, lts.RunOptions{K: k})
			require.True(t, words.Has(e.Word), "the witness %s in\n%s", e.Witness, source)
		}
	}
	require.Greater(t, decided, 150)
}

func TestARunWithACounterDiverges(t *testing.T) {
	subject := subjectFor(t, "[n := 0]zero; while [n >= 0]up { if [n % 2]odd print n; n := n + 1 }", lts.Decisions)
	run, _ := subject.Run(t.Context(), lts.Test{}, lts.RunOptions{})
	require.Equal(t, lts.Diverges, run.End)
	require.Equal(t, "(up.T odd.F up.T odd.T)^ω", run.Path.Format(subject.Graph()))
}

func TestARunThatOnlyLooksEndlessDoesNot(t *testing.T) {
	subject := subjectFor(t, "n := 0; while (n != 1000000000000) n := n + 1", lts.AllLabels)
	run, _ := subject.Run(t.Context(), lts.Test{}, lts.RunOptions{Steps: 100_000})
	require.Equal(t, lts.Truncated, run.End)
}

func TestStates(t *testing.T) {
	subject := subjectFor(t, "on := 0; n := 0; while (true) { read e in 0..1; n := n + 1; if (e != on) on := e }", lts.Decisions)
	all, complete := subject.States(t.Context(), nil, 100)
	require.True(t, complete, "the counter steers nothing")
	require.Equal(t, 1+2+2+4, all.NumNodes(), "Exit, and the states at the loop, the read and the if")

	followed, complete := subject.States(t.Context(), []lts.Test{{Cycle: []lts.Value{"0"}}}, 100)
	require.True(t, complete)
	require.Equal(t, 1+3, followed.NumNodes())

	few, complete := subject.States(t.Context(), nil, 5)
	require.False(t, complete)
	require.Equal(t, 5, few.NumNodes())
}

func TestAskingForASolverThatIsAbsent(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := program.New(randprog.Lower(""), program.Options{Solver: program.Z3})
	require.ErrorContains(t, err, "install it")
	_, err = program.New(randprog.Lower(""), program.Options{Solver: program.Auto})
	require.NoError(t, err)
}
