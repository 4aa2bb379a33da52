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
	suite := m.suite()
	assert.Empty(t, regexp.MustCompile(`want.*Trap.*|.*Stores.*|.*drop ran.*`).FindAllString(suite, -1))
	assert.Contains(t, suite, "wantEqual(t, codec.SteadyUpper(")
	assert.Contains(t, suite, "wantEqual(t, codec.SteadyDice(), 81)")
	assert.NotContains(t, regexp.MustCompile(`(?s)func TestCounter_\w*Opaque.*?\n}`).ReplaceAllString(suite, ""), "Opaque")
	assert.Contains(t, strings.Join(m.report(dir).Subject.Notes, "\n"), "codec.ViaVariable (")
	output, err := m.goCommand("test", "-vet=off", "-count=20", "-shuffle=on", "-skip", "Skipped")
	assert.NoError(t, err, output)
}

func TestFlagsThatRunNoTestsAreRefused(t *testing.T) {
	m := unpack(t, "state.txtar", "units")
	for _, flag := range []string{"-n", "-c", "-list=.", "-count=0", "-exec=env"} {
		_, err := explore.Run(t.Context(), gocmd.Options{K: 3, Dir: t.TempDir()}, explore.Options{Budget: 1}, []string{"-C", m.dir, flag})
		assert.ErrorContains(t, err, "does not go with", flag)
	}
}

func TestAPackageWithNoTestsIsRecordedAnewWhenItChanges(t *testing.T) {
	m, dir := unpack(t, "state.txtar", "units"), t.TempDir()
	for _, source := range []string{"func f() {}", "func f(n int) bool { return n > 0 }"} {
		m.write("units.go", "package units\n"+source)
		var result explore.Result
		_, err := explore.Run(t.Context(), gocmd.Options{K: 3, Dir: dir}, explore.Options{Budget: 1, Done: func(r explore.Result) { result = r }}, []string{"-C", m.dir})
		require.NoError(t, err)
		assert.Equal(t, "it exports nothing that a test could call", result.Skipped)
	}
}
