package program_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// generateAndCover returns a suite, having checked that it is adequate, passes,
// and has no test to spare.
func generateAndCover(t *testing.T, s *program.Subject, opts coverage.Options) []lts.Test {
	t.Helper()
	g, err := coverage.Generate(t.Context(), s, nil, opts)
	require.NoError(t, err)
	require.Empty(t, g.Left)
	report, err := coverage.Measure(t.Context(), s, g.Tests, coverage.Options{K: opts.K})
	require.NoError(t, err)
	assert.Equal(t, coverage.Adequate, report.Counts(opts.K).Verdict())
	assert.Equal(t, g.Gained, report.Counts(opts.K).Covered)
	for _, run := range report.Runs {
		outcome, why := coverage.Judge(run)
		assert.True(t, outcome == coverage.Pass || outcome == coverage.None && run.End == lts.Truncated, "%s: %s %s", run.Test.Name, outcome, why)
	}
	m, err := coverage.Minimize(t.Context(), s, g.Tests, opts)
	require.NoError(t, err)
	assert.Len(t, m.Kept, len(g.Tests))
	return g.Tests
}

func TestGeneratedSuitesCoverTheExamples(t *testing.T) {
	files, err := filepath.Glob("../../examples/*.while")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, alphabet := range []lts.Alphabet{lts.AllLabels, lts.Decisions} {
			s, err := program.New(randprog.Lower(string(source)), program.Options{Alphabet: alphabet, Solver: program.None})
			require.NoError(t, err)
			for k := 1; k <= 5; k++ {
				t.Run(fmt.Sprint(filepath.Base(file), "/", alphabet, "/", k), func(t *testing.T) {
					generateAndCover(t, s, coverage.Options{K: k})
				})
			}
		}
	}
}

func TestGeneratedTestsExpectWhatTheyDid(t *testing.T) {
	t.Run("a fault, taken last", func(t *testing.T) {
		s := subjectFor(t, "while (true) { read c in 0..2; if (c == 2) print 7; assert c > 0 }", lts.AllLabels)
		tests := generateAndCover(t, s, coverage.Options{K: 1})
		require.Len(t, tests, 1)
		assert.Equal(t, lts.Value("0"), tests[0].Stream[len(tests[0].Stream)-1])
		assert.Equal(t, &lts.Expect{Output: []lts.Value{"7"}, End: lts.Faulted}, tests[0].Expect)
	})
	t.Run("too much output to list", func(t *testing.T) {
		s := subjectFor(t, "i := 0; while (i < 20000) { print i; i := i + 1 }", lts.AllLabels)
		tests := generateAndCover(t, s, coverage.Options{K: 1})
		require.Len(t, tests, 1)
		assert.Equal(t, &lts.Expect{End: lts.Terminated}, tests[0].Expect)
	})
	t.Run("more steps than the default", func(t *testing.T) {
		s := subjectFor(t, "i := 0; while (i < 5100000) i := i + 1; print i", lts.AllLabels)
		tests := generateAndCover(t, s, coverage.Options{K: 1, Steps: 20_000_000})
		require.Len(t, tests, 1)
		assert.Greater(t, tests[0].Steps, int64(lts.DefaultSteps))
	})
}
