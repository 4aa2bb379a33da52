package fsm

import (
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// extender lengthens the witnesses of a deterministic model, so that each shows
// many words. A witness for every word would take many times the report's room.
type extender struct {
	*automaton
	windows *kwords.Set // of k-1 labels
	// turns counts the times that each window was left, or at k=1 each state.
	// It is left by each transition in turn, so the first times make new words.
	turns []int32
}

// extraEvents is how many events may be added to even the shortest witness.
const extraEvents = 50

func (a *automaton) newExtender(k int) *extender {
	return &extender{automaton: a, windows: kwords.NewSet(k - 1)}
}

// extend goes on from the events that end in a word. Where it makes no new
// word, it goes no further than it would take to come back from the start.
func (r *extender) extend(events []event, word kwords.Word) []event {
	stem, useful := len(events), len(events)
	window, state := r.windows.Add(word), r.starts[0]
	for _, e := range events {
		state = r.transitions[r.matching(state, e)[0]].to
	}
	for len(events) < 2*stem+extraEvents && len(events) < useful+stem && !r.isDeadEnd(state) {
		out, turn := r.out[state], r.leave(window, state)
		id := out[turn%len(out)]
		if events = append(events, r.eventFor(id)); turn < len(out) {
			useful = len(events)
		}
		window, state = r.windows.Slide(window, r.transitions[id].label), r.transitions[id].to
	}
	return events[:useful]
}

// leave counts a turn, and returns the number of those before it.
func (r *extender) leave(window kwords.ID, state lts.Node) int {
	i := int(window)
	if r.windows.K() == 0 {
		i = int(state)
	}
	if lacking := i + 1 - len(r.turns); lacking > 0 {
		r.turns = append(r.turns, make([]int32, lacking)...)
	}
	r.turns[i]++
	return int(r.turns[i] - 1)
}
