package program

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// States implements [coverage.Explorer]. A state is a point of control with the
// variables that are live. Steps that emit nothing are passed
// over, but for reads. The graph has one unit for each first state.
func (s *Subject) States(ctx context.Context, tests []lts.Test, limit int) (*lts.Graph, bool) {
	p := s.program
	l := &layout{ctx: ctx, program: p, live: analysis.Live(p), limit: limit, complete: true, first: p.Start(make([]arith.Int, len(p.Inputs))),
		graph: lts.NewGraph(), nodes: map[[sha256.Size]byte]lts.Node{}, drawn: map[lts.Edge]bool{}}
	for label := lts.Epsilon + 1; int(label) < p.Graph.NumLabels(); label++ {
		l.graph.AddLabel(p.Graph.Info(label))
	}
	for _, test := range tests {
		if decoded, err := p.Decode(test); err == nil {
			l.follow(decoded)
		}
	}
	if len(tests) == 0 {
		l.startWithAll(nil)
		for i := 0; i < len(l.queue) && l.mayGoOn(); i++ {
			l.expand(l.restore(l.queue[i]))
		}
	}
	return l.graph, l.complete
}

type layout struct {
	ctx     context.Context
	program *ir.Program
	live    analysis.Liveness
	limit   int

	graph    *lts.Graph
	nodes    map[[sha256.Size]byte]lts.Node
	first    *ir.State // with 0 for each input
	work     int       // in variables copied
	queue    []queued
	starts   int // inputs tried
	drawn    map[lts.Edge]bool
	complete bool
}

type placed struct {
	*ir.State
	node lts.Node
}

func (l *layout) values(r arith.Range) []arith.Int {
	if all, ok := r.Values(l.limit); ok {
		return all
	}
	l.complete = false
	return []arith.Int{r.Wrap(arith.Of(0)), r.Wrap(arith.Of(1)), r.Wrap(arith.Of(-1))}
}

// startWithAll leaves at least half of the nodes for what follows the first states.
func (l *layout) startWithAll(inputs []arith.Int) (room bool) {
	if len(inputs) == len(l.program.Inputs) {
		l.start(inputs)
		l.starts++
		return l.starts < l.limit/2 && l.mayGoOn()
	}
	values := l.values(l.program.Inputs[len(inputs)].Range)
	for _, v := range values {
		if !l.startWithAll(append(inputs, v)) {
			l.complete = false
			return false
		}
	}
	return true
}

func (l *layout) start(inputs []arith.Int) (placed, bool) {
	first, ok := l.place(l.program.Start(inputs))
	if ok && !slices.ContainsFunc(l.graph.Units(), func(u lts.Unit) bool { return u.Start == first.node }) {
		l.graph.AddUnit(lts.Unit{Name: l.program.Name, Start: first.node})
	}
	return first, ok
}

func (l *layout) expand(from placed) {
	events := []arith.Int{{}}
	if n := &l.program.Nodes[from.At]; n.Action == ir.Read {
		events = l.values(n.Range)
	}
	for _, event := range events {
		l.step(from, event)
	}
}

func (l *layout) follow(test ir.Test) {
	if !l.program.Accepts(test.Inputs) {
		return
	}
	type visit struct {
		node  lts.Node
		event int64
	}
	visited := map[visit]bool{}
	reads := int64(0)
	for at, ok := l.start(test.Inputs); ok && at.node != lts.Exit && !visited[visit{at.node, reads}]; {
		visited[visit{at.node, reads}] = true
		event, offered := test.Event(reads)
		if n := &l.program.Nodes[at.At]; n.Action == ir.Read {
			if !offered || !n.Accepts(event) {
				return
			}
			if reads++; reads == int64(len(test.Stream)+len(test.Cycle)) && len(test.Cycle) > 0 {
				reads = int64(len(test.Stream))
			}
		}
		at, ok = l.step(at, event)
	}
}

// maxLayoutWork is a few seconds.
const maxLayoutWork = 1 << 27

func (l *layout) mayGoOn() bool {
	may := l.work < maxLayoutWork && l.ctx.Err() == nil
	l.complete = l.complete && may
	return may
}

func (l *layout) step(from placed, event arith.Int) (placed, bool) {
	if l.work += len(l.program.Vars); !l.mayGoOn() {
		return placed{}, false
	}
	n, state := &l.program.Nodes[from.At], from.Clone()
	effect := l.program.Step(state, event)
	if n.Source == ir.FromSchedule && n.Label == lts.Silent { // the choice of a thread and its step are one transition
		if l.skipSilent(state); state.At != lts.Exit && l.program.Nodes[state.At].Action != ir.Read {
			n = &l.program.Nodes[state.At]
			effect = l.program.Step(state, arith.Int{})
		}
	}
	if effect.Failure.Cause == ir.TooBig {
		l.complete = false
		return placed{}, false
	}
	if effect.Failure.Cause != ir.OK {
		state.At = lts.Exit
	}
	to, ok := l.place(state)
	edge := lts.Edge{From: from.node, To: to.node, Label: effect.Label, Pos: n.Pos, Text: n.Text}
	if ok && !l.drawn[edge] {
		l.drawn[edge] = true
		l.graph.AddEdge(edge)
	}
	return to, ok
}

func (l *layout) skipSilent(state *ir.State) {
	p := l.program
	for range p.Nodes { // any more, and it is a silent loop
		n := &p.Nodes[state.At]
		silent := n.Label == lts.Silent && n.ElseLabel == lts.Silent && n.Action != ir.Read
		if state.At == lts.Exit || !silent || p.Step(state, arith.Int{}).Failure.Cause != ir.OK {
			break
		}
	}
}

// place runs on over silent steps, and returns the node of the state that it comes to.
func (l *layout) place(state *ir.State) (placed, bool) {
	if l.skipSilent(state); state.At == lts.Exit {
		return placed{state, lts.Exit}, true
	}
	kept := state.Clone()
	for v := range kept.Has {
		kept.Has[v] = kept.Has[v] && l.live.Has(state.At, ir.VarID(v))
	}
	key := sha256.Sum256([]byte(kept.Key()))
	node, known := l.nodes[key]
	if !known {
		if len(l.queue) >= l.limit-1 {
			l.complete = false
			return placed{}, false
		}
		node = l.graph.AddNode(l.name(kept))
		l.nodes[key], l.queue = node, append(l.queue, queued{node, state.At, l.changes(state)})
	}
	return placed{state, node}, true
}

func (l *layout) name(s *ir.State) string {
	const width = 120
	n := &l.program.Nodes[s.At]
	where := "line " + lts.Pos{Line: n.Pos.Line}.String()
	if n.Source == ir.FromSchedule && n.Pos.Line == 0 {
		where = n.Text // where each thread is
	}
	var shown []string
	for v, variable := range l.program.Vars {
		if s.Has[v] && !variable.Hidden && len(shown) < width {
			shown = append(shown, variable.Name+"="+text.Shorten(string(variable.Show(s.Values[v])), 20))
		}
	}
	return text.Shorten(strings.TrimSpace(where+"\n"+strings.Join(shown, " ")), width)
}

// queued is a state that waits to be expanded. It holds only what differs from
// the first values, since a program's arrays would otherwise fill the memory.
type queued struct {
	node, at lts.Node
	changes  []change
}

type change struct {
	v     ir.VarID
	value arith.Int
}

func (l *layout) changes(s *ir.State) (changes []change) {
	for v, value := range s.Values {
		if s.Has[v] && (!l.first.Has[v] || value.Cmp(l.first.Values[v]) != 0) {
			changes = append(changes, change{ir.VarID(v), value})
		}
	}
	l.work += 100 * len(changes) // which bounds their memory too
	return changes
}

func (l *layout) restore(q queued) placed {
	s := l.first.Clone()
	s.At = q.at
	for _, c := range q.changes {
		s.Set(c.v, c.value)
	}
	return placed{s, q.node}
}
