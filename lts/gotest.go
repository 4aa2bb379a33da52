package lts

import "strings"

// GoBody returns the statements of a test that is written in Go, a line each, with no outer indentation.
func (t Test) GoBody() (lines []string) {
	_, rest, _ := strings.Cut(t.Go, "\nfunc "+t.Name+"(")
	_, rest, _ = strings.Cut(rest, "\n")
	for line := range strings.Lines(rest) {
		if line == "}\n" {
			break
		}
		lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(line, "\t"), "\n"))
	}
	return lines
}
