package explore_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/explore"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
)

func TestASuiteNeitherChangesNorAssertsPackageState(t *testing.T) {
	t.Parallel()
	outside, dir := t.TempDir(), t.TempDir()
	m := unpack(t, "state.txtar", "codec", "DIR", outside)
	var results []explore.Result
	opts := explore.Options{Budget: 2000, Memory: explore.LeastMemory, Write: true, Done: func(r explore.Result) { results = append(results, r) }}
	_, err := explore.Run(t.Context(), gocmd.Options{K: 3, Dir: dir}, opts, []string{"-C", m.dir, "-skip", "Skipped", "../broken", "."})
	require.NoError(t, err)
	require.Len(t, results, 2)
	assert.Contains(t, results[0].Skipped, "assignment to entry in nil map", "and the next package is still explored")

	entries, err := os.ReadDir(outside)
	require.NoError(t, err)
	assert.Empty(t, entries, "TestMain saw generated input, or a skipped test ran")
	suite := m.read(explore.SuiteFile)
	assert.Empty(t, regexp.MustCompile(`want.*Trap.*|.*Stores.*|.*drop ran.*`).FindAllString(suite, -1))
	assert.Contains(t, suite, "wantEqual(t, codec.SteadyUpper(")
	assert.Contains(t, suite, "wantEqual(t, codec.SteadyDice(), 81)")
	assert.NotContains(t, regexp.MustCompile(`(?s)func TestCounter_\w*Opaque.*?\n}`).ReplaceAllString(suite, ""), "Opaque")
	assert.Contains(t, strings.Join(m.report(dir).Subject.Notes, "\n"), "codec.ViaVariable (")
	output, err := m.goCommand("test", "-vet=off", "-count=20", "-shuffle=on", "-skip", "Skipped")
	assert.NoError(t, err, output)
}
