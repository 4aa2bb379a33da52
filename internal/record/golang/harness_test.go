package golang_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GOWORK": "off", "GOPROXY": "off", "GOFLAGS": "-buildvcs=false", "SEMPATH_DIR": "", "GOGC": "400"} {
		os.Setenv(name, value)
	}
	m.Run()
}

// unoptimised are compiler flags for a large build, which they make about twice as cheap.
const unoptimised = "-N -l -dwarf=false"

// module is a Go module in a temporary folder.
type module struct {
	*testing.T
	dir string
}

func newModule(t *testing.T, files map[string]string) module {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	m := module{t, t.TempDir()}
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(m.path(name)), 0o777))
		require.NoError(t, os.WriteFile(m.path(name), []byte(content), 0o666))
	}
	return m
}

func fixture(t *testing.T, name string) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

func (m module) path(name string) string { return filepath.Join(m.dir, name) }

// plain returns all that an ordinary go command writes. It must succeed.
func (m module) plain(args ...string) string {
	m.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"-C", m.dir}, args)...).CombinedOutput()
	require.NoError(m, err, "%s", out)
	return string(out)
}

// record is plain for sempath go.
func (m module) record(opts gocmd.Options, verb string, args ...string) string {
	m.Helper()
	var out bytes.Buffer
	opts.Dir, opts.Stdout, opts.Stderr = m.path(".sempath"), &out, &out
	outcome, err := gocmd.Run(m.Context(), opts, verb, append([]string{"-C", m.dir}, args...))
	require.NoError(m, err)
	require.Zero(m, outcome.Status, out.String())
	return out.String()
}

// report also checks that nothing which ran was thought impossible.
func (m module) report() *coverage.Report {
	m.Helper()
	s, err := golang.Open([]string{m.path(".sempath")}, nil)
	require.NoError(m, err)
	require.Empty(m, s.Warnings)
	r, err := coverage.Measure(m.Context(), s, nil, coverage.Options{K: s.Describe().RecordedK, Timeout: 1 << 50})
	require.NoError(m, err)
	for _, w := range r.Contradictions {
		m.Errorf("%s ran, and was thought impossible", r.Graph.Format(w))
	}
	require.NotContains(m, strings.Join(r.Subject.Notes, "\n"), "BUG")
	return r
}

// covered lists, for each function, the covered words of every length.
func covered(r *coverage.Report) map[int][]string {
	words := map[int][]string{}
	for length := 1; length <= r.K; length++ {
		for e := range r.Level(length) {
			if unit := r.Graph.Info(e.Word[0]).Unit; e.Status == coverage.Covered {
				words[unit] = append(words[unit], r.Graph.Format(e.Word))
			}
		}
	}
	for _, list := range words {
		slices.Sort(list)
	}
	return words
}

// wordsOf is the plain way to get from traces to what covered gives. A trace
// that ends with ε is padded.
func wordsOf(r *coverage.Report, unit int, traces []kwords.Word) (words []string) {
	k := r.K
	if limit := r.Graph.Units()[unit].MaxK; limit > 0 {
		k = min(k, limit)
	}
	seen := map[string]bool{}
	for _, trace := range traces {
		real := len(trace.Unpadded())
		if real < len(trace) {
			trace = append(slices.Clone(trace), slices.Repeat([]lts.Label{lts.Epsilon}, k)...)
		}
		for from := range real {
			for to := from + 1; to <= min(from+k, len(trace)); to++ {
				if w := r.Graph.Format(trace[from:to]); !seen[w] {
					seen[w], words = true, append(words, w)
				}
			}
		}
	}
	slices.Sort(words)
	return words
}
