package explore_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/explore"
)

func TestASuiteDetectsSubtleRegressions(t *testing.T) {
	t.Parallel()
	m := unpack(t, "subtle.txtar", ".")
	m.explore(explore.Options{Budget: 12_000, Write: true})
	assert.NotContains(t, m.suite(), "RACING")
	output, err := m.goCommand("test", "-vet=off")
	require.NoError(t, err, output)

	// Each regression is in a function of its own, so one build serves for all.
	lines := strings.Split(string(m.archive.Files[1].Data), "\n")
	for _, mark := range m.marks("regress") {
		right, wrong, _ := strings.Cut(mark.what, " => ")
		lines[mark.line-1] = strings.Replace(lines[mark.line-1], right, wrong, 1)
	}
	m.write("subtle.go", strings.Join(lines, "\n"))
	output, _ = m.goCommand("test", "-vet=off")
	for _, function := range []string{"Quote", "Label", "Indented", "Overran", "Secret"} {
		assert.Regexp(t, regexp.MustCompile(`--- FAIL: Test\w*`+function), output)
	}
}
