// Package draft makes a state machine to which logs conform, for a person to edit.
//
// It takes the last k-1 events of a run for its state, as van der Aalst and
// others do to mine a transition system, and then joins the states that allow
// the same futures by Moore's minimisation. Every sequence of k events that the
// machine allows has thus come in the logs.
package draft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxWindows is far beyond what a person could read, and bounds the minimisation.
const maxWindows = 20_000

// Model is a deterministic state machine that starts in state 0.
type Model struct {
	k      int
	runs   int64
	states [][]arrow // the arrows out of each
}

type arrow struct {
	event string
	to    int
	count int64
}

// New drafts the model of the logs in a tally.
func New(tally *eventlog.Tally) (*Model, error) {
	windows, events := tally.Windows()
	switch {
	case len(windows) == 0:
		return nil, errors.New("the logs hold no event to draft a model from")
	case len(windows) > maxWindows:
		return nil, fmt.Errorf("the logs hold more than %s different sequences, too many for a model; lower -k, pick the event with --event or --match, or tell runs apart with --run",
			text.Number(maxWindows))
	}
	m := &Model{k: tally.K, runs: tally.Runs, states: [][]arrow{nil}}
	numbers := map[string]int{fmt.Sprint(kwords.Word{}): 0}
	state := func(history kwords.Word) int {
		number, known := numbers[fmt.Sprint(history)]
		if !known {
			number, m.states = len(m.states), append(m.states, nil)
			numbers[fmt.Sprint(history)] = number
		}
		return number
	}
	for _, w := range windows {
		last := len(w.Word) - 1
		if event := nameOf(events, w.Word[last]); !utf8.ValidString(event) {
			return nil, w.First.Errorf("the event %q is not UTF-8, so no model can name it; convert the log, as with iconv -f latin1 -t utf-8", text.Shorten(event, 60))
		}
		from, to := state(w.Word[:last]), state(w.Word[max(0, len(w.Word)-m.k+1):])
		m.states[from] = append(m.states[from], arrow{nameOf(events, w.Word[last]), to, w.Count})
	}
	for _, arrows := range m.states {
		slices.SortFunc(arrows, func(a, b arrow) int { return cmp.Compare(a.event, b.event) })
	}
	m.join(m.equivalence())
	return m, nil
}

func nameOf(events *lts.Graph, l lts.Label) string { return events.Info(l).Site }

// stops counts the runs that stopped in each state, and those that went on.
func (m *Model) stops() (stopped, left []int64) {
	stopped, left = make([]int64, len(m.states)), make([]int64, len(m.states))
	stopped[0] = m.runs
	for s, arrows := range m.states {
		for _, a := range arrows {
			stopped[a.to] += a.count
			stopped[s] -= a.count
			left[s] += a.count
		}
	}
	return stopped, left
}

// equivalence numbers alike the states that allow the same sequences. One in
// which most runs stop is kept apart from one that they pass through.
func (m *Model) equivalence() []int {
	class := make([]int, len(m.states))
	stopped, left := m.stops()
	for s := range class {
		if stopped[s] >= left[s] {
			class[s] = 1
		}
	}
	for classes := 0; ; {
		numbers, refined := map[string]int{}, make([]int, len(class))
		for s, arrows := range m.states {
			signature := fmt.Append(nil, class[s])
			for _, a := range arrows {
				signature = fmt.Appendf(signature, "%q%d", a.event, class[a.to])
			}
			if _, known := numbers[string(signature)]; !known {
				numbers[string(signature)] = len(numbers)
			}
			refined[s] = numbers[string(signature)]
		}
		if len(numbers) == classes {
			return refined
		}
		class, classes = refined, len(numbers)
	}
}

// join makes one state of each class, numbered breadth first along the commonest arrows.
func (m *Model) join(class []int) {
	joined := map[int]map[string]arrow{}
	for s, arrows := range m.states {
		if joined[class[s]] == nil {
			joined[class[s]] = map[string]arrow{}
		}
		for _, a := range arrows {
			joined[class[s]][a.event] = arrow{a.event, class[a.to], a.count + joined[class[s]][a.event].count}
		}
	}
	order, numbers := []int{class[0]}, map[int]int{class[0]: 0}
	for m.states = nil; len(m.states) < len(order); {
		arrows := slices.SortedFunc(maps.Values(joined[order[len(m.states)]]), func(a, b arrow) int {
			return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.event, b.event))
		})
		for i, a := range arrows {
			if _, known := numbers[a.to]; !known {
				numbers[a.to], order = len(order), append(order, a.to)
			}
			arrows[i].to = numbers[a.to]
		}
		m.states = append(m.states, arrows)
	}
}

// String gives the model's size.
func (m *Model) String() string {
	return text.Count(len(m.states), "state") + " and " + text.Count(len(slices.Concat(m.states...)), "transition")
}
