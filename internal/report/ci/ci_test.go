package ci

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
	"github.com/sempath/sempath/sos/feasible"
)

func measure(t testing.TB, source string, k int, tests ...lts.Test) *coverage.Report {
	t.Helper()
	program, err := sos.Parse("p.while", []byte(source))
	require.NoError(t, err)
	subject, err := feasible.New(program, feasible.Options{Alphabet: lts.Decisions, Solver: feasible.None})
	require.NoError(t, err)
	report, err := coverage.Measure(t.Context(), subject, tests, coverage.Options{K: k})
	require.NoError(t, err)
	return report
}

func sarifOf(t *testing.T, r *coverage.Report) sarifRun {
	t.Helper()
	var written strings.Builder
	require.NoError(t, SARIF(&written, r, nil))
	var log sarifLog
	require.NoError(t, json.Unmarshal([]byte(written.String()), &log))
	return log.Runs[0]
}

const coin = "while (true) {\n read e in 0..1;\n if (e) skip;\n if (e) skip\n}"

func TestFingerprintsSurviveMovedLinesAndTellWordsApart(t *testing.T) {
	fingerprints := func(source string) map[string]bool {
		all := map[string]bool{}
		results := sarifOf(t, measure(t, source, 2)).Results
		for _, result := range results {
			all[result.Fingerprints["primaryLocationLineHash"]] = true
			require.Len(t, result.CodeFlows[0].Threads[0].Steps, 2)
		}
		require.Len(t, all, len(results))
		return all
	}
	require.Len(t, fingerprints(coin), 6)
	require.Equal(t, fingerprints(coin), fingerprints("// moved\n\nx := 1;   "+coin))
}

func TestACrashIsAResultWithItsTest(t *testing.T) {
	r := measure(t, coin, 1)
	test := lts.Test{Name: "TestF", Go: "package p\n\nfunc TestF(t *testing.T) {\n\tfor range 2 {\n\t\tF([]int{})\n\t}\n}\n"}
	r.Subject.Crashes = []coverage.Crash{{What: "panic: boom", At: lts.Pos{File: "p.while", Line: 3}, Witness: test}, {What: "hang", Witness: test}}
	results := sarifOf(t, r).Results
	require.Equal(t, "panic: boom. This test shows it:\nfor range 2 {{\n    F(\\[\\]int{{}})\n}}", results[0].Message.Text)
	require.Equal(t, 3, results[0].Locations[0].Physical.Region.Line)
	require.Equal(t, "p.while", results[1].Locations[0].Physical.Artifact.URI)
	require.NotEqual(t, results[0].Fingerprints, results[1].Fingerprints)
}

func TestSARIFStopsAtItsLimitAndSaysSo(t *testing.T) {
	run := sarifOf(t, measure(t, "while (true) { read e in 0..1; if (e) skip }", 24))
	require.Len(t, run.Results, maxResults)
	require.Contains(t, run.Invocations[0].Notifications[0].Message.Text, "3,192 more words left out")
}

func TestNoFormatLetsAnEscapeThrough(t *testing.T) {
	const hostile = "\x1b[2J\t</script>&\"'"
	r := measure(t, "if (x // "+hostile+"\n > 0) skip", 2,
		lts.Test{Name: hostile, Inputs: map[string]lts.Value{"x": "0"}, Expect: &lts.Expect{End: lts.Faulted}})
	for name, write := range map[string]func(io.Writer) error{
		"text": func(w io.Writer) error {
			return native.CoverText(w, r, native.Options{Options: render.Options{All: true}})
		},
		"json":      func(w io.Writer) error { return native.CoverJSON(w, r, nil) },
		"markdown":  func(w io.Writer) error { return native.Markdown(w, r, native.Options{}) },
		"sarif":     func(w io.Writer) error { return SARIF(w, r, nil) },
		"lcov":      func(w io.Writer) error { return LCOV(w, r, nil) },
		"cobertura": func(w io.Writer) error { return Cobertura(w, r, nil) },
	} {
		var written strings.Builder
		require.NoError(t, write(&written), name)
		require.False(t, strings.ContainsAny(written.String(), "\x1b\t"), name)
		require.ErrorIs(t, write(brokenWriter{}), io.ErrShortWrite, name)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func FuzzBaseline(f *testing.F) {
	r := measure(f, coin, 2, lts.Test{Stream: []lts.Value{"1", "0"}})
	var own strings.Builder
	require.NoError(f, native.CoverJSON(&own, r, nil))
	f.Add([]byte(own.String()))
	f.Add([]byte(`{"format": 1, "k": 2, "labels": [], "words": [{"word": ["ε"], "status": "covered"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := filepath.Join(t.TempDir(), "b.json")
		require.NoError(t, os.WriteFile(file, data, 0o600))
		b, err := baseline.Read(file)
		if err != nil {
			_, placed := errors.AsType[*lts.InputError](err)
			require.True(t, placed, "%#v", err)
			return
		}
		require.Empty(t, b.Against(r, nil).Lost, "the report covers every word")
	})
}
