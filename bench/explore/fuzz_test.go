// Package explore sets sempath go explore beside go test -fuzz. docs/explore.md has the figures.
package explore

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/internal/record/golang/explore"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

const searchTime = 10 * time.Second

// entry is a call of a standard package on the text s, and the one seed that both searches have.
type entry struct{ pkg, call, seed string }

var entries = []entry{
	{"regexp/syntax", `Parse(s, Perl)`, `^a(b|[c-e])*\d+$`},
	{"text/template/parse", `Parse("t", s, "", "")`, `a{{if .B}}{{.C | .D 1}}{{end}}`},
	{"encoding/xml", `Unmarshal([]byte(s), new(struct{ B []string }))`, `<a x="1"><B>c &amp; d</B></a>`},
}

const target = `package %s

import "testing"

func FuzzEntry(f *testing.F) {
	f.Add(%q)
	f.Fuzz(func(_ *testing.T, s string) { %s })
}
`

// module copies the package, less its tests, into a module whose only test is the fuzz target.
func (e entry) module(b harness.Folder) (dir string) {
	name := path.Base(e.pkg)
	dir = filepath.Dir(b.Write(name+"/go.mod", "module example.com/"+name+"\n\ngo 1.26\n"))
	b.Write(name+"/fuzz_test.go", fmt.Sprintf(target, name, e.seed, e.call))
	for file := range strings.Lines(b.Run(".", "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, e.pkg).Output) {
		content, err := os.ReadFile(strings.TrimSpace(file))
		require.NoError(b, err)
		b.Write(name+"/"+filepath.Base(strings.TrimSpace(file)), string(content))
	}
	return dir
}

// words counts the 3-words that were run, or have a witness.
func words(b harness.Folder, recordings string) float64 {
	s, err := golang.Open([]string{recordings}, nil)
	require.NoError(b, err)
	report, err := coverage.Measure(b.Context(), s, nil, coverage.Options{K: 3, Timeout: time.Hour})
	require.NoError(b, err)
	require.Empty(b, report.Contradictions)
	return float64(report.Counts(3).Covered + report.Counts(3).Missing)
}

var executions = regexp.MustCompile(`(?s).*execs: (\d+)`)

// BenchmarkBesideFuzz gives each search one entry point, one seed and the same time. The words of
// explore are those of its witnesses. Those of go test -fuzz are counted twice: in the corpus that it
// keeps, and, in a further run with probes, in all that it tries.
func BenchmarkBesideFuzz(b *testing.B) {
	shared := harness.New(b)
	for _, e := range entries {
		b.Run(path.Base(e.pkg), func(b *testing.B) {
			f := harness.Folder{TB: b, Dir: shared.Dir}
			dir := e.module(f)

			var result explore.Result
			opts := explore.Options{Timeout: searchTime, FuzzOnly: true, Done: func(r explore.Result) { result = r }}
			_, err := explore.Run(b.Context(), gocmd.Options{K: 3, Dir: f.Path("explored")}, opts, []string{"-C", dir, "."})
			require.NoError(b, err)
			require.Empty(b, result.Skipped)

			fuzz := func(corpus string) []string {
				return []string{"test", "-fuzz=FuzzEntry", "-fuzztime=" + searchTime.String(), ".", "-test.fuzzcachedir=" + corpus}
			}
			f.Run(dir, append([]string{"sempath", "go", "--quiet", "--dir", f.Path("tried")}, fuzz(b.TempDir())...)...)
			output := f.Run(dir, append([]string{"go"}, fuzz(filepath.Join(dir, "testdata", "fuzz"))...)...).Output
			tried, err := strconv.Atoi(executions.FindStringSubmatch(output)[1])
			require.NoError(b, err)
			f.Run(dir, "sempath", "go", "--quiet", "--dir", f.Path("kept"), "test", ".")

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(result.Tried)/searchTime.Seconds(), "explore-tests/s")
			b.ReportMetric(float64(tried)/searchTime.Seconds(), "fuzz-tests/s")
			b.ReportMetric(words(f, f.Path("explored")), "explore-words")
			b.ReportMetric(words(f, f.Path("kept")), "fuzz-kept-words")
			b.ReportMetric(words(f, f.Path("tried")), "fuzz-tried-words")
		})
	}
}
