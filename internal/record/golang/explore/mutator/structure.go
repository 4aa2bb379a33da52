package mutator

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/seeds"
)

// Most textual formats are lists of items between some of these.
const (
	separators = "\n,;|./& "
	openers    = "([{\"'`"
	closers    = ")]}\"'`"
)

// changeStructure makes an edit that tends to leave a text well-formed: to
// whole items of a list, or to all that is between two brackets or quotes.
func (b *builder) changeStructure(text string, s api.Slot) string {
	other := draw(b, s, texts)
	if b.percent(30) {
		other = text
	}
	from, to, enclosed := b.enclosed(text)
	if !enclosed || b.percent(40) {
		from, to, enclosed = 0, len(text), false
	}
	if start, end, ok := b.enclosed(other); ok && enclosed && b.percent(60) {
		other = other[start:end]
	}
	var put string
	switch roll := b.rng.IntN(100); {
	case enclosed && roll < 25:
	case enclosed && roll < 40:
		put = other
	default:
		put = b.changeItems(text[from:to], other)
	}
	text = text[:from] + put + text[to:]
	return text[:min(len(text), seeds.MaxText)]
}

// enclosed picks what lies between a bracket or a quote and its match.
func (b *builder) enclosed(text string) (from, to int, ok bool) {
	var open []int
	for i, count := 0, 0; i < len(text); i++ {
		if last := len(open) - 1; last >= 0 && text[i] == closers[strings.IndexByte(openers, text[open[last]])] {
			if count++; b.rng.IntN(count) == 0 {
				from, to, ok = open[last]+1, i, true
			}
			open = open[:last]
		} else if strings.IndexByte(openers, text[i]) >= 0 {
			open = append(open, i)
		}
	}
	return from, to, ok
}

// changeItems drops or indents an item of a list, or brings in one of another.
func (b *builder) changeItems(list, other string) string {
	separator := ","
	if present := slices.DeleteFunc(strings.Split(separators, ""), func(s string) bool {
		return !strings.Contains(list, s) && !strings.Contains(other, s)
	}); len(present) > 0 {
		separator = present[min(b.few(len(present)), b.rng.IntN(len(present)))]
	}
	items, item := strings.Split(list, separator), pick(b.Mutator, strings.Split(other, separator))
	switch at, roll := b.rng.IntN(len(items)), b.rng.IntN(100); {
	case roll < 10:
		items = slices.Delete(items, at, at+1)
	case roll < 20:
		items[at] = " " + items[at]
	case roll < 35:
		items[at] = item
	default:
		items = slices.Insert(items, b.rng.IntN(len(items)+1), item)
	}
	return strings.Join(items, separator)
}
