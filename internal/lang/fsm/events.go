package fsm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// lookup returns the event that a test or log means by a name.
func (a *automaton) lookup(name string) event {
	if e := a.byName[name]; e != unknownEvent || !a.prefixes {
		return e
	}
	for _, prefix := range chart.Descriptors(name) {
		if e := a.byName[prefix]; e != unknownEvent {
			return e
		}
	}
	return unknownEvent
}

// startsFor returns the starts whose arrow has an event, unless they take it as a transition.
func (a *automaton) startsFor(e event) []lts.Node {
	starts := a.startEvents[a.events[e].bare]
	if starts == nil || len(a.after(a.starts, e)) > 0 {
		return nil
	}
	return starts
}

// matching lists the transitions that an event may mean in a state. One with no
// output fits any output that no other transition there gives.
func (a *automaton) matching(state lts.Node, e event) []arc {
	if info := &a.events[e]; info.target != lts.Exit {
		return slices.DeleteFunc(slices.Clone(a.matching(state, info.untargeted)), func(id arc) bool { return a.shownAs[a.transitions[id].to] != info.target })
	}
	arcs := a.moves[move{state, e}]
	if arcs == nil && e != a.events[e].bare {
		return a.moves[move{state, a.noOutput(e)}]
	}
	return arcs
}

// withOutput returns the event for an input that got an output.
func (a *automaton) withOutput(e event, output []byte) event {
	if info := &a.events[e]; info.target != lts.Exit {
		return cmp.Or(a.targeted[move{info.target, a.withOutput(info.untargeted, output)}], a.targeted[move{info.target, a.noOutput(e)}])
	}
	if exact, ok := a.replies[reply{a.events[e].bare, string(output)}]; ok {
		return exact
	}
	return a.noOutput(e)
}

func (a *automaton) noOutput(e event) event { return a.events[a.events[e].bare].noOutput }

// eventFor returns the most specific event that a test can write for a transition.
func (a *automaton) eventFor(id arc) event { return a.labelEvents[a.transitions[id].label] }

// spell writes events as a test does, with an output or a target only where it rules out a transition.
func (a *automaton) spell(events []event) []lts.Value {
	values := make([]lts.Value, len(events))
	states := a.starts
	for i, e := range events {
		bare := a.events[e].bare
		if !a.sharesInputs && len(a.starts) == 1 { // so the run is never ambiguous
			values[i] = lts.Value(a.events[bare].name)
			continue
		}
		for _, plainer := range []event{bare, a.events[e].untargeted, a.targeted[move{a.events[e].target, bare}]} {
			if plainer != unknownEvent && !slices.ContainsFunc(states, func(s lts.Node) bool { return len(a.matching(s, e)) != len(a.matching(s, plainer)) }) {
				e = plainer
				break
			}
		}
		values[i], states = lts.Value(a.events[e].name), a.after(states, e)
	}
	return values
}

// after returns the states to which an event leads from any of these.
func (a *automaton) after(states []lts.Node, e event) []lts.Node {
	var next []lts.Node
	for _, state := range states {
		for _, id := range a.matching(state, e) {
			next = append(next, a.transitions[id].to)
		}
	}
	return sortedSet(next)
}

func (a *automaton) isDeadEnd(state lts.Node) bool { return len(a.out[state]) == 0 }

func (a *automaton) allDeadEnds(states []lts.Node) bool {
	return !slices.ContainsFunc(states, func(s lts.Node) bool { return !a.isDeadEnd(s) })
}

// isDeterministic reports whether events can name each walk, so that no run need be ambiguous.
func (a *automaton) isDeterministic() bool {
	for _, state := range a.reachable {
		for _, id := range a.out[state] {
			if len(a.matching(state, a.eventFor(id))) > 1 {
				return false
			}
		}
	}
	return len(a.starts) == 1
}

// namesOf lists the names of some states, each once.
func (a *automaton) namesOf(states []lts.Node) (names []string) {
	for _, node := range a.nodesOf(states) {
		names = append(names, a.graph.NodeName(node))
	}
	return names
}

func (a *automaton) stateNames(states []lts.Node) string { return list(a.namesOf(states), "or") }

// bindings gives each variable that has one value in all of some states.
func (a *automaton) bindings(states []lts.Node) (all []lts.Binding) {
	for i, v := range a.vars {
		value := a.values[states[0]][i]
		if !slices.ContainsFunc(states, func(s lts.Node) bool { return a.values[s][i] != value }) {
			all = append(all, lts.Binding{Name: v.Name, Value: lts.Value(fmt.Sprint(value))})
		}
	}
	return all
}

// whyNot explains that no transition from the states fits an event, which was
// written as said.
func (a *automaton) whyNot(states []lts.Node, e event, said string) string {
	var allowed, replies []string
	listed := map[event]bool{}
	for _, state := range states {
		for _, id := range a.out[state] {
			exact := a.transitions[id].exact
			bare := a.events[exact].bare
			if bare == a.events[e].bare && !listed[exact] {
				replies = append(replies, a.events[exact].name)
			}
			if !listed[bare] {
				allowed = append(allowed, a.events[bare].name)
			}
			listed[bare], listed[exact] = true, true
		}
	}
	what, where := fmt.Sprintf("%q", text.Shorten(said, 160)), "state "+a.stateNames(states)
	var values []string
	for _, b := range a.bindings(states) {
		values = append(values, b.Name+" = "+string(b.Value))
	}
	if values != nil {
		where += " (" + strings.Join(values, ", ") + ")"
	}
	switch elsewhere := a.after(states, a.events[e].untargeted); {
	case len(elsewhere) > 0:
		return fmt.Sprintf("%s has the wrong target in %s, where the event leads to %s", what, where, a.stateNames(elsewhere))
	case len(replies) > 0:
		return fmt.Sprintf("%s has the wrong output in %s, which allows %s", what, where, list(replies, "or"))
	case len(allowed) == 0:
		return fmt.Sprintf("%s is not allowed in %s, a dead end that allows no event", what, where)
	case e == unknownEvent:
		return fmt.Sprintf("%s is no event of the model; %s allows %s", what, where, list(allowed, "or"))
	}
	return fmt.Sprintf("%s is not allowed in %s, which allows %s", what, where, list(allowed, "or"))
}
