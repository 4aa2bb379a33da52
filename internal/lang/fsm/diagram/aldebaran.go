package diagram

import (
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var autHeader = text.Pattern(`(?i)^des\s*\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)$`)

// readAldebaran reads "des (START, TRANSITIONS, STATES)" and then one
// "(FROM, LABEL, TO)" a line. A label is one input, whatever it holds.
func readAldebaran(b *builder, source string) error {
	state := func(number uint64, pos lts.Pos) *chart.State {
		return b.state(strconv.FormatUint(number, 10), b.Root, pos)
	}
	var start, promised, states, found uint64
	headerLine, number := 0, 0
	for line := range strings.Lines(source) {
		number++
		pos := b.at(number)
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if headerLine == 0 {
			header := autHeader().FindStringSubmatch(line)
			if header == nil {
				return pos.Errorf("expected the header des (START, TRANSITIONS, STATES), with three numbers")
			}
			for i, field := range []*uint64{&start, &promised, &states} {
				*field, _ = strconv.ParseUint(header[i+1], 10, 64) // too large a number is refused below
			}
			if start >= states {
				return pos.Errorf("the start is state %s, but there are %s states, numbered from 0", header[1], header[3])
			}
			headerLine = number
			b.Root.Initial = []*chart.Transition{{Source: b.Root, Targets: []*chart.State{state(start, pos)}, Pos: pos}}
			continue
		}
		from, input, to, ok := splitTriple(line)
		if !ok {
			return pos.Errorf(`expected a transition (FROM, "LABEL", TO), with a number for each state`)
		}
		if max(from, to) >= states {
			return pos.Errorf("there is no state %d: the header gives %d states, numbered from 0", max(from, to), states)
		}
		if input == "i" || input == "tau" {
			b.note("hidden actions are not modelled, so tests and logs must name them like any event", input, pos)
		}
		if found++; found > chart.MaxTransitions {
			return tooManyTransitions(pos)
		}
		b.Transitions = append(b.Transitions, &chart.Transition{Source: state(from, pos), Targets: []*chart.State{state(to, pos)}, Event: input, Pos: pos})
	}
	if found != promised {
		return b.at(headerLine).Errorf("the header gives %d transitions, but the file has %d; if none is lost, correct the header", promised, found)
	}
	return nil
}

func splitTriple(line string) (from uint64, label string, to uint64, ok bool) {
	first, last := strings.IndexByte(line, ','), strings.LastIndexByte(line, ',')
	if first == last || line[0] != '(' || line[len(line)-1] != ')' {
		return 0, "", 0, false
	}
	from, fromErr := strconv.ParseUint(strings.TrimSpace(line[1:first]), 10, 64)
	to, toErr := strconv.ParseUint(strings.TrimSpace(line[last+1:len(line)-1]), 10, 64)
	label = strings.TrimSpace(line[first+1 : last])
	if len(label) >= 2 && label[0] == '"' && label[len(label)-1] == '"' {
		label = strings.TrimSpace(strings.ReplaceAll(label[1:len(label)-1], `\"`, `"`))
	}
	return from, label, to, fromErr == nil && toErr == nil && label != ""
}
