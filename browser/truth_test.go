package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// recordGo tests a module of one package, and returns its recordings.
func recordGo(t *testing.T, source, test string, verb ...string) string {
	dir := filepath.Dir(writeFile(t, "go.mod", "module example.com/m\n\ngo 1.24\n"))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "m.go"), []byte("package m\n\n"+source), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "m_test.go"), []byte("package m\n\nimport \"testing\"\n\n"+test), 0o600))
	runIn(t, dir, append([]string{"go"}, verb...)...)
	return filepath.Join(dir, ".sempath")
}

func TestGoReadsAsGo(t *testing.T) {
	recordings := recordGo(t, `var on bool

func init() {}

func init() {
	if on {
		on = false
	}
}

func Kind(c byte, n int) int {
	if c == '#' { // a comment
		n = n / 2
	}
	if n > 3 {
		return len(`+"`#\n// no comment`"+`)
	}
	switch c {
	case 'a':
	}
	return 0
}

func Left() {}
`, `func TestKind(t *testing.T) { Kind('#', 0); Kind('b', 9) }`, "test")
	p := open(t, report(t, "cover", recordings, "--exclude", "m.Left"))
	require.Equal(t, "Sequences|Branches", p.text(".next h3 a"))
	require.Contains(t, p.texts(".sequences .why"), "Line 15 writes n, which line 17 tests")
	require.Equal(t, []string{
		"m.Kindexample.com/m · m.go:13", "m.init#2example.com/m · m.go:7", "m.initexample.com/m · m.go:5", "m.Leftexample.com/m · m.go:27",
	}, p.texts(".data .home"))
	require.Equal(t, "excluded|0|0|–", p.text(".data tr:last-child td:not([data-main])"))

	p.resize(390, 740, 1)
	require.True(t, evaluate[bool](p, `[...document.querySelectorAll(".data td")].every((cell) => cell.getBoundingClientRect().right <= 390)`))
	p.resize(1280, 800, 1)

	p.click(".data tbody tr:nth-child(2) a")
	require.Equal(t, []string{"m.init#2"}, p.texts(".list .name"))
	require.Equal(t, []string{"// a comment"}, p.texts(".comment"))
	require.Equal(t, "○ never chosen", p.text(`[data-line="22"] .chip`))
}

func TestAFailingTestIsNotForgotten(t *testing.T) {
	program := writeFile(t, "p.while", "if [x]b print 1")
	suite := writeFile(t, "s.yaml", "tests: [{name: good, inputs: {x: 0}, expect: {output: []}}, {name: bad, inputs: {x: 1}, expect: {output: [2]}}]")
	p := open(t, report(t, "cover", program, "-s", suite, "-k", "1", "--labels", "decisions", "--passing-only"))
	require.Equal(t, "1 step ran in no test that passed.", p.text(".story"))
	p.click(".action")
	require.Equal(t, "It ran, but in no test that passed: ✗ failed: bad", p.text(".evidence p"))
}

func TestWhatIsAllExcludedHasNoScore(t *testing.T) {
	p := open(t, report(t, append(vending, "--exclude", "*")...))
	require.NotContains(t, p.text("header, .hero"), "100%")
	require.NotContains(t, p.text("header, .hero"), "adequate")
}

func TestATrimmedGridSaysWhatItLeavesOut(t *testing.T) {
	var model strings.Builder
	model.WriteString("stateDiagram-v2\n[*] --> a\n")
	for i := range 40 {
		fmt.Fprintf(&model, "a --> b : go%d\nb --> a : back%[1]d\n", i)
	}
	p := open(t, report(t, "cover", writeFile(t, "wide.mmd", model.String())))
	require.Equal(t, []int{40}, evaluate[[]int](p, `[...new Set([...document.querySelectorAll(".follow tbody tr")].map((row) =>
		row.querySelectorAll(".cell").length + Number(row.querySelector(".rest").textContent)))]`), "each row tells of all that can follow it")
	require.Equal(t, "and 50 more rows", p.text(".follow .lead"))
}

func TestCrashesAndGeneratedTestsLead(t *testing.T) {
	recordings := recordGo(t, `func Pick(list []int, first bool) int {
	if first {
		return list[0]
	}
	return 0
}
`, `func TestPick(t *testing.T) { Pick(nil, false) }`, "--timeout", "60s", "explore")
	p := open(t, report(t, "cover", recordings))
	p.catchCopies()
	require.Equal(t, []string{"Crashes", "What to test next", "Tests to add"}, p.texts("main h2")[:3])
	require.Contains(t, p.text(".still"), "index out of range")
	require.Contains(t, p.text(".still"), "m.go:5return list[0]")
	require.Contains(t, p.text(".still pre"), "Pick(")
	p.click(".action")
	p.press("c")
	require.Regexp(t, `(?s)package m.*func Test.*Pick\(`, evaluate[string](p, "window.copied"))
}

func TestThreadsHaveLanes(t *testing.T) {
	p := open(t, report(t, "cover", writeFile(t, "p.while", "x := 0; par { [x := 1]a } || { [x := 2]b }"), "-t", "@1"))
	p.click(`.finding .head[href$="w=b&w=a"]`)
	require.Equal(t, "thread 2|thread 1", p.text(".detail .lanes .thread"))
	lefts := evaluate[[]float64](p, `[...document.querySelectorAll(".detail .lanes li")].map((step) => step.getBoundingClientRect().left)`)
	require.Greater(t, lefts[0], lefts[1]+50)
}
