// Package smt measures what z3 decides with no other engine to help it.
//
//	go test -run '^$' -bench . -benchtime 1x ./bench/smt
package smt

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/smt"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// effort is the second round in which z3 takes part.
const effort = 4

// BenchmarkCorpus takes the 3-words of decisions. With -v it names the programs that keep unknown words.
func BenchmarkCorpus(b *testing.B) {
	z3, err := exec.LookPath("z3")
	if err != nil {
		b.Skip("z3 is not installed")
	}
	files, err := filepath.Glob("../../testdata/corpus/*.while")
	require.NoError(b, err)
	var decided, witnessed, refuted, unknown int
	for b.Loop() {
		decided, witnessed, refuted, unknown = 0, 0, 0, 0
		for _, file := range files {
			source, err := os.ReadFile(file)
			require.NoError(b, err)
			p := randprog.Lower(string(source)).Project(lts.Decisions)
			report := enginetest.Measure(b, p, smt.New(p, z3), 3, effort)
			require.Empty(b, report.Subject.Notes, file)
			counts := report.Counts(3)
			witnessed, refuted, unknown = witnessed+counts.Missing, refuted+counts.Infeasible, unknown+counts.Unknown
			if counts.Unknown == 0 {
				decided++
			} else {
				b.Logf("%s: %+v", filepath.Base(file), counts)
			}
		}
	}
	b.ReportMetric(float64(len(files)), "programs")
	b.ReportMetric(float64(decided), "decided")
	b.ReportMetric(float64(witnessed), "witnessed")
	b.ReportMetric(float64(refuted), "refuted")
	b.ReportMetric(float64(unknown), "unknown")
}
