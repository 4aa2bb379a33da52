package draft

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/sempath/sempath/internal/text"
)

// WriteMermaid writes the model with one paragraph for each state.
func (m *Model) WriteMermaid(w io.Writer) error {
	out, names := bufio.NewWriter(w), m.names()
	fmt.Fprintf(out, "stateDiagram-v2\n")
	fmt.Fprintf(out, "  %%%% A draft that allows the sequences of %s that the logs hold. Rename the states,\n", text.Count(m.k, "event"))
	fmt.Fprintf(out, "  %%%% remove the arrows that are faults, and add those that are yet to be tested.\n")
	fmt.Fprintf(out, "  %%%% sempath:arrows whole\n  [*] --> %s\n", names[0])
	stopped, _ := m.stops()
	for s, arrows := range m.states {
		if len(arrows) == 0 {
			fmt.Fprintf(out, "\n  %s --> [*]\n", names[s])
			continue
		}
		var counts []string
		for _, a := range arrows {
			counts = append(counts, escape(text.Shorten(a.event, 40))+" "+text.Number(a.count))
		}
		if stopped[s] > 0 {
			counts = append(counts, text.Count(stopped[s], "run")+" stopped here")
		}
		fmt.Fprintf(out, "\n  %%%% seen: %s\n", strings.Join(counts, "; "))
		for _, a := range arrows {
			fmt.Fprintf(out, "  %s --> %s: %s\n", names[s], names[a.to], escape(a.event))
		}
	}
	return out.Flush()
}

// names calls each state after the event that most often leads to it from another.
func (m *Model) names() []string {
	entries := make([]arrow, len(m.states))
	for s, arrows := range m.states {
		for _, a := range arrows {
			if a.to != s && a.count > entries[a.to].count {
				entries[a.to] = a
			}
		}
	}
	names, taken := make([]string, len(m.states)), map[string]bool{}
	for s, entry := range entries {
		name := "After" + identifier(entry.event)
		if s == 0 {
			name = "Start"
		} else if len(m.states[s]) == 0 {
			name = "Finished"
		}
		names[s] = name
		for n := 2; taken[names[s]]; n++ {
			names[s] = name + "_" + strconv.Itoa(n)
		}
		taken[names[s]] = true
	}
	return names
}

// identifier spells the first words of an event in camel case.
func identifier(event string) string {
	const enough = 24
	var name []rune
	for word := range strings.FieldsFuncSeq(event, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(name) < enough {
			if word == strings.ToUpper(word) {
				word = strings.ToLower(word)
			}
			letters := []rune(word)
			name = append(append(name, unicode.ToUpper(letters[0])), letters[1:min(len(letters), enough)]...)
		}
	}
	return string(name)
}

// escape writes as Mermaid's entity codes the characters that would be syntax or markup.
func escape(event string) string {
	var escaped strings.Builder
	for _, r := range strings.Join(strings.Fields(event), " ") {
		if strings.ContainsRune("#;:%&<>{}\\`\"", r) || !unicode.IsPrint(r) {
			fmt.Fprintf(&escaped, "#%d;", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
