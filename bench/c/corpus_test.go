// Package c_test measures the C front end and the engines on the termination
// problem database, github.com/TermCOMP/TPDB. Give it the folder of a copy:
//
//	go test ./bench/c -run '^$' -benchtime 1x -timeout 0 -bench 'RERS/(01|04|14)/k=1' -corpus DIR
//	go test ./bench/c -run '^$' -benchtime 1x -timeout 0 -bench Termination -v -corpus DIR
package c_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

var (
	limit  = flag.Duration("limit", 0, "the time for each program (default 60s for RERS, 5s for Termination)")
	solver = flag.String("solver", "auto", "auto, z3 or none")
)

func load(b *testing.B, file string, opts c.Options) *program.Subject {
	code, err := c.Load([]string{file}, opts)
	require.NoError(b, err)
	subject, err := program.New(code.Program,
		program.Options{Alphabet: lts.Decisions, Solver: program.Solver(*solver)})
	require.NoError(b, err)
	return subject
}

// measure loads a program and decides its words, both within the time given.
func measure(b *testing.B, file string, opts c.Options, k int, usual time.Duration) (*program.Subject, *coverage.Report) {
	start := time.Now()
	if *limit > 0 {
		usual = *limit
	}
	subject := load(b, file, opts)
	report, err := coverage.Measure(b.Context(), subject, nil, coverage.Options{K: k, Timeout: max(usual-time.Since(start), 1)})
	require.NoError(b, err)
	require.Empty(b, report.Contradictions)
	return subject, report
}

func problemNumber(file string) string { return strings.TrimPrefix(filepath.Base(file), "Problem")[:2] }

// BenchmarkRERS decides the RERS 2012 problems. At k=1 it counts the outcomes of
// the ifs outside main, and at k=8, for the first six, all words.
func BenchmarkRERS(b *testing.B) {
	for _, file := range harness.RERS(b, "*") {
		for _, k := range []int{1, 8} {
			if k == 8 && problemNumber(file) > "06" {
				continue
			}
			b.Run(fmt.Sprintf("%s/k=%d", problemNumber(file), k), func(b *testing.B) {
				var counts coverage.Counts
				for b.Loop() {
					_, report := measure(b, file, c.Options{}, k, time.Minute)
					if counts = report.Counts(k); k == 1 {
						counts = outsideMain(report)
					}
				}
				b.ReportMetric(float64(counts.Missing), "feasible")
				b.ReportMetric(float64(counts.Infeasible), "infeasible")
				b.ReportMetric(float64(counts.Unknown), "unknown")
			})
		}
	}
}

// outsideMain tallies the outcomes of the decisions before main, which comes last in these files.
func outsideMain(report *coverage.Report) (counts coverage.Counts) {
	source, _ := report.Graph.Source(report.Subject.Name)
	before, _, _ := strings.Cut(source, "int main(")
	mainLine := strings.Count(before, "\n") + 1
	for e := range report.Level(1) {
		if info := report.Graph.Info(e.Word[0]); info.Kind != lts.Fault && info.Pos.Line < mainLine {
			counts.Add(e.Status)
		}
	}
	return counts
}

// BenchmarkTermination takes the programs of C_Integer with unbounded integers
// at k=2. It fails if one whose name says that it terminates is said to diverge,
// on a witness or on random input.
func BenchmarkTermination(b *testing.B) {
	files := harness.Public(b, "C_Integer/*/*.c")
	for b.Loop() {
		decided, diverging := 0, 0
		for _, file := range files {
			subject, report := measure(b, file, c.Options{Unbounded: true}, 2, 5*time.Second)
			if unknown := report.Counts(2).Unknown; unknown == 0 {
				decided++
			} else if testing.Verbose() {
				fmt.Printf("%d unknown: %s\n", unknown, file)
			}
			if test, found := divergence(b, subject, report); found {
				require.NotContains(b, filepath.Base(file), "true-termination", "it is said to diverge on %v", test)
				diverging++
			}
		}
		b.ReportMetric(float64(len(files)), "programs")
		b.ReportMetric(float64(decided), "decided")
		b.ReportMetric(float64(diverging), "diverging")
	}
}

// divergence looks among the witnesses and some small random tests for one that diverges.
func divergence(b *testing.B, subject *program.Subject, report *coverage.Report) (lts.Test, bool) {
	var tests []lts.Test
	for e := range report.Words(report.K) {
		if e.Witness != nil {
			tests = append(tests, *e.Witness)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	some := func(n int) (values []lts.Value) {
		for range n {
			values = append(values, lts.Value(strconv.Itoa(random.IntN(25)-8)))
		}
		return values
	}
	for range 20 {
		tests = append(tests, lts.Test{Stream: some(6), Cycle: some(1 + random.IntN(3))})
	}
	for _, test := range tests {
		if run, _ := subject.Run(b.Context(), test, lts.RunOptions{K: 1, Steps: 10_000}); run.End == lts.Diverges {
			return test, true
		}
	}
	return lts.Test{}, false
}

// BenchmarkLoad reads and lowers each RERS problem.
func BenchmarkLoad(b *testing.B) {
	for _, file := range harness.RERS(b, "*") {
		b.Run(problemNumber(file), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := c.Load([]string{file}, c.Options{})
				require.NoError(b, err)
			}
		})
	}
}
