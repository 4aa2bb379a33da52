package golang

import (
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	subject "github.com/sempath/sempath/internal/record/golang"
)

type measured struct {
	*coverage.Report
	lines int
}

// measure reports on recordings, in which nothing impossible may have happened.
func measure(b harness.Folder, dir string) (m measured) {
	s, err := subject.Open([]string{dir}, nil)
	require.NoError(b, err)
	m.Report, err = coverage.Measure(b.Context(), s, nil, coverage.Options{K: s.Describe().RecordedK, Timeout: 1 << 50})
	require.NoError(b, err)
	for _, w := range m.Contradictions {
		b.Errorf("%s ran, and is infeasible or outside the graph", m.Graph.Format(w))
	}
	assert.NotContains(b, strings.Join(m.Subject.Notes, "\n"), "BUG")
	folder, err := record.Read(dir)
	require.NoError(b, err)
	for _, r := range folder.Recordings {
		for _, f := range r.Package.Files {
			m.lines += strings.Count(f.Text, "\n")
		}
	}
	return m
}
