//go:build long

package explore_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/explore"
)

func TestLongAWorkspaceWithVendoringIsExploredTwice(t *testing.T) {
	t.Parallel()
	m := unpack(t, "layouts.txtar", "app")
	opts := explore.Options{Budget: 4000, Write: true}
	_, report := m.explore(opts)
	m.assertReached(report)
	assert.Zero(t, report.Counts(3).Unknown, "the handler's words run from one call into the next")
	suite := m.suite()
	assert.NotContains(t, suite, "Leak", "its TestMain forbids that")

	// A person edits the suite, and the package grows.
	edited := strings.Replace(suite, "\nfunc Test", "\n// A remark of mine.\nfunc TestMine", 1)
	edited = regexp.MustCompile(`(?m)^func Test.*\n`).ReplaceAllString(edited, "${0}\tt.Parallel()\n")
	m.write(explore.SuiteFile, edited)
	m.write("more.go", "package app\n\nfunc Sign(n int) bool { return n < 0 }\n")
	result, _ := m.explore(opts)
	added, kept := strings.CutPrefix(m.suite(), edited)
	require.True(t, kept)
	assert.Positive(t, result.Written)
	assert.Equal(t, result.Written, strings.Count(added, "\nfunc TestSign"), added)

	m.write("more.go", "package app\n\nfunc Sign(n int) bool { return n <= 0 }\n")
	output, err := m.goCommand("test", "-vet=off")
	assert.Error(t, err)
	assert.Equal(t, strings.Count(output, "--- FAIL"), max(strings.Count(output, "--- FAIL: TestSign"), 1), fmt.Sprint(output, added))
}
