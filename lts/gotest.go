package lts

import (
	"slices"
	"strings"
)

// GoBody returns the statements of a test that is written in Go, a line each, with no outer indentation.
// They are for reading: what only sets up virtual time is left out.
func (t Test) GoBody() (lines []string) {
	_, rest, _ := strings.Cut(t.Go, "\nfunc "+t.Name+"(")
	_, rest, _ = strings.Cut(rest, "\n")
	for line := range strings.Lines(rest) {
		if line == "}\n" {
			break
		}
		lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(line, "\t"), "\n"))
	}
	return withoutSynctest(lines)
}

// withoutSynctest puts the body of a call of synctest.Test in its place. Of what comes before the call, only a loop around it stays.
func withoutSynctest(lines []string) (plain []string) {
	const opening = "synctest.Test(t, func(t *testing.T) {"
	from := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == opening })
	if from < 0 {
		return lines
	}
	to := from + slices.Index(lines[from:], strings.TrimSuffix(lines[from], opening)+"})")
	for i, line := range lines {
		switch {
		case i < from && strings.HasPrefix(line, "for "), i > to:
			plain = append(plain, line)
		case from < i && i < to && strings.TrimSpace(line) != "synctest.Wait()":
			plain = append(plain, strings.TrimPrefix(line, "\t"))
		}
	}
	return plain
}
