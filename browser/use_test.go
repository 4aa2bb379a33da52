package browser

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

var screenshot = flag.String("screenshot", "", "write the picture for the docs to this `file`; pngquant then makes it small")

// catchCopies stands in for the clipboard, which a headless browser does not share.
func (p page) catchCopies() {
	evaluate[bool](p, `!!(navigator.clipboard.writeText = async (text) => { window.copied = text })`)
}

func TestTheKeysAloneFindAndCopyAWitness(t *testing.T) {
	p := open(t, report(t, spool...))
	p.catchCopies()
	p.press("/release hold")
	require.Equal(t, "heldreleasequeuedholdheld", p.text(".list .word"))
	p.press(" nowhere")
	require.Equal(t, "No word matches.", p.text(".list .empty"))

	p.press(escape)
	require.Len(t, p.texts(".list li"), 19)
	p.press(arrowDown + enter + "jjk")
	require.Equal(t, "3 of 19", p.text(".detail .buttons .quiet"))
	require.Equal(t, "true", evaluate[string](p, `document.activeElement.ariaCurrent`))
	p.press("c")
	require.Equal(t, p.text(".detail .witness code"), evaluate[string](p, "window.copied"))

	const background = `getComputedStyle(document.body).backgroundColor`
	before := evaluate[string](p, background)
	p.press("t")
	require.NotEqual(t, before, evaluate[string](p, background))
	p.press("3")
	require.Equal(t, "Tests", p.text("header [aria-current]"))
}

func TestALinkLeadsBackToItsWord(t *testing.T) {
	file := report(t, vending...)
	p := open(t, file)
	p.catchCopies()
	p.click(".scores tr:nth-child(3) a")
	p.click(".list li:nth-child(5) a")
	steps := p.text(".detail .steps li")
	p.click(".detail .buttons .copy")

	again := newPage(t)
	again.visit(evaluate[string](p, "window.copied"))
	require.Equal(t, steps, again.text(".detail .steps li"))
	require.Len(t, again.texts(".detail .steps li"), 2)
	require.Len(t, again.texts(".list [aria-current]"), 1)

	stale := newPage(t)
	stale.visit(address(file) + "#view=words&k=9&show=none&pane=none&w=gone.T&w=next.T")
	require.Equal(t, "This report does not list the word gone.T next.T.", stale.text(".stage .remark"))
}

func TestAMarkOnTheSourceListsTheWordsThroughIt(t *testing.T) {
	p := open(t, report(t, vending...))
	p.click(".action")
	p.click(`[data-line="11"] .chip.partial`)
	require.Equal(t, "sold.T›next.T›cancel.T", p.text(".list .word"))
}

func TestNothingIsWiderThanAPhone(t *testing.T) {
	for _, args := range [][]string{charger, spool} {
		p := open(t, report(t, args...))
		p.resize(360, 740, 1)
		for _, selector := range []string{".brand", ".action", ".back", "header .tabs :nth-child(3)", "header .tabs :nth-child(4)"} {
			p.click(selector)
			require.LessOrEqual(t, evaluate[int](p, "document.documentElement.scrollWidth"), 360, selector)
		}
	}
}

func TestTheDrawingsLoad(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	p := open(t, report(t, vending...))
	p.press("4")
	require.Equal(t, 2, evaluate[int](p, `Promise.all([...document.images].map((image) => image.decode())).then((all) => all.length)`))
}

func TestHostileTextStaysText(t *testing.T) {
	const (
		hostile = "</script><img src=x>&amp;'{{script}}\x1b[2J\t."
		shown   = `</script><img src=x>&amp;'{{script}}\x1b[2J`
	)
	name, err := json.Marshal(hostile + `"`)
	require.NoError(t, err)
	event, err := json.Marshal("<i>&'\x1b")
	require.NoError(t, err)
	model := writeFile(t, "m.aut", "des (0, 2, 2)\n(0, \"<i>&'\x1b\", 1)\n(1, \"<i>&'\x1b\", 0)\n")
	for subject, test := range map[string]string{
		writeFile(t, "a&b'.while", "if (x > 0) skip // \""+hostile): fmt.Sprintf(`{"name": %s, "inputs": {"x": 0}}`, name),
		model: fmt.Sprintf(`{"name": %s, "stream": [%s]}`, name, event),
	} {
		p := open(t, report(t, "cover", subject, "-s", writeFile(t, "suite.json", `{"tests": [`+test+`]}`), "-k", "1"))
		require.Contains(t, evaluate[string](p, "document.title"), subject)
		seen := ""
		for _, key := range []string{"1", "2", "3", "4"} {
			p.press(key)
			require.Empty(t, p.texts("i, img:not([alt])"))
			seen += p.text("main")
		}
		require.NotContains(t, seen, "\x1b")
		require.Contains(t, seen, shown+`\t."`, "the test's name")
		if subject == model {
			require.Contains(t, seen, `✗ <i>&'\x1b`, "the event, on the diagram")
		} else {
			require.Contains(t, seen, `// "`+shown+"\t.", "the source")
		}
	}
}

// TestScreenshot goes to the view that the README shows, and with -screenshot keeps the picture.
func TestScreenshot(t *testing.T) {
	p := open(t, report(t, vending...))
	p.resize(1080, 640, 1.5)
	p.click(".finding:nth-child(2) .head")
	p.click("[data-show=all]")
	p.click(".list li:has(.missing) ~ li:has(.missing) a")
	require.Contains(t, p.text("body"), "-t '1 2 0'")
	if *screenshot != "" {
		require.NoError(t, os.WriteFile(*screenshot, p.screenshot(), 0o644))
	}
}
