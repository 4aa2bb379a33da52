package diagram

import (
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// looplabLine is any line of the Mermaid flowchart that looplab/fsm writes. Its
// groups are an id, and then a name, or an event and a target, or nothing for the current state.
var looplabLine = text.Pattern(`^\s*(?:graph LR|(?:style )?(id\d+)(?:\[(.*)\]| --> \|(.*)\| (id\d+)| fill:#\w+))?\s*$`)

func isLooplabFlowchart(source string) bool {
	for line := range strings.Lines(source) {
		if !looplabLine().MatchString(line) {
			return false
		}
	}
	return strings.Contains(source, "graph LR")
}

func readLooplabFlowchart(b *builder, source string) {
	for i, line := range strings.Split(source, "\n") {
		m, pos := looplabLine().FindStringSubmatch(line), b.at(i+1)
		state := func(id string) *chart.State { return b.state(id, b.Root, pos) }
		switch {
		case m[2] != "":
			state(m[1]).ID = m[2]
		case m[4] != "":
			b.arrows = append(b.arrows, arrow{from: state(m[1]), to: state(m[4]), label: m[3], pos: pos})
		case m[1] != "":
			b.startAtCurrent(state(m[1]), pos, true)
		}
	}
}

// startAtCurrent takes a highlighted state for the start. That is sure if a library drew it.
func (b *builder) startAtCurrent(s *chart.State, pos lts.Pos, sure bool) {
	b.arrows = append(b.arrows, arrow{from: b.Root, to: s, initial: true, pos: pos})
	b.guessStart("the highlighted state", s, pos, sure)
}
