package browser

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// manyWords is a report with 1,000 missing 3-words.
func manyWords(t *testing.T) string {
	model := "stateDiagram-v2\n[*] --> s\n"
	for i := range 10 {
		model += fmt.Sprintf("s --> s : e%d\n", i)
	}
	return report(t, "cover", writeFile(t, "many.mmd", model), "-k", "3")
}

func (p page) isInView(selector string) bool {
	p.t.Helper()
	return evaluate[bool](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].some((element) => {
		const box = element.getBoundingClientRect();
		return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})`, selector))
}

const (
	farWord  = "#view=words&show=all&w=s+-e4-%3E+s&w=s+-e6-%3E+s&w=s+-e6-%3E+s"
	position = ".detail .buttons .quiet"
	chosen   = ".list [aria-current]"
)

func TestLinksFiltersAndBackKeepThePlace(t *testing.T) {
	p := newPage(t)
	p.visit(address(manyWords(t)) + farWord)
	const scrolled = `document.querySelector(".list").scrollTop`
	requirePlace := func(after string) {
		require.Equal(t, "467 of 1,000", p.text(position), after)
		require.True(t, p.isInView(chosen), after)
	}
	requirePlace("a link")
	before := evaluate[float64](p, scrolled)

	p.click("[data-show=missing]")
	requirePlace("a filter that has the word")
	p.click("[data-show=gaps]")
	require.Equal(t, "1 of 10", p.text(position))
	p.back()
	requirePlace("Back from a filter")
	p.back()
	require.Equal(t, "all", evaluate[string](p, `document.querySelector("[aria-pressed=true]").dataset.show`))
	require.InDelta(t, before, evaluate[float64](p, scrolled), 1)

	p.click(".diagram .event:not(.lit) > text")
	p.back()
	requirePlace("Back from a mark")
	p.press("12")
	requirePlace("another page")
	require.InDelta(t, before, evaluate[float64](p, scrolled), 1)

	p.click(".list .more")
	p.press("j")
	require.Equal(t, "468 of 1,000", p.text(position))
}

func TestAPhoneGoesBackToTheSameRow(t *testing.T) {
	p := newPage(t)
	p.resize(390, 740, 1)
	p.visit(address(manyWords(t)) + farWord)
	p.click(".back")
	require.True(t, p.isInView(chosen))
	p.click(".list li:nth-last-child(2) a")
	require.Zero(t, evaluate[float64](p, "scrollY"))
	p.back()
	require.True(t, p.isInView(".list li:nth-last-child(2) a[aria-current]"))
}

func TestTheKeysSkipTheListAndLeaveTheSearch(t *testing.T) {
	p := open(t, manyWords(t))
	within := func(selector string) bool {
		return evaluate[bool](p, fmt.Sprintf(`!!document.activeElement.closest(%q)`, selector))
	}
	p.press("/e7" + escape)
	require.True(t, within(".list"))
	p.click("[data-show=all]")
	p.press("l" + tabKey + tabKey) // past the button for more
	require.True(t, within(".stage"))
	p.press("ls")
	require.True(t, within(".pane"))
}

func TestTheThemeIsRemembered(t *testing.T) {
	file := report(t, vending...)
	const background = `getComputedStyle(document.body).backgroundColor`
	p := open(t, file)
	before := evaluate[string](p, background)
	p.press("t")
	require.NotEqual(t, before, evaluate[string](open(t, file), background))
}
