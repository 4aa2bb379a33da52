package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns s on one line, with each control character, bidirectional
// override and stray byte written as an escape, so that it cannot steer a
// terminal or break a format.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if steers(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// Shorten cuts s to at most width characters, ending in "…" if it was longer.
func Shorten(s string, width int) string {
	cut, count := 0, 0
	for i := range s {
		if count == width-1 {
			cut = i
		}
		if count++; count > width {
			return s[:cut] + "…"
		}
	}
	return s
}

// Excerpt returns source code as a report quotes it: on one line, and short.
func Excerpt(source string) string {
	const width, enough = 120, 4096
	return Shorten(strings.Join(strings.Fields(Shorten(source, enough)), " "), width)
}

// Number writes n with commas between its thousands.
func Number[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes n with a noun whose plural ends in s: "1 test", "2,048 tests".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins items as a sentence does: "a, b and c".
func List(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// Some lists the first few items, and counts the rest.
func Some(items []string) string {
	const room = 5
	if len(items) <= room+1 {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:room], ", ") + " and " + Number(len(items)-room) + " more"
}
