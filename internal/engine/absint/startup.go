package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxStartup bounds the steps that are run ahead.
const maxStartup = 1 << 20

// afterStartup is partial evaluation of the steps that every run begins with,
// and that none comes back to. Where loops clear buffers and fill tables, an
// analysis would only learn that each element may have been set.
//
// Every word of p, up to k labels, is one of the program that it returns or of
// the start-up's own words. Those are nil, and the program is p, if there is no
// loop to get past.
func afterStartup(p *ir.Program, k int) (*ir.Program, *kwords.Set) {
	run := newStartup(p)
	for run.work < maxStartup && run.step() {
	}
	later := reachableFrom(p, run.state.At)
	run = newStartup(p)
	words, window, loops := kwords.NewSet(k), kwords.Empty, false
	visited := make([]bool, len(p.Nodes))
	var last []ir.Node // those of the last k-1 labels
	for at := run.state.At; !later[at] && run.step(); at = run.state.At {
		loops, visited[at] = loops || visited[at], true
		if window = words.Slide(window, run.label); run.label != lts.Silent {
			last = append(last, ir.Node{Label: run.label, Pos: p.Nodes[at].Pos, Text: p.Nodes[at].Text})
			last = last[max(0, len(last)-(k-1)):]
		}
	}
	if !loops || run.state.At == lts.Exit {
		return p, nil
	}
	rest := *p
	rest.Nodes, rest.Vars, rest.Inputs, rest.Entry = slices.Clone(p.Nodes), slices.Clone(p.Vars), nil, run.state.At
	for v := range ir.VarID(len(p.Vars)) {
		rest.Vars[v].Preset, rest.Vars[v].Initial = run.state.Has[v], run.state.Values[v]
		if r, unknown := run.unknown[v]; unknown {
			rest.Vars[v].Preset, rest.Inputs = false, append(rest.Inputs, ir.Input{Var: v, Range: r})
		}
	}
	for _, n := range slices.Backward(last) {
		n.Next = rest.Entry
		rest.Entry = rest.AddNode(n)
	}
	return &rest, words
}

// startup is a run that goes on for as long as no step depends on the test.
type startup struct {
	program *ir.Program
	state   *ir.State
	unknown map[ir.VarID]arith.Range // the variables that hold an input or a value read
	label   lts.Label                // of the last step
	work    int                      // in steps, of which one on a huge integer counts as many
}

func newStartup(p *ir.Program) *startup {
	s := &startup{program: p, state: p.Start(make([]arith.Int, len(p.Inputs))), unknown: map[ir.VarID]arith.Range{}}
	for _, input := range p.Inputs {
		s.unknown[input.Var] = input.Range
	}
	return s
}

// step takes the next step, unless that depends on the test or fails.
func (s *startup) step() bool {
	n := &s.program.Nodes[s.state.At]
	if s.state.At == lts.Exit || s.readsUnknown(n.Index) || s.readsUnknown(n.Expr) {
		return false
	}
	effect := s.program.Step(s.state, arith.Int{})
	if effect.Failure.Cause != ir.OK {
		return false
	}
	if s.work++; strided.Huge(effect.Value) {
		s.work += maxStartup / 16
	}
	if s.label = effect.Label; n.Action == ir.Read {
		s.unknown[n.Var] = n.Range
	} else if n.Action.Writes() {
		delete(s.unknown, effect.Written)
	}
	return true
}

func (s *startup) readsUnknown(e *ir.Expr) bool {
	for part := range e.All() {
		v := part.Var
		if part.Op == ir.Elem {
			index, _ := s.state.Eval(part.X) // which is looked at in its turn
			i, _ := index.Int64()
			v += ir.VarID(i)
		}
		if _, unknown := s.unknown[v]; unknown && (part.Op == ir.Load || part.Op == ir.Elem) {
			return true
		}
	}
	return false
}

func reachableFrom(p *ir.Program, start lts.Node) []bool {
	from := *p
	from.Entry = start
	reached := make([]bool, len(p.Nodes))
	for _, at := range analysis.NewCFG(&from).Order {
		reached[at] = true
	}
	return reached
}
