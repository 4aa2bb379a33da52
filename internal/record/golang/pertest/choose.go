package pertest

import (
	"regexp"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// listed finds a name at the end of a line, which TestMain may have begun.
var listed = text.Pattern(`(?m)((?:Test|Example|Fuzz|Benchmark)[\p{L}\p{Nd}_]*)\r?$`)

// namesIn reads the output of -test.list. Other output may add names, which then run nothing.
func namesIn(listing string) (names []string) {
	seen := map[string]bool{}
	for _, match := range listed().FindAllStringSubmatch(listing, -1) {
		if name := match[1]; !strings.HasPrefix(name, "Benchmark") && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

// choice is a test, with the value of -run that runs what the user asked for of it and nothing else.
type choice struct{ name, pattern string }

// choose applies the user's -run.
func choose(names []string, run string) (chosen []choice, err error) {
	patterns := make([][]string, len(names))
	for _, alternative := range split(run, '|') {
		top := split(alternative, '/')[0]
		matcher, err := regexp.Compile(top)
		if err != nil {
			return nil, err
		}
		for i, name := range names {
			if matcher.MatchString(name) {
				patterns[i] = append(patterns[i], "^"+name+"$"+alternative[len(top):])
			}
		}
	}
	for i, name := range names {
		if len(patterns[i]) > 0 {
			chosen = append(chosen, choice{name, strings.Join(patterns[i], "|")})
		}
	}
	return chosen, nil
}

// split cuts a pattern where package testing does: at each separator that is outside all brackets.
func split(pattern string, separator byte) (parts []string) {
	classes, groups, from := 0, 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			classes++
		case c == ']':
			classes = max(classes-1, 0)
		case classes > 0:
		case c == '(':
			groups++
		case c == ')':
			groups--
		case c == separator && groups == 0:
			parts, from = append(parts, pattern[from:i]), i+1
		}
	}
	return append(parts, pattern[from:])
}
