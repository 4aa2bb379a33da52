package corpus

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
	"github.com/sempath/sempath/sos/feasible"
)

var update = flag.Bool("update", false, "rewrite testdata/counts.txt")

type criterion struct {
	k        int
	alphabet lts.Alphabet
}

var criteria = []criterion{{3, lts.AllLabels}, {4, lts.Decisions}}

func (c criterion) String() string { return fmt.Sprintf("k=%d,%s", c.k, c.alphabet) }

func programs(t testing.TB) []string {
	files, err := filepath.Glob("../../testdata/corpus/*.while")
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(files), 30)
	return files
}

func nameOf(file string) string { return strings.TrimSuffix(filepath.Base(file), ".while") }

func measure(t testing.TB, file string, c criterion, solver feasible.Solver, timeout time.Duration) coverage.Counts {
	program, err := sos.ParseFile(file)
	require.NoError(t, err)
	subject, err := feasible.New(program, feasible.Options{Alphabet: c.alphabet, Solver: solver})
	require.NoError(t, err)
	report, err := coverage.Measure(t.Context(), subject, nil, coverage.Options{K: c.k, Timeout: timeout})
	require.NoError(t, err)
	require.Empty(t, report.Contradictions, file)
	return report.Counts(c.k)
}

// With no word unknown, the counts are facts about the programs: no change to an engine may move them.
func TestEveryWordIsDecidedWithNoSolver(t *testing.T) {
	const golden = "testdata/counts.txt"
	var got strings.Builder
	for _, file := range programs(t) {
		for _, c := range criteria {
			counts := measure(t, file, c, feasible.None, 5*time.Minute)
			require.Zero(t, counts.Unknown, "%s at %s", file, c)
			fmt.Fprintf(&got, "%s %s: %d feasible, %d infeasible\n", nameOf(file), c, counts.Missing, counts.Infeasible)
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(got.String()), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	require.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got.String())
}

func BenchmarkCorpus(b *testing.B) {
	for _, solver := range []feasible.Solver{feasible.None, feasible.Z3} {
		for _, c := range criteria {
			b.Run(fmt.Sprintf("solver=%s/%s", solver, c), func(b *testing.B) {
				if _, err := exec.LookPath("z3"); err != nil && solver == feasible.Z3 {
					b.Skip("z3 is not on PATH")
				}
				for b.Loop() {
					decideAll(b, c, solver)
				}
			})
		}
	}
}

func decideAll(b *testing.B, c criterion, solver feasible.Solver) {
	files := programs(b)
	decided, slowest, slowestName := 0, time.Duration(0), ""
	for _, file := range files {
		start := time.Now()
		if unknown := measure(b, file, c, solver, coverage.DefaultTimeout).Unknown; unknown > 0 {
			b.Logf("%s: %d unknown", nameOf(file), unknown)
		} else {
			decided++
		}
		if took := time.Since(start); took > slowest {
			slowest, slowestName = took, nameOf(file)
		}
	}
	b.Logf("%d of %d decided; the slowest is %s", decided, len(files), slowestName)
	b.ReportMetric(100*float64(decided)/float64(len(files)), "%decided")
	b.ReportMetric(float64(slowest.Milliseconds()), "ms-slowest")
}

// BenchmarkProofsAlone reports the share of programs in which abstract
// interpretation by itself leaves open no word but the feasible ones.
func BenchmarkProofsAlone(b *testing.B) {
	const effort = 4
	files := programs(b)
	for _, c := range criteria {
		b.Run(c.String(), func(b *testing.B) {
			for b.Loop() {
				proved := 0
				for _, file := range files {
					source, err := os.ReadFile(file)
					require.NoError(b, err)
					tree, err := while.Parse(file, string(source))
					require.NoError(b, err)
					p := while.Lower(tree).Project(c.alphabet)
					open := enginetest.Measure(b, p, absint.New(p), c.k, effort).Counts(c.k).Unknown
					if left := open - measure(b, file, c, feasible.None, time.Minute).Missing; left > 0 {
						b.Logf("%s: %d left", nameOf(file), left)
					} else {
						proved++
					}
				}
				b.ReportMetric(100*float64(proved)/float64(len(files)), "%proved")
			}
		})
	}
}
