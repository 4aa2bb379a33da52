package diagram

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/lts"
)

// arrow is an edge as DOT and Mermaid draw it, before its label is understood.
type arrow struct {
	from, to int
	label    string // with \n between its lines
	pos      lts.Pos
	// stacked says that a second line is the output, as in learning tools' HTML labels.
	stacked bool
	// final says that the arrow points at the mark for an end.
	final   bool
	ignored bool
}

// addArrows turns arrows into transitions.
func (b *builder) addArrows(arrows []arrow) {
	spaced := slashesAreSpaced(arrows)
	goesOn := map[int]bool{}
	for _, a := range arrows {
		goesOn[a.from] = goesOn[a.from] || !a.final || strings.TrimSpace(a.label) != ""
	}
	for _, a := range arrows {
		name := b.States[a.from].ID + " -> " + b.States[a.to].ID
		if a.final && strings.TrimSpace(a.label) == "" {
			if goesOn[a.from] {
				b.note("a run ends only in a state with no way out, so these arrows to an end are left out", name, a.pos)
			}
			continue
		}
		label := parseLabel(a.label, a.stacked, spaced)
		for _, guard := range label.guards {
			b.note("guards are not modelled, so each is taken to be able to hold", guard, a.pos)
		}
		if label.severalLines {
			b.note("each line of these labels is read as an event", name, a.pos)
		}
		if label.runsOn {
			b.note("all that follows the first slash of these labels is read as one output; give each event its own output, or its own line", name, a.pos)
		}
		if probability.MatchString(a.label) {
			b.note("probabilities are not modelled, so each is read as a part of its label's names", a.label, a.pos)
		}
		for _, t := range label.triggers {
			if t.input == "" {
				t.input = b.States[a.to].ID
				b.note("an edge that names no event takes the id of its target for one", name, a.pos)
			}
			b.add(Transition{From: a.from, To: a.to, Input: t.input, Output: t.output, Pos: a.pos, Ignored: a.ignored})
		}
	}
}

// probability is how learning tools end the label of a stochastic transition.
var probability = regexp.MustCompile(`:\s*(0\.\d+|1\.0+)$`)

// slashesAreSpaced reports whether most labels with a slash write "in / out".
// Then a slash with no spaces around it may be part of an input, like a path.
func slashesAreSpaced(arrows []arrow) bool {
	lead := 0
	for _, a := range arrows {
		if strings.Contains(a.label, " / ") {
			lead++
		} else if strings.Contains(a.label, "/") {
			lead--
		}
	}
	return lead > 0
}

type trigger struct{ input, output string }

type label struct {
	triggers     []trigger // at least one
	guards       []string
	severalLines bool // lines alone told the events apart
	runsOn       bool // an output may hide further events, as in "a/x, b, c/y"
}

// parseLabel reads "a, b [guard] / out", and lists of such, a line each or
// with separators between.
func parseLabel(s string, stacked, spaced bool) label {
	var l label
	lines := logicalLines(s)
	if stacked && len(lines) > 1 && indexOutside(lines[0], "/") < 0 {
		l.addInputs(lines[0], strings.Join(lines[1:], " "))
		lines = nil
	}
	for _, line := range lines {
		parts := splitOutside(line, ",;|")
		withOutput := slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return indexOutside(p, "/") < 0 })
		if len(parts) == 0 || len(withOutput) < len(parts) {
			parts, l.runsOn = []string{line}, l.runsOn || len(withOutput) > 1
		}
		for _, part := range parts {
			inputs, output := cutOutput(part, spaced)
			l.addInputs(inputs, output)
			l.severalLines = l.severalLines || len(lines) > 1 && output == ""
		}
	}
	if len(l.triggers) == 0 {
		l.triggers = []trigger{{}}
	}
	return l
}

// logicalLines joins each line that plainly continues another to that one.
func logicalLines(s string) []string {
	var groups [][]string
	depth, continued := 0, false
	for line := range strings.SplitSeq(s, "\n") {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		if output, points := strings.CutPrefix(line, "→"); points && len(groups) > 0 {
			line = "/" + output
		}
		if len(groups) == 0 || !continued && depth <= 0 && !strings.Contains("/[(&", line[:1]) {
			groups, depth = append(groups, nil), 0
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], line)
		depth += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
		continued = strings.Contains("/,|&", line[len(line)-1:])
	}
	lines := make([]string, len(groups))
	for i, group := range groups {
		lines[i] = strings.Join(group, " ")
	}
	return lines
}

var request = regexp.MustCompile(`^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) /\S`)

func cutOutput(s string, spaced bool) (inputs, output string) {
	slash := indexOutside(s, "/")
	if slash < 0 {
		return s, ""
	}
	isPath := request.MatchString(s)
	if i := indexOutside(s+" ", " / "); i >= 0 && (spaced || isPath) {
		slash = i + 1
	} else if isPath {
		return s, ""
	}
	return s[:slash], strings.TrimSpace(s[slash+1:])
}

func (l *label) addInputs(inputs, output string) {
	parts := splitOutside(inputs, ",|")
	if len(parts) == 0 {
		parts = []string{strings.TrimSpace(inputs)} // nothing, or a separator that is itself the event
	}
	for _, input := range parts {
		if open := indexOutside(input, "["); open >= 0 && isGuard(input[:open], input[open:]) {
			l.guards = append(l.guards, input[open:])
			input = strings.TrimSpace(input[:open])
		}
		l.triggers = append(l.triggers, trigger{unquote(input), unquote(output)})
	}
}

// isGuard tells "push [paid]" and "push[paid]" from the event "send[0]".
func isGuard(event, bracket string) bool {
	if !strings.HasSuffix(bracket, "]") {
		return false
	}
	return strings.HasSuffix(event, " ") || strings.Trim(bracket, "[]0123456789") != ""
}

func unquote(s string) string {
	if len(s) > 2 && s[0] == '"' && strings.IndexByte(s[1:], '"') == len(s)-2 {
		return s[1 : len(s)-1]
	}
	return s
}

// outside calls visit with each offset of s that is not within brackets or
// quotes, until it returns false.
func outside(s string, visit func(i int) bool) {
	depth, quoted := 0, false
	for i := range len(s) {
		if depth == 0 && !quoted && !visit(i) {
			return
		}
		switch c := s[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
}

func indexOutside(s, sub string) int {
	found := -1
	outside(s, func(i int) bool {
		if strings.HasPrefix(s[i:], sub) {
			found = i
		}
		return found < 0
	})
	return found
}

// splitOutside splits s at the separators, and leaves out empty parts.
func splitOutside(s, separators string) []string {
	var parts []string
	from := 0
	cut := func(to int) {
		if part := strings.TrimSpace(s[from:to]); part != "" {
			parts = append(parts, part)
		}
		from = to + 1
	}
	outside(s, func(i int) bool {
		if strings.IndexByte(separators, s[i]) >= 0 {
			cut(i)
		}
		return true
	})
	cut(len(s))
	return parts
}
