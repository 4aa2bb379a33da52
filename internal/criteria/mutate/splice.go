package mutate

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/lts"
)

// splice replaces the tokens from start up to end.
type splice struct {
	start, end int
	with       []token
}

// script is splices in order, none of which overlap.
type script []splice

func (s script) apply(tokens []token) []token {
	return s.appendApplied(make([]token, 0, len(tokens)+8), tokens)
}

func (s script) appendApplied(result, tokens []token) []token {
	done := 0
	for _, e := range s {
		result, done = append(append(result, tokens[done:e.start]...), e.with...), e.end
	}
	return append(result, tokens[done:]...)
}

// sorted puts splices in order, and reports whether none overlap.
func sorted(s script) bool {
	slices.SortStableFunc(s, func(a, b splice) int { return a.start - b.start })
	for i := 1; i < len(s); i++ {
		if s[i].start < s[i-1].end {
			return false
		}
	}
	return true
}

// Hunk is a part of a diff between two programs, each spelled with one statement a line.
type Hunk struct {
	At             lts.Pos // of the first statement that is changed, or of the one that the new lines go before
	Removed, Added []string
}

// diff widens each splice to whole lines.
func (p *source) diff(s script) (hunks []Hunk) {
	startsLine := func(tokens []token, i int) bool { return i == 0 || tokens[i-1].endsLine() }
	for len(s) > 0 {
		start := s[0].start
		for !startsLine(p.tokens, start) {
			start--
		}
		var added []token
		end := s[0].start
		for added = append(added, p.tokens[start:end]...); ; {
			if len(s) > 0 && s[0].start == end {
				added, end, s = append(added, s[0].with...), s[0].end, s[1:]
			} else if startsLine(p.tokens, end) && startsLine(added, len(added)) {
				break
			} else {
				added, end = append(added, p.tokens[end]), end+1
			}
		}
		hunks = append(hunks, Hunk{p.places[start], lines(p.tokens[start:end]), lines(added)})
	}
	return hunks
}

// maxIndent keeps the diff of a deeply nested program in proportion to the program.
const maxIndent = 20

// lines spells whole lines of tokens with indentation, and without an empty else.
func lines(tokens []token) (spelled []string) {
	depth := 0
	for line := range strings.Lines(strings.ReplaceAll(spell(tokens), "} else {\n}\n", "}\n")) {
		if line[0] == '}' {
			depth = max(depth-1, 0)
		}
		spelled = append(spelled, strings.Repeat("  ", min(depth, maxIndent))+strings.TrimSuffix(line, "\n"))
		if strings.HasSuffix(line, "{\n") {
			depth++
		}
	}
	return spelled
}

// inline spells any tokens on one line.
func inline(tokens []token) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(spell(tokens), "} else {\n}\n", "}\n")), " ")
}
