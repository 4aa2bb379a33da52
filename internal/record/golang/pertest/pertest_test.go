package pertest

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record"
)

func TestChoose(t *testing.T) {
	names := namesIn("starting... TestA\r\nTestAB\nBenchmarkTestC\nTestA\nExampleÉ\nPASS\n")
	require.Equal(t, []string{"TestA", "TestAB", "ExampleÉ"}, names)
	for run, want := range map[string][]choice{
		"":             {{"TestA", "^TestA$"}, {"TestAB", "^TestAB$"}, {"ExampleÉ", "^ExampleÉ$"}},
		"A/x|B/y/z":    {{"TestA", "^TestA$/x"}, {"TestAB", "^TestAB$/x|^TestAB$/y/z"}},
		"(B|/)/(x|y)":  {{"TestAB", "^TestAB$/(x|y)"}},
		`[|/(B]$|\|/x`: {{"TestAB", "^TestAB$"}},
	} {
		chosen, err := choose(names, run)
		require.NoError(t, err)
		assert.Equal(t, want, chosen, run)
	}
	assert.Equal(t, []string{"x", "-test.run=A", "y"}, joinRun([]string{"x", "--test.run", "A", "y"}))
}

func TestTranscript(t *testing.T) {
	const start = "=== RUN   TestA\n"
	killed := errors.New("signal: killed")
	for _, c := range []struct {
		output      string
		exit        error
		interrupted bool
		verdict     record.Verdict
		why, shown  string
	}{
		{output: "testing: warning: no tests to run\nPASS\n"},
		{output: start + "--- PASS: TestA (0s)\n    --- SKIP: TestA/sub (0s)\nPASS\n", verdict: record.Pass},
		{output: start + "--- SKIP: TestA (0s)\nPASS\n", verdict: record.Skip, why: "skipped"},
		{ // TestMain has hidden the exit status
			output: start + "    a.go:1: no\n--- FAIL: TestA (0s)\nFAIL\n", verdict: record.Fail,
			why: "a.go:1: no", shown: "    a.go:1: no\n--- FAIL: TestA (0s)\n",
		},
		{output: start + "so far", exit: killed, verdict: record.Fail, why: "signal: killed", shown: "so far\nsempath: TestA: signal: killed\n"},
		{output: start, exit: killed, interrupted: true, verdict: record.Interrupted, shown: "sempath: TestA was interrupted\n"},
	} {
		var shown strings.Builder
		said := &transcript{name: "TestA", out: &shown}
		for piece := range strings.SplitAfterSeq(c.output, "s") {
			_, err := io.WriteString(said, piece)
			require.NoError(t, err)
		}
		verdict, why := said.close(c.exit, c.interrupted)
		assert.Equal(t, c.verdict, verdict, c.output)
		assert.Equal(t, c.why, why, c.output)
		assert.Equal(t, c.shown, shown.String(), c.output)
	}
}
