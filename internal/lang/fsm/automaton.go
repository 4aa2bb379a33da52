package fsm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// event numbers what a test or log can say: an input, or an input with the
// output that it got, spelled input/output. In a nondeterministic model either
// may also name the state that it led to, as in "input -> state".
type event int32

// unknownEvent is an event that the model never names.
const unknownEvent event = 0

type eventInfo struct {
	name     string
	bare     event // the input alone
	noOutput event // of a bare input: it with no output, which is spelled "input/"
	// target, if not Exit, is the node that it must lead to, and untargeted is it without that.
	target     lts.Node
	untargeted event
}

// arc numbers a transition between two states. Several share a label where the
// states differ only in what is hidden: variables and history.
type arc int32

const noArc arc = 0

type transition struct {
	from, to lts.Node
	label    lts.Label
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

// automaton is a machine indexed for running. Its graph is what a reader sees:
// a node for each configuration, and an edge for each label.
type automaton struct {
	graph        *lts.Graph
	edges        []lts.Edge // by label
	labelEvents  []event    // by label: the most specific that a test can write
	guards       map[lts.Label]string
	shownAs      []lts.Node // by state: its node of the graph
	vars         []chart.Var
	values       [][]int64 // by state
	hides        bool      // some reachable states share a node
	starts       []lts.Node
	startEvents  map[event][]lts.Node // on the arrows that mark them
	transitions  []transition         // by arc
	out          [][]arc              // by state
	reachable    []lts.Node           // in order of distance from the start
	events       []eventInfo
	byName       map[string]event
	prefixes     bool // an event that the model lacks may be taken by a prefix of its name
	replies      map[reply]event
	moves        map[move][]arc
	targeted     map[move]event // by target and untargeted event
	hasOutputs   bool
	sharesInputs bool // some state has two transitions with one input
}

func newAutomaton(c *chart.Chart, m *chart.Machine) *automaton {
	a := &automaton{
		graph: lts.NewGraph(), edges: make([]lts.Edge, lts.Epsilon+1), guards: map[lts.Label]string{},
		shownAs: []lts.Node{lts.Exit}, vars: c.Vars, values: make([][]int64, 1), startEvents: map[event][]lts.Node{},
		transitions: make([]transition, noArc+1, len(m.Arcs)+1), out: make([][]arc, len(m.Nodes)+1),
		events: make([]eventInfo, unknownEvent+1), byName: map[string]event{}, prefixes: c.Prefixes,
		replies: map[reply]event{}, moves: map[move][]arc{},
	}
	a.addNodes(m.Configurations)
	for _, node := range m.Nodes {
		a.shownAs, a.values = append(a.shownAs, nodeAt(node.Configuration)), append(a.values, node.Values)
	}
	a.starts = nodesAt(m.Starts)
	a.addEvents(m)
	exact := a.addLabels(m)
	a.labelEvents = make([]event, lts.Epsilon+1)
	for _, e := range exact {
		if a.byName[a.events[e].name] != e { // another input is spelled so
			e = a.events[e].bare
		}
		a.labelEvents = append(a.labelEvents, e)
	}
	for _, t := range m.Arcs {
		a.addTransition(transition{nodeAt(t.From), nodeAt(t.To), lts.Epsilon + 1 + lts.Label(t.Label), exact[t.Label], m.Labels[t.Label].Output})
	}
	a.reachable = a.reachableFrom(a.starts)
	a.hides = len(a.nodesOf(a.reachable)) < len(a.reachable)
	a.finishGraph(c)
	if !a.isDeterministic() {
		a.addTargetedEvents()
	}
	return a
}

// nodeAt numbers a state or a configuration of a machine, after [lts.Exit].
func nodeAt(i int) lts.Node { return lts.Node(i + 1) }

func nodesAt(indices []int) (nodes []lts.Node) {
	for _, i := range indices {
		nodes = append(nodes, nodeAt(i))
	}
	return sortedSet(nodes)
}

// addNodes names each configuration. Two that are captioned alike show their ids too.
func (a *automaton) addNodes(configurations []chart.Configuration) {
	uses := map[string]int{}
	for _, c := range configurations {
		uses[c.Caption()]++
	}
	for _, c := range configurations {
		node, caption, within := a.graph.AddNode(c.Name()), c.Caption(), c.Within()
		if uses[caption] > 1 && caption != c.Name() {
			caption += " (" + c.Name() + ")"
		}
		if caption != c.Name() || within != nil {
			a.graph.SetCaption(node, caption, within...)
		}
	}
}

func (a *automaton) addEvents(m *chart.Machine) {
	for _, l := range m.Labels {
		a.addInput(l.Input)
	}
	for _, name := range slices.Sorted(maps.Keys(m.StartEvents)) {
		a.addInput(name)
		a.startEvents[a.byName[name]] = nodesAt(m.StartEvents[name])
	}
	for bare := range event(len(a.events)) {
		if bare != unknownEvent {
			a.events[bare].noOutput = a.addReply(bare, "")
		}
	}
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

// addLabels gives the graph its edges, and returns the exact event of each.
func (a *automaton) addLabels(m *chart.Machine) (events []event) {
	alike := map[chart.Label]int{}
	for _, l := range m.Labels {
		alike[chart.Label{From: l.From, To: l.To, Input: l.Input}]++
	}
	for _, l := range m.Labels {
		exact, said := a.addReply(a.byName[l.Input], l.Output), l.Input
		if name := a.events[exact].name; a.byName[name] == unknownEvent {
			a.byName[name] = exact
		}
		if alike[chart.Label{From: l.From, To: l.To, Input: l.Input}] > 1 {
			said += "/" + l.Output
		}
		edge := lts.Edge{From: nodeAt(l.From), To: nodeAt(l.To), Label: lts.Label(len(a.edges)), Pos: l.Arrow.Pos, Text: l.Input}
		if l.Output != "" {
			edge.Text += " / " + l.Output
			a.hasOutputs = true
		}
		edge.Text = text.Excerpt(edge.Text)
		info := lts.LabelInfo{Site: a.graph.NodeName(edge.From) + " -" + said + "-> " + a.graph.NodeName(edge.To), Pos: edge.Pos, Text: edge.Text, Ignored: l.Ignored}
		if _, taken := a.graph.Lookup(info.Site); taken { // ids that hold arrows can spell two transitions alike
			info.Site += fmt.Sprintf(" #%d", len(a.edges)-1)
		}
		for a.graph.AddLabel(info) != edge.Label {
			info.Site += "'"
		}
		if guard := l.Arrow.Guard; guard != nil && guard.Expr != nil {
			a.guards[edge.Label] = guard.Text
		}
		a.graph.AddEdge(edge)
		a.edges, events = append(a.edges, edge), append(events, exact)
	}
	return events
}

func (a *automaton) addTargetedEvents() {
	a.targeted = map[move]event{}
	for _, edge := range a.edges[lts.Epsilon+1:] {
		specific := a.labelEvents[edge.Label]
		for _, e := range []event{a.events[specific].bare, specific} {
			name := a.events[e].name + " -> " + a.graph.NodeName(edge.To)
			if a.byName[name] == unknownEvent {
				a.byName[name], a.targeted[move{edge.To, e}] = event(len(a.events)), event(len(a.events))
				a.events = append(a.events, eventInfo{name: name, bare: a.events[e].bare, target: edge.To, untargeted: e})
			}
		}
	}
}

// observing returns the automaton with tests that name the target of each step.
func (a *automaton) observing() *automaton {
	observer := *a
	observer.labelEvents = slices.Clone(a.labelEvents)
	for _, edge := range a.edges[lts.Epsilon+1:] {
		observer.labelEvents[edge.Label] = cmp.Or(a.targeted[move{edge.To, a.labelEvents[edge.Label]}], a.labelEvents[edge.Label])
	}
	return &observer
}

func (a *automaton) addTransition(t transition) {
	id, bare := arc(len(a.transitions)), a.events[t.exact].bare
	a.transitions, a.out[t.from] = append(a.transitions, t), append(a.out[t.from], id)
	a.sharesInputs = a.sharesInputs || a.moves[move{t.from, bare}] != nil
	for _, e := range []event{bare, t.exact} {
		a.moves[move{t.from, e}] = append(a.moves[move{t.from, e}], id)
	}
}

func (a *automaton) finishGraph(c *chart.Chart) {
	ends := make([]bool, a.graph.NumNodes())
	for state, node := range a.shownAs {
		ends[node] = ends[node] || a.isDeadEnd(lts.Node(state))
	}
	for node := lts.Exit + 1; int(node) < len(ends); node++ {
		if ends[node] || len(a.graph.Out(node)) == 0 {
			a.graph.AddEdge(lts.Edge{From: node, To: lts.Exit})
		}
	}
	starts := a.nodesOf(a.starts)
	unit := lts.Unit{Name: c.File, Pos: lts.Pos{File: c.File}, Start: starts[0]}
	if len(starts) > 1 {
		unit.Start = a.graph.AddNode("")
		for _, start := range starts {
			a.graph.AddEdge(lts.Edge{From: unit.Start, To: start})
		}
	}
	a.graph.AddUnit(unit)
	a.graph.AddSource(c.File, c.Source)
}

// nodesOf returns the nodes of the graph as which some states are shown.
func (a *automaton) nodesOf(states []lts.Node) []lts.Node {
	nodes := make([]lts.Node, len(states))
	for i, state := range states {
		nodes[i] = a.shownAs[state]
	}
	return sortedSet(nodes)
}

func (a *automaton) reachableFrom(starts []lts.Node) []lts.Node {
	order, seen := slices.Clone(starts), a.setOf(starts)
	for i := 0; i < len(order); i++ {
		for _, id := range a.out[order[i]] {
			if to := a.transitions[id].to; !seen[to] {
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
