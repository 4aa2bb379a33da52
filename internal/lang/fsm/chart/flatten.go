package chart

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Machine is a flattened chart. Labels join configurations, which is what a
// reader sees. Arcs join nodes, which also hold the variables and the history.
type Machine struct {
	Configurations []Configuration
	Labels         []Label // in the order of the file, and no two alike
	Nodes          []Node
	Arcs           []Arc // in the order of their labels
	Starts         []int // nodes
	// StartEvents gives the starts to which each event on a start arrow leads.
	StartEvents map[string][]int
	Notes       []string
}

// Configuration is the innermost states that are active together, in source order.
type Configuration []*State

// Label is a step between configurations, with one input and at most one output.
type Label struct {
	From, To      int
	Input, Output string
	Arrow         *Transition // the first that it takes
	Ignored       bool
}

// Node is a configuration with what is hidden in it.
type Node struct {
	Configuration int
	Values        []int64
}

// Arc leads from one node to another.
type Arc struct{ From, To, Label int }

// Name joins the ids of the states.
func (c Configuration) Name() string { return c.join(func(s *State) string { return s.ID }) }

// Caption joins what the drawing shows for them.
func (c Configuration) Caption() string {
	return c.join(func(s *State) string { return cmp.Or(s.Caption, s.ID) })
}

// Within lists what the drawing shows for the composite states around all of c, outermost first.
func (c Configuration) Within() (captions []string) {
	s := CommonAncestor(c...)
	if len(c) == 1 && len(s.children) == 0 {
		s = s.Parent
	}
	for ; s != nil; s = s.Parent {
		if s.ID != "" {
			captions = append(captions, cmp.Or(s.Caption, s.ID))
		}
	}
	slices.Reverse(captions)
	return captions
}

func (c Configuration) join(spell func(*State) string) string {
	var names []string
	for i, s := range c {
		// Regions at one join, or with no state of their own, read as one.
		if i == 0 || s.Named().ID != c[i-1].Named().ID {
			names = append(names, spell(s.Named()))
		}
	}
	return strings.Join(names, "+")
}

// Flatten explores the chart from some states, or from its own start if none is
// given. It gives up when ctx ends, or the machine would pass so many bytes.
func (c *Chart) Flatten(ctx context.Context, starts []*State, memory int64) (*Machine, error) {
	if c.isFlat() {
		return c.copyFlat(starts), nil
	}
	return c.explore(ctx, starts, memory)
}

// flattener is a breadth-first search over macrosteps.
type flattener struct {
	Machine
	stepper
	configurations map[string]int
	examples       []snapshot // by configuration
	labels         map[Label]int
	nodes          map[string]int
	arrivals       []arrival  // by node
	queue          []snapshot // of the nodes that are not expanded
	inputs         []string   // all that the chart names
}

// arrival is how the search first came to a node.
type arrival struct {
	from  int // negative at a start
	input string
}

func (c *Chart) explore(ctx context.Context, starts []*State, memory int64) (*Machine, error) {
	f := &flattener{
		Machine: Machine{StartEvents: map[string][]int{}}, stepper: stepper{Chart: c, fired: map[*Transition]bool{}},
		configurations: map[string]int{}, labels: map[Label]int{}, nodes: map[string]int{},
	}
	slots := c.index()
	for _, t := range c.Transitions {
		f.inputs = append(f.inputs, t.Event)
	}
	if len(starts) == 0 {
		starts = []*State{nil}
	}
	for _, at := range starts {
		for _, s := range f.begin(at, slots) {
			start := f.node(s, arrival{from: -1})
			if f.Starts = append(f.Starts, start); at == nil && s.arrow != nil && s.arrow.Source == c.Root && s.arrow.Event != "" {
				f.StartEvents[s.arrow.Event] = append(f.StartEvents[s.arrow.Event], start)
			}
		}
	}
	if f.err != nil {
		return nil, f.explain(arrival{from: -1})
	}
	if len(f.Starts) == 0 {
		return nil, lts.Pos{File: c.File}.Errorf("no guard on the way from the start holds; correct them, or the first values of the variables")
	}
	for from := 0; len(f.queue) > 0; from++ {
		if err := cmp.Or(f.checkLimits(ctx, memory), f.expand(from)); err != nil {
			return nil, err
		}
	}
	f.noteStops()
	f.addDeadLabels(ctx, slots)
	f.noteUnused()
	f.sort()
	return &f.Machine, f.checkLimits(ctx, memory)
}

func (f *flattener) checkLimits(ctx context.Context, memory int64) error {
	const nodeSize, arcSize, labelSize = 400, 250, 600 // in bytes, with what the subject builds from them
	limit := ""
	switch size := nodeSize*len(f.Nodes) + arcSize*len(f.Arcs) + labelSize*(len(f.Labels)+len(f.Configurations)); {
	case len(f.Arcs) > MaxTransitions:
		limit = "the limit of " + text.Number(MaxTransitions) + " transitions;"
	case int64(size) > memory:
		limit = "--memory; raise that,"
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		limit = "--timeout; raise that,"
	default:
		return ctx.Err()
	}
	return lts.Pos{File: f.File}.Errorf("at %s, counting each combination of regions, variables and history, the chart passes %s narrow the variables, or split the chart",
		text.Count(len(f.Nodes), "state"), limit)
}

func (f *flattener) expand(from int) error {
	at := f.queue[0]
	f.queue[0], f.queue = snapshot{}, f.queue[1:]
	for _, input := range f.inputsAt(at) {
		ends := f.macrostep(at, func() { f.take(input) })
		if f.err != nil {
			return f.explain(arrival{from, input})
		}
		for _, end := range ends {
			to := f.node(end, arrival{from, input})
			f.Arcs = append(f.Arcs, Arc{from, to, f.label(f.Nodes[from].Configuration, input, end)})
		}
	}
	return nil
}

// inputsAt lists the events from outside that some active state may take.
func (f *flattener) inputsAt(at snapshot) []string {
	var inputs []string
	for _, s := range at.active {
		inputs = slices.AppendSeq(inputs, maps.Keys(s.out))
	}
	if f.Prefixes {
		inputs = slices.DeleteFunc(slices.Clone(f.inputs), func(input string) bool {
			return strings.HasPrefix(input+".", donePrefix) || !slices.ContainsFunc(Descriptors(input), func(name string) bool { return slices.Contains(inputs, name) })
		})
	}
	slices.Sort(inputs)
	return slices.DeleteFunc(slices.Compact(inputs), func(input string) bool { return input == "" })
}

func (f *flattener) configuration(s snapshot) int {
	key := string(appendStates(nil, s.active))
	i, known := f.configurations[key]
	if !known {
		i, s.progress = len(f.Configurations), progress{}
		f.configurations[key], f.Configurations, f.examples = i, append(f.Configurations, s.leaves()), append(f.examples, s)
	}
	return i
}

func (f *flattener) node(s snapshot, by arrival) int {
	key := s.key()
	i, known := f.nodes[string(key)]
	if !known {
		i, s.progress = len(f.Nodes), progress{}
		f.nodes[string(key)], f.Nodes = i, append(f.Nodes, Node{f.configuration(s), s.values})
		f.arrivals, f.queue = append(f.arrivals, by), append(f.queue, s)
	}
	return i
}

func (f *flattener) label(from int, input string, end snapshot) int {
	l := Label{From: from, To: f.configuration(end), Input: input, Output: strings.Join(end.outputs, ", ")}
	i, known := f.labels[l]
	if !known {
		i, f.labels[l] = len(f.Labels), len(f.Labels)
		l.Arrow, l.Ignored = end.arrow, end.ignored
		f.Labels = append(f.Labels, l)
	}
	f.Labels[i].Ignored = f.Labels[i].Ignored && end.ignored
	return i
}

// explain words the stepper's error, with the events that lead to it.
func (f *flattener) explain(by arrival) error {
	const shown = 20
	var test lts.Test
	for ; by.from >= 0; by = f.arrivals[by.from] {
		test.Stream = append(test.Stream, lts.Value(by.input))
	}
	slices.Reverse(test.Stream)
	when := "at the start"
	if count := len(test.Stream); count > shown {
		when = "after " + text.Count(count, "event") + " that end in " + lts.Test{Stream: test.Stream[count-shown:]}.String()
	} else if count > 0 {
		when = "after " + test.String()
	}
	return f.err.pos.Errorf("%s, %s; %s", when, f.err.what, f.err.advice)
}

// sort puts configurations, labels and arcs in the order of the file.
func (f *flattener) sort() {
	configuration := sortTracked(f.Configurations, func(a, b Configuration) int { return slices.CompareFunc(a, b, byOrder) })
	for i := range f.Nodes {
		f.Nodes[i].Configuration = configuration[f.Nodes[i].Configuration]
	}
	for i, l := range f.Labels {
		f.Labels[i].From, f.Labels[i].To = configuration[l.From], configuration[l.To]
	}
	label := sortTracked(f.Labels, func(a, b Label) int { return cmp.Or(a.Arrow.order-b.Arrow.order, a.From-b.From) })
	for i := range f.Arcs {
		f.Arcs[i].Label = label[f.Arcs[i].Label]
	}
	slices.SortFunc(f.Arcs, func(a, b Arc) int { return cmp.Or(a.Label-b.Label, a.From-b.From, a.To-b.To) })
	f.Arcs = slices.Compact(f.Arcs)
}

// sortTracked sorts items stably, and returns where each has gone.
func sortTracked[T any](items []T, compare func(a, b T) int) []int {
	old, order, moved := slices.Clone(items), make([]int, len(items)), make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return compare(old[a], old[b]) })
	for to, from := range order {
		items[to], moved[from] = old[from], to
	}
	return moved
}
