// Package mutate measures how fast mutants are judged, and how many of them generated suites kill.
//
//	go test -run '^$' -bench 'Kill|Judge' -benchtime 1x ./bench/mutate
//	go test -run '^$' -bench Table -benchtime 1x ./bench/mutate
package mutate

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

type example struct {
	name    string
	program *sos.Program
	tests   []lts.Test
}

func examples(b *testing.B) (all []example) {
	files, err := filepath.Glob("../../examples/*.while")
	require.NoError(b, err)
	require.NotEmpty(b, files)
	for _, file := range files {
		stem := strings.TrimSuffix(file, ".while")
		program, err := sos.ParseFile(file)
		require.NoError(b, err)
		tests, err := suite.ReadFile(stem+".yaml", suite.Integers)
		require.NoError(b, err)
		all = append(all, example{filepath.Base(stem), program, tests})
	}
	return all
}

// BenchmarkJudge does all that the command does for each example and its suite:
// it lists the mutants, runs the tests, and decides every survivor.
func BenchmarkJudge(b *testing.B) {
	for _, e := range examples(b) {
		b.Run(e.name, func(b *testing.B) {
			var c mutate.Counts
			for b.Loop() {
				report, err := mutate.Judge(b.Context(), e.program, e.tests, mutate.Options{})
				require.NoError(b, err)
				c = report.Counts
			}
			b.ReportMetric(float64(b.N*(c.Total()+c.Embedding))/b.Elapsed().Seconds(), "mutants/s")
			b.ReportMetric(float64(c.Total()-c.Killed), "survivors")
			b.ReportMetric(float64(c.Unknown), "unknown")
		})
	}
}
