package viz_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/graphviz"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/viz"
)

// Graphviz draws all the edges between two states of one rank on the same line.
func TestEdgesOutOfAFrameDoNotLieLevel(t *testing.T) {
	path, err := graphviz.Find()
	if err != nil {
		t.Skip(err)
	}
	oven, err := fsm.Open(t.Context(), "../examples/oven/oven.mmd", fsm.Options{})
	require.NoError(t, err)
	report, err := coverage.Measure(t.Context(), oven, nil, coverage.Options{K: 1})
	require.NoError(t, err)
	source := viz.Flow(report, viz.GraphOptions{}).DOT
	require.Contains(t, source, "<b>Closed</b>")

	dot := exec.CommandContext(t.Context(), path, "-Tplain")
	dot.Stdin = strings.NewReader(source)
	layout, err := dot.Output()
	require.NoError(t, err)
	heights, compared := map[string]string{}, 0
	for line := range strings.Lines(string(layout)) {
		switch fields := strings.Fields(line); {
		case fields[0] == "node":
			heights[fields[1]] = fields[3]
		case fields[0] == "edge" && fields[1] != fields[2]:
			require.NotEqual(t, heights[fields[1]], heights[fields[2]], line)
			compared++
		}
	}
	require.Equal(t, 7, compared)
}
