package fsm

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// event numbers what a test or log can say: an input, or an input with the
// output that it got, spelled input/output.
type event int32

// unknownEvent is an event that the model never names.
const unknownEvent event = 0

type eventInfo struct {
	name     string
	bare     event // the input alone
	noOutput event // of a bare input: it with no output, which is spelled "input/"
}

type transition struct {
	from, to lts.Node
	exact    event // its input with its output
	output   string
}

type move struct {
	from lts.Node
	on   event
}

type reply struct {
	to     event
	output string
}

// automaton is a machine indexed for running. A state is a node of its graph,
// and a transition is a label.
type automaton struct {
	graph        *lts.Graph
	starts       []lts.Node
	transitions  []transition  // by label
	out          [][]lts.Label // by state
	reachable    []lts.Node    // in order of distance from the start
	events       []eventInfo
	byName       map[string]event
	replies      map[reply]event
	moves        map[move][]lts.Label
	hasOutputs   bool
	sharesInputs bool // some state has two transitions with one input
}

func newAutomaton(m *diagram.Machine, starts []int) *automaton {
	a := &automaton{
		graph: lts.NewGraph(), transitions: make([]transition, lts.Epsilon+1), events: make([]eventInfo, unknownEvent+1),
		byName: map[string]event{}, replies: map[reply]event{}, moves: map[move][]lts.Label{},
	}
	nodes := a.addStates(m, starts)
	type ends struct {
		from, to int
		input    string
	}
	alike := map[ends]int{}
	for _, t := range m.Transitions {
		alike[ends{t.From, t.To, t.Input}]++
		a.addInput(t.Input)
	}
	for bare := range event(len(a.events)) {
		if bare != unknownEvent {
			a.events[bare].noOutput = a.addReply(bare, "")
		}
	}
	for _, t := range m.Transitions {
		said := t.Input
		if alike[ends{t.From, t.To, t.Input}] > 1 {
			said += "/" + t.Output
		}
		a.addTransition(t, nodes[t.From], nodes[t.To], said)
	}
	for state, out := range a.out {
		if len(out) == 0 && lts.Node(state) != lts.Exit {
			a.graph.AddEdge(lts.Edge{From: lts.Node(state), To: lts.Exit})
		}
	}
	unit := lts.Unit{Name: m.File, Pos: lts.Pos{File: m.File}, Start: a.starts[0]}
	if len(a.starts) > 1 {
		unit.Start = a.graph.AddNode("")
		for _, start := range a.starts {
			a.graph.AddEdge(lts.Edge{From: unit.Start, To: start})
		}
	}
	a.graph.AddUnit(unit)
	a.graph.AddSource(m.File, m.Source)
	a.reachable = a.reachableFrom(a.starts)
	return a
}

// addStates gives a node to each state that is a start or has a transition.
func (a *automaton) addStates(m *diagram.Machine, starts []int) []lts.Node {
	used := make([]bool, len(m.States))
	for _, t := range m.Transitions {
		used[t.From], used[t.To] = true, true
	}
	for _, start := range starts {
		used[start] = true
	}
	nodes := make([]lts.Node, len(m.States))
	for i, state := range m.States {
		if used[i] {
			nodes[i] = a.graph.AddNode(state.ID)
		}
	}
	for _, start := range starts {
		a.starts = append(a.starts, nodes[start])
	}
	a.starts = sortedSet(a.starts)
	a.out = make([][]lts.Label, a.graph.NumNodes())
	return nodes
}

func (a *automaton) addInput(input string) {
	if a.byName[input] == unknownEvent {
		bare := event(len(a.events))
		a.byName[input] = bare
		a.events = append(a.events, eventInfo{name: input, bare: bare})
	}
}

func (a *automaton) addReply(bare event, output string) event {
	exact, known := a.replies[reply{bare, output}]
	if !known {
		exact = event(len(a.events))
		a.replies[reply{bare, output}] = exact
		a.events = append(a.events, eventInfo{name: a.events[bare].name + "/" + output, bare: bare})
	}
	return exact
}

func (a *automaton) addTransition(t diagram.Transition, from, to lts.Node, said string) {
	bare := a.byName[t.Input]
	exact := a.addReply(bare, t.Output)
	if name := a.events[exact].name; a.byName[name] == unknownEvent {
		a.byName[name] = exact
	}
	info := lts.LabelInfo{Site: fmt.Sprintf("%s -%s-> %s", a.graph.NodeName(from), said, a.graph.NodeName(to)), Pos: t.Pos, Text: t.Input, Ignored: t.Ignored}
	if t.Output != "" {
		info.Text += " / " + t.Output
		a.hasOutputs = true
	}
	info.Text = text.Excerpt(info.Text)
	if _, taken := a.graph.Lookup(info.Site); taken { // ids that hold arrows can spell two transitions alike
		info.Site += fmt.Sprintf(" #%d", len(a.transitions)-1)
	}
	label := lts.Label(len(a.transitions))
	for a.graph.AddLabel(info) != label {
		info.Site += "'"
	}
	a.graph.AddEdge(lts.Edge{From: from, To: to, Label: label})
	a.transitions = append(a.transitions, transition{from, to, exact, t.Output})
	a.out[from] = append(a.out[from], label)
	a.sharesInputs = a.sharesInputs || a.moves[move{from, bare}] != nil
	for _, e := range []event{bare, exact} {
		a.moves[move{from, e}] = append(a.moves[move{from, e}], label)
	}
}

func (a *automaton) reachableFrom(starts []lts.Node) []lts.Node {
	order, seen := slices.Clone(starts), a.setOf(starts)
	for i := 0; i < len(order); i++ {
		for _, label := range a.out[order[i]] {
			if to := a.transitions[label].to; !seen[to] {
				seen[to], order = true, append(order, to)
			}
		}
	}
	return order
}

func (a *automaton) setOf(states []lts.Node) []bool {
	set := make([]bool, len(a.out))
	for _, state := range states {
		set[state] = true
	}
	return set
}

func sortedSet(states []lts.Node) []lts.Node {
	slices.Sort(states)
	return slices.Compact(states)
}

// matching lists the transitions that an event may mean in a state. One with no
// output fits any output that no other transition there gives.
func (a *automaton) matching(state lts.Node, e event) []lts.Label {
	labels := a.moves[move{state, e}]
	if labels == nil && e != a.events[e].bare {
		return a.moves[move{state, a.noOutput(e)}]
	}
	return labels
}

// withOutput returns the event for an input that got an output.
func (a *automaton) withOutput(e event, output []byte) event {
	if exact, ok := a.replies[reply{a.events[e].bare, string(output)}]; ok {
		return exact
	}
	return a.noOutput(e)
}

func (a *automaton) noOutput(e event) event { return a.events[a.events[e].bare].noOutput }

// eventFor returns the most specific event that a test can write for a transition.
func (a *automaton) eventFor(label lts.Label) event {
	exact := a.transitions[label].exact
	if a.byName[a.events[exact].name] != exact { // another input is spelled so
		return a.events[exact].bare
	}
	return exact
}

// spell writes events as a test does, with an output only where it rules out a transition.
func (a *automaton) spell(events []event) []lts.Value {
	values := make([]lts.Value, len(events))
	states := a.starts
	for i, e := range events {
		bare := a.events[e].bare
		if !a.sharesInputs && len(a.starts) == 1 { // so the run is never ambiguous
			values[i] = lts.Value(a.events[bare].name)
			continue
		}
		if !slices.ContainsFunc(states, func(s lts.Node) bool { return len(a.matching(s, e)) != len(a.matching(s, bare)) }) {
			e = bare
		}
		values[i], states = lts.Value(a.events[e].name), a.after(states, e)
	}
	return values
}

// after returns the states to which an event leads from any of these.
func (a *automaton) after(states []lts.Node, e event) []lts.Node {
	var next []lts.Node
	for _, state := range states {
		for _, label := range a.matching(state, e) {
			next = append(next, a.transitions[label].to)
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
		for _, label := range a.out[state] {
			if len(a.matching(state, a.eventFor(label))) > 1 {
				return false
			}
		}
	}
	return len(a.starts) == 1
}

func (a *automaton) stateNames(states []lts.Node) string {
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = a.graph.NodeName(state)
	}
	return list(names, "or")
}

// whyNot explains that no transition from the states fits an event, which was
// written as said.
func (a *automaton) whyNot(states []lts.Node, e event, said string) string {
	var allowed, replies []string
	listed := map[event]bool{}
	for _, state := range states {
		for _, label := range a.out[state] {
			exact := a.transitions[label].exact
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
	switch {
	case len(replies) > 0:
		return fmt.Sprintf("%s has the wrong output in %s, which allows %s", what, where, list(replies, "or"))
	case len(allowed) == 0:
		return fmt.Sprintf("%s is not allowed in %s, a dead end that allows no event", what, where)
	case e == unknownEvent:
		return fmt.Sprintf("%s is no event of the model; %s allows %s", what, where, list(allowed, "or"))
	}
	return fmt.Sprintf("%s is not allowed in %s, which allows %s", what, where, list(allowed, "or"))
}
