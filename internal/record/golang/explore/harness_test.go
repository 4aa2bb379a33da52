package explore_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/internal/record/golang/explore"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"GOWORK": "", "GOPROXY": "off", "GOFLAGS": "-buildvcs=false -ldflags=-w", "GOGC": "400", "SEMPATH_DIR": "", "RISKY_SECRET": "the secret"} {
		os.Setenv(name, value)
	}
	m.Run()
}

// module is a fixture in a temporary folder.
type module struct {
	*testing.T
	root, dir string // dir is the package's
	archive   *txtar.Archive
}

// unpack replaces each old text in a fixture by the new one after it.
func unpack(t *testing.T, name, pkg string, oldAndNew ...string) module {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	m := module{T: t, root: t.TempDir(), archive: txtar.Parse([]byte(strings.NewReplacer(oldAndNew...).Replace(string(content))))}
	files, err := txtar.FS(m.archive)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(m.root, files))
	m.dir = filepath.Join(m.root, pkg)
	return m
}

func (m module) suite() string {
	content, err := os.ReadFile(filepath.Join(m.dir, explore.SuiteFile))
	require.NoError(m, err)
	return string(content)
}

func (m module) write(name, content string) {
	require.NoError(m, os.WriteFile(filepath.Join(m.dir, name), []byte(content), 0o666))
}

func (m module) goCommand(args ...string) (output string, err error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = m.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (m module) explore(opts explore.Options) (result explore.Result, report *coverage.Report) {
	var output bytes.Buffer
	dir := m.TempDir()
	opts.Done = func(r explore.Result) { result = r }
	outcome, err := explore.Run(m.Context(), gocmd.Options{K: 3, Dir: dir, Stdout: &output, Stderr: &output}, opts, []string{"-C", m.dir, "."})
	require.NoError(m, err)
	require.Zero(m, outcome.Status, output.String())
	require.Empty(m, result.Skipped)
	return result, m.report(dir)
}

func (m module) report(dir string) *coverage.Report {
	s, err := golang.Open([]string{dir}, nil)
	require.NoError(m, err)
	report, err := coverage.Measure(m.Context(), s, nil, coverage.Options{K: 3})
	require.NoError(m, err)
	assert.Empty(m, report.Contradictions)
	assert.NotContains(m, strings.Join(report.Subject.Notes, "\n"), "BUG")
	return report
}

// mark is a line of a fixture that ends in a comment such as "// reach: what".
type mark struct {
	file, what string
	line       int
}

func (m module) marks(kind string) (marks []mark) {
	for _, f := range m.archive.Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			if _, what, found := strings.Cut(line, "// "+kind+": "); found {
				marks = append(marks, mark{f.Name, what, i + 1})
			}
		}
	}
	require.NotEmpty(m, marks)
	return marks
}

// assertReached checks that a witness runs each line that is marked to be reached.
func (m module) assertReached(r *coverage.Report) {
	labels := slices.Collect(r.Level(1))
	for _, mark := range m.marks("reach") {
		assert.True(m, slices.ContainsFunc(labels, func(e coverage.Entry) bool {
			info := r.Graph.Info(e.Word[0])
			return e.Status == coverage.Missing && info.Pos.File == mark.file && slices.Contains(info.Lines, mark.line)
		}), "no witness for %s", mark.what)
	}
}
