package diagram

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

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

// trigger is one event of a label, with what belongs to it.
type trigger struct {
	input    string
	guards   []string // in their brackets
	action   string   // the output, and any assignments
	internal bool     // it leaves no state
}

type label struct {
	triggers     []trigger // at least one
	listed       bool      // separators told events apart
	severalLines bool      // lines alone did
	runsOn       bool      // an output may hide further events, as in "a/x, b, c/y"
}

// parseLabel reads "a, b [guard] / out", and lists of such, a line each or
// with separators between.
func (b *builder) parseLabel(a arrow, spaced bool) label {
	var l label
	lines := b.logicalLines(a.label)
	switch {
	case b.WholeArrows:
		return label{triggers: []trigger{b.wholeTrigger(a.label)}}
	case a.stacked && len(lines) > 1 && indexOutside(lines[0], "/") < 0:
		l.addInputs(lines[0], strings.Join(lines[1:], " "))
		lines, l.listed = nil, false
	}
	for _, line := range lines {
		parts := splitOutside(line, ",;|")
		withOutput := slices.DeleteFunc(slices.Clone(parts), func(p string) bool { return indexOutside(p, "/") < 0 || b.isAssignment(p) })
		if len(parts) == 0 || len(withOutput) < len(parts) {
			parts, l.runsOn = []string{line}, l.runsOn || len(withOutput) > 1
		}
		l.listed = l.listed || len(parts) > 1
		for _, part := range parts {
			inputs, output := cutOutput(part, spaced)
			if rest, guards := cutGuards(output); b.dialect == stateless || b.mentionsVariable(strings.Join(guards, "")) && strings.HasPrefix(output, rest+" ") {
				inputs, output = strings.TrimSpace(inputs+" "+strings.Join(guards, " ")), rest
			}
			l.addInputs(inputs, output)
			l.severalLines = l.severalLines || len(lines) > 1 && output == "" && b.dialect != stateless
		}
	}
	if len(l.triggers) == 0 {
		l.triggers = []trigger{{}}
	}
	return l
}

// wholeTrigger takes all of a label for its event, but what speaks of declared variables.
func (b *builder) wholeTrigger(s string) trigger {
	t := trigger{input: strings.Join(strings.Fields(s), " ")}
	outside(t.input, func(i int) bool {
		if t.input[i] == '/' && slices.ContainsFunc(splitOutside(t.input[i+1:], ",;"), b.isAssignment) {
			t.action = t.input[i+1:]
			if b.isAssignment(splitOutside(t.action, ",;")[0]) {
				return false
			}
		}
		return true
	})
	if t.action != "" {
		t.input, t.action = strings.TrimSpace(t.input[:len(t.input)-len(t.action)-1]), strings.TrimSpace(t.action)
	}
	if input, guards := cutGuards(t.input); b.mentionsVariable(strings.Join(guards, "")) {
		t.input, t.guards = input, guards
	}
	return t
}

// logicalLines joins each line that plainly continues another to that one.
func (b *builder) logicalLines(s string) []string {
	var groups [][]string
	depth, continued := 0, false
	for line := range strings.SplitSeq(s, "\n") {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		if output, points := strings.CutPrefix(line, "→"); points && len(groups) > 0 {
			line = "/" + output
		}
		if len(groups) > 0 && !continued && depth <= 0 && b.isAssignment(line) {
			line, continued = "; "+line, true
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

var request = text.Pattern(`^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) /\S`)

func cutOutput(s string, spaced bool) (inputs, output string) {
	slash := indexOutside(s, "/")
	if slash < 0 {
		return s, ""
	}
	isPath := request().MatchString(s)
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
	l.listed = l.listed || len(parts) > 1
	first := len(l.triggers)
	for _, part := range parts {
		input, guards := cutGuards(part)
		l.triggers = append(l.triggers, trigger{input: unquote(input), guards: guards, action: unquote(output)})
	}
	// In UML's "a, b [guard]", the guard is that of both.
	others, last := l.triggers[first:len(l.triggers)-1], l.triggers[len(l.triggers)-1]
	if indexOutside(inputs, "|") < 0 && !slices.ContainsFunc(others, func(t trigger) bool { return t.guards != nil }) {
		for i := range others {
			others[i].guards = last.guards
		}
	}
}

// cutGuards splits "push [paid] [open]" before its first guard, and each from the next.
func cutGuards(s string) (rest string, guards []string) {
	open := indexOutside(s, "[")
	if open < 0 || !isGuard(s[:open], s[open:]) {
		return s, nil
	}
	for _, guard := range splitOutside(s[open:], " ") {
		if guards = append(guards, guard); guard[0] != '[' || guard[len(guard)-1] != ']' {
			return strings.TrimSpace(s[:open]), []string{s[open:]}
		}
	}
	return strings.TrimSpace(s[:open]), guards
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
