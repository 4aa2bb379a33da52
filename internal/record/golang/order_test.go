package golang_test

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
)

// TestUnordered holds each run of one program against each other, as its baseline.
func TestUnordered(t *testing.T) {
	t.Parallel()
	m := newModule(t, fixture(t, "order.txtar"))
	m.record(gocmd.Options{K: 3}, "build", "-ldflags=-w", "-o", "order.exe")
	run := func(args ...string) *coverage.Report {
		require.NoError(t, os.RemoveAll(m.path(".sempath")))
		require.NoError(t, exec.Command(m.path("order.exe"), args...).Run())
		return m.report()
	}
	var reports []*coverage.Report
	for range 16 {
		reports = append(reports, run())
	}
	functionsOf := func(r *coverage.Report, entries []coverage.Entry, names map[string]bool) map[string]bool {
		for _, e := range entries {
			names[strings.TrimPrefix(r.Graph.Units()[r.Graph.Info(e.Word[0]).Unit].Name, "main.")] = true
		}
		return names
	}
	less, varied := run("less"), map[string]bool{}
	for _, earlier := range reports {
		var written bytes.Buffer
		require.NoError(t, native.CoverJSON(&written, earlier, nil))
		require.Contains(t, written.String(), `"the map range at main.go:`)
		require.NoError(t, os.WriteFile(m.path("base.json"), written.Bytes(), 0o600))
		base, err := baseline.Read(m.path("base.json"))
		require.NoError(t, err)
		for _, r := range reports {
			change := base.Against(r, nil)
			require.Empty(t, functionsOf(r, change.Lost, map[string]bool{}))
			functionsOf(r, change.Unordered, varied)
		}
		lost := functionsOf(less, base.Against(less, nil).Lost, map[string]bool{})
		require.Equal(t, []string{"main", "steadyBranch", "steadyCallee", "steadyExit", "steadySelect", "steadySlice", "steadySorted"}, slices.Sorted(maps.Keys(lost)))
	}
	assert.Greater(t, len(varied), 12, "the words must have had their chance to vary: %v", varied)
}
