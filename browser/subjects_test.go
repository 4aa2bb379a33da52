package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	vending = strings.Fields("cover examples/vending.while -s examples/vending.yaml --labels decisions -k 3")
	charger = strings.Fields("cover examples/charger.c -s examples/charger.yaml")
	spool   = strings.Fields("cover examples/spool/spool.mmd --log examples/spool/spool.jsonl --run job --output reply -k 3")
)

// requireTheCountsOfJSON holds the filters, which the page counts for itself, against the JSON report.
func (p page) requireTheCountsOfJSON(args []string) {
	p.t.Helper()
	var want struct{ Counts map[string]int }
	require.NoError(p.t, json.Unmarshal([]byte(run(p.t, append(args, "--format", "json")...)), &want))
	require.Len(p.t, want.Counts, 5)
	for status, count := range want.Counts {
		shown := p.text(fmt.Sprintf("[data-show=%s] .tally", status))
		require.Equal(p.t, fmt.Sprint(count), cmp.Or(shown, "0"), status)
	}
}

func TestWhile(t *testing.T) {
	p := open(t, report(t, vending...))
	require.Equal(t, "Every edge is covered, and yet 2 sequences of 3 steps never ran.", p.text(".story"))
	require.Equal(t, "All-edges|All-1-words|All-2-words|All-3-words", p.text(".scores th"))
	require.Equal(t, "100%|100%|100%|90.4%", p.text(".scores .numeric:not(.quiet)"))
	p.settle()
	require.Contains(t, p.text(".curve figcaption"), "at step 95 of 99")

	p.click(".finding:nth-child(2) .head")
	require.Equal(t, "✗ missing", p.text(".detail .badge"))
	require.Equal(t, []string{"4=2", "6=3", "11=1"}, p.litLines())
	require.Len(t, p.texts(".rail .head"), 2)
	require.Equal(t, "-t '1 2 0'", p.text(".detail .witness code"))
	require.Len(t, p.texts(".chip"), 10, "both outcomes of five decisions")
	p.requireTheCountsOfJSON(vending)

	p.click("[data-show=infeasible]")
	require.Equal(t, []string{"4=1"}, p.litLines())
	require.NotEmpty(t, p.text(".detail .reason"))
	p.click("[data-show=covered]")
	require.Contains(t, p.texts(".detail .run"), "change of mind")
}

func TestABranchThatNeverRanIsOneThingToTest(t *testing.T) {
	program := writeFile(t, "p.while", "if [x]b { [skip]one; [skip]two }")
	p := open(t, report(t, "cover", program, "-t", "x=0"))
	require.Len(t, p.texts(".finding"), 1)
	require.Contains(t, p.text(".finding"), "explains 3 words")
	require.Contains(t, run(t, "cover", program, "-t", "x=0"), "b.T  (explains 3 words)")
}

func TestInstructionSequence(t *testing.T) {
	p := open(t, report(t, "cover", writeFile(t, "p.pga", "+f.m; !; !"), "-t", ""))
	p.press("3")
	require.Equal(t, "waiting-for-reply", p.text(".data .within"))
}

func TestC(t *testing.T) {
	p := open(t, report(t, charger...))
	p.press("/idle recharge false")
	require.Equal(t, "case IDLE|if volts < RECHARGE", p.text(".detail .steps code"))
	require.Equal(t, "1◐ chosen|2◐ false", p.text(".chip.lit"))
	p.press(escape)
	p.requireTheCountsOfJSON(charger)

	require.NotContains(t, p.texts(".line .number"), "1")
	p.click(".fold")
	require.Contains(t, p.texts(".line .number"), "1")
}

func TestGo(t *testing.T) {
	recordings := filepath.Join(t.TempDir(), "recordings")
	runIn(t, "../examples/cart", "go", "--dir", recordings, "test", "./...")
	p := open(t, report(t, "cover", recordings))
	const firstFunction = ".data tbody tr:first-child a"
	require.Equal(t, "main.(*Cart).handle", p.text(firstFunction), "the most words left come first")
	p.click(".data th:first-child button")
	require.Equal(t, "main.(*Cart).due", p.text(firstFunction))
	p.click(".data th:nth-child(2) button")

	p.click(firstFunction)
	p.click(".list li:not(:has(.then ~ .then)) a") // the one word of two labels
	require.Equal(t, "○ not covered", p.text(".detail .badge"))
	require.Equal(t, `case "coupon"|case "coupon"`, p.text(".detail .steps code"))
	require.Equal(t, "1,2", p.text(".line.lit .gutter"))
	require.Contains(t, p.text(".line.lit code"), `case "coupon":`)

	p.click("[data-key=grid]")
	require.Len(t, p.texts(".cell"), 9)
	require.Equal(t, "○", p.text(".cell.lit"))
	require.Len(t, p.texts(".cell.unknown"), 1)

	p.click(".scope")
	p.click(".scope")
	p.requireTheCountsOfJSON([]string{"cover", recordings})
}

func TestModel(t *testing.T) {
	p := open(t, report(t, spool...))
	p.click(".cell.missing")
	require.Equal(t, "-t 'submit start hold'", p.text(".detail .witness code"))
	require.Len(t, p.texts(".diagram .node"), 7)
	require.Len(t, p.texts(".diagram .event"), 13)
	require.ElementsMatch(t, []string{"queued", "printing"}, p.texts(".node.lit text"))
	require.ElementsMatch(t, []string{"1", "◐ start", "2", "◐ hold"}, p.texts(".event.lit text"))
	p.requireTheCountsOfJSON(spool)

	p.click("[data-key=source]")
	require.Equal(t, []string{"4=1", "10=2"}, p.litLines())
}

func TestCaptionsAreShownAndSearched(t *testing.T) {
	const long = "Waiting for the answer of the "
	model := "stateDiagram-v2\n[*] --> s0\ns1 : " + long + "bank\ns2 : " + long + "shop\ns0 --> s1 : pay\ns0 --> s2 : order\n"
	p := open(t, report(t, "cover", writeFile(t, "captions.mmd", model), "-k", "1"))
	p.press("/bank")
	p.click("[data-show=missing]")
	require.ElementsMatch(t, []string{"s0", long + "bank", long + "shop"}, p.texts(".node text"))
	require.Equal(t, []string{"pay"}, p.texts(".side .token"))
}

func TestALargeModelShowsTheWordsNeighbourhood(t *testing.T) {
	model := "stateDiagram-v2\n[*] --> s0\n"
	for i := range 200 {
		model += fmt.Sprintf("s%d --> s%d : on\ns%[1]d --> s%[3]d : jump\n", i, (i+1)%200, i*7%200)
	}
	p := open(t, report(t, "cover", writeFile(t, "ring.mmd", model), "-k", "3"))
	p.press("/s150")
	p.click("[data-show=missing]")
	require.ElementsMatch(t, []string{"1", "2", "3"}, p.texts(".event .step"))
	require.Contains(t, p.texts(".node.lit text"), "s150")
	require.Contains(t, p.text(".diagram .lead"), "of 400 transitions")
	require.False(t, evaluate[bool](p, `(() => {
		const boxes = [...document.querySelectorAll(".node rect, .event")].map((each) => each.getBoundingClientRect());
		return boxes.some((a) => boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
	})()`), "states or events overlap")
}

func TestFaultsFailuresAndLossesComeFirst(t *testing.T) {
	program := writeFile(t, "p.while", "input n in 0..2;\nif [n > 0]some\n  [assert n != 2]sane")
	baseline := filepath.Join(t.TempDir(), "before.json")
	run(t, "cover", program, "-t", "n=0", "-o", baseline)
	p := open(t, report(t, "cover", program, "-t", "n=2", "--baseline", baseline))
	require.Equal(t, []string{"Reachable faults", "Tests that went wrong", "Since the baseline", "What to test next"}, p.texts("main h2")[:4])
	require.Equal(t, "✗ fail|✗ lost|✓ gained|✓ gained", p.text(".failures .badge"))
	p.click(".finding .head")
	require.Equal(t, []string{"3=1"}, p.litLines())
	require.Equal(t, "✗ failed: n=2", p.text(".detail .run"))
}

func TestSuspects(t *testing.T) {
	p := open(t, report(t, slices.Concat([]string{"locate"}, vending[1:], []string{"-s", "examples/refund.yaml"})...))
	require.Equal(t, "1|sold.T›next.T›cancel.T|1.000|1|0", p.text(".data tbody tr:first-child td"))
	require.Equal(t, "2|sold.T|0.707|1|1", p.text(".data tbody tr:nth-child(2) td"))
	p.click(".action")
	require.Equal(t, []string{"4=2", "6=3", "11=1"}, p.litLines())
	require.Equal(t, "! suspect", p.text(".detail .badge"))
	require.NotContains(t, p.text(".list .mark, .chip.lit"), "✓")
	p.press("j")
	require.Equal(t, []string{"11=1"}, p.litLines())
	require.Contains(t, p.text(".detail"), "scores 0.707 as a suspect, being in 1 failing run and 1 passing run")
}

func TestInstructionsOnOneLine(t *testing.T) {
	p := open(t, report(t, "cover", writeFile(t, "p.pga", "+f.a; f.b; -f.c; f.d; !"), "-t", "true true true", "--labels", "decisions"))
	p.click(".action")
	require.Equal(t, []string{"1=1"}, p.litLines())
	require.Equal(t, "+f.a|-f.c", p.text(".site .quiet"), "each decision says which it is")
}

func TestEveryPageOfAnEmptyProgramOpens(t *testing.T) {
	p := open(t, report(t, "cover", writeFile(t, "empty.while", ""), "-k", "1"))
	require.Equal(t, "–", p.text(".score"))
	p.press("2")
	require.Equal(t, "No word matches.", p.text(".list .empty"))
	p.press("3")
	require.Equal(t, "Poset|Control flow", p.text("main h2"))
}
