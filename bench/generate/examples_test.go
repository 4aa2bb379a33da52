package generate_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
)

type events struct{ Stream, Cycle []json.RawMessage }

func (e events) count() float64 { return float64(len(e.Stream) + len(e.Cycle)) }

// BenchmarkExamples sets generated suites beside one witness a word, summed over k from 1 to 5.
func BenchmarkExamples(b *testing.B) {
	s := harness.New(b)
	for _, group := range []struct {
		name, files string
		flags       []string
	}{
		{"while", "*.while", nil},
		{"while-decisions", "*.while", []string{"--labels", "decisions"}},
		{"instructions", "*.pga", nil},
		{"c", "*.c", nil},
		{"model", "*/*.mmd", nil},
	} {
		files, err := filepath.Glob("../../examples/" + group.files)
		require.NoError(b, err)
		b.Run(group.name, func(b *testing.B) {
			s.TB = b
			for b.Loop() {
				var chained, apart float64
				for _, file := range files {
					for k := 1; k <= 5; k++ {
						inSuite, inWitnesses := eventsOf(s, slices.Concat([]string{file, "-k", strconv.Itoa(k), "--format", "json"}, group.flags))
						chained, apart = chained+inSuite, apart+inWitnesses
					}
				}
				b.ReportMetric(chained, "events")
				b.ReportMetric(apart, "witness-events")
				b.ReportMetric(chained/apart, "ratio")
			}
		})
	}
}

func eventsOf(s harness.Folder, args []string) (inSuite, inWitnesses float64) {
	output := func(command ...string) string { return s.Run(".", slices.Concat(command, args)...).Output }
	var read struct {
		Tests []events
		Words []struct{ Witness events }
	}
	suite := output("sempath", "generate")
	output("sempath", "cover", "-s", s.Write("suite.json", suite), "--fail-under", "100")
	require.NoError(s, json.Unmarshal([]byte(suite), &read))
	for _, test := range read.Tests {
		inSuite += test.count()
	}
	require.NoError(s, json.Unmarshal([]byte(output("sempath", "cover")), &read))
	for _, word := range read.Words {
		inWitnesses += word.Witness.count()
	}
	return inSuite, inWitnesses
}
