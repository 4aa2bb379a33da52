package infer

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/infer/mealy"
	"github.com/sempath/sempath/internal/criteria/infer/synth"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// signature is what the inferred program must take: whatever the program or the specification does.
type signature struct {
	vars   []ir.Var
	inputs []ir.Input
	events *arith.Range // nil if nothing is ever read
}

func (j *judge) signature() (sig signature) {
	for _, p := range []*compared{j.program, j.spec} {
		if p == nil {
			continue
		}
		for _, input := range p.Inputs {
			name := p.Vars[input.Var].Name
			if i := sig.find(name); i >= 0 {
				sig.inputs[i].Range = hull(sig.inputs[i].Range, input.Range)
			} else {
				sig.inputs = append(sig.inputs, ir.Input{Var: sig.declare(name), Range: input.Range})
			}
		}
		for _, n := range p.Nodes {
			if n.Action == ir.Read && sig.events == nil {
				sig.events = new(n.Range)
			} else if n.Action == ir.Read {
				sig.events = new(hull(*sig.events, n.Range))
			}
		}
	}
	return sig
}

func (s *signature) find(name string) int {
	return slices.IndexFunc(s.vars, func(v ir.Var) bool { return v.Name == name })
}

// declare adds a variable, with primes if its name is taken.
func (s *signature) declare(name string) ir.VarID {
	for s.find(name) >= 0 {
		name += "'"
	}
	s.vars = append(s.vars, ir.Var{Name: name})
	return ir.VarID(len(s.vars) - 1)
}

func hull(a, b arith.Range) arith.Range {
	x, y := a.Interval(), b.Interval()
	return arith.Interval{Lo: arith.Lesser(x.Lo, y.Lo), Hi: arith.Greater(x.Hi, y.Hi)}.Range()
}

// writer spells a machine as a While program.
type writer struct {
	signature
	alphabet     *alphabet
	machine      mealy.Machine
	state, event ir.VarID
	// stops says that the loop of reads can be left, by going to the state mealy.Stop.
	stops bool
}

// noState is the state before the first read.
const noState = -2

func newWriter(sig signature, a *alphabet, m mealy.Machine) *writer {
	w := &writer{signature: sig, alphabet: a, machine: m}
	w.state, w.event = w.declare("state"), w.declare("event")
	w.stops = len(m.States) > 0 && slices.ContainsFunc(slices.Concat(m.Start, slices.Concat(m.States...)), func(tr mealy.Transition) bool {
		return a.replies[tr.Reply].end == lts.Terminated
	})
	return w
}

func prints(outputs []arith.Int) (block []*while.Stmt) {
	for _, output := range outputs {
		block = append(block, &while.Stmt{Kind: while.Print, Expr: ir.Number(output)})
	}
	return block
}

// tail returns what follows the outputs of a transition from a state.
func (w *writer) tail(from int, tr mealy.Transition) []*while.Stmt {
	switch r := w.alphabet.replies[tr.Reply]; {
	case r.end == lts.Faulted:
		return []*while.Stmt{{Kind: while.Assert, Expr: ir.Small(0)}}
	case r.end == lts.Diverges:
		return []*while.Stmt{{Kind: while.While, Expr: ir.Small(1), Body: orSkip(prints(r.repeats))}}
	case tr.To != from && (w.stops || len(w.machine.States) > 1):
		return []*while.Stmt{{Kind: while.Assign, Var: w.state, Expr: ir.Small(tr.To)}}
	default:
		return nil
	}
}

func orSkip(block []*while.Stmt) []*while.Stmt {
	if len(block) == 0 {
		return []*while.Stmt{{Kind: while.Skip}}
	}
	return block
}

// startProblem asks for the statements before the first read.
func (w *writer) startProblem(opts Options) synth.Problem {
	p := synth.Problem{Effort: opts.effort, Memory: opts.Memory}
	numbers := map[string]int{}
	for _, tr := range w.machine.Start {
		r := w.alphabet.replies[tr.Reply]
		key := fmt.Sprint(r.end, r.repeats, tr.To)
		if _, known := numbers[key]; !known {
			numbers[key], p.Tails = len(p.Tails), append(p.Tails, w.tail(noState, tr))
		}
		p.Samples = append(p.Samples, synth.Sample{Inputs: w.alphabet.inputs[tr.Event], Outputs: r.outputs, Tail: numbers[key]})
	}
	return p
}

func (w *writer) program(start []*while.Stmt) *while.Program {
	if len(w.machine.States) > 0 {
		loop := &while.Stmt{Kind: while.While, Expr: ir.Small(1)}
		if w.stops {
			loop.Expr = ir.Binary(ir.Ne, ir.Variable(w.state), ir.Small(mealy.Stop))
		}
		var states []choice
		for state := range w.machine.States {
			states = append(states, choice{ir.Binary(ir.Eq, ir.Variable(w.state), ir.Small(state)), chain(w.choices(state))})
		}
		loop.Body = append([]*while.Stmt{{Kind: while.Read, Var: w.event, Range: *w.events}}, chain(states)...)
		start = append(slices.Clip(start), loop)
	}
	return &while.Program{Vars: w.vars, Inputs: w.inputs, Body: orSkip(start)}
}

type choice struct {
	when *ir.Expr
	body []*while.Stmt
}

// choices parts the events of a state into intervals. An event that no test
// gave in this state is treated as the nearest that one did.
func (w *writer) choices(state int) (choices []choice) {
	row, low := w.machine.States[state], w.events.Lo
	for i, tr := range row {
		c := choice{body: append(prints(w.alphabet.replies[tr.Reply].outputs), w.tail(state, tr)...)}
		if i+1 < len(row) {
			next := row[i+1]
			if next.Reply == tr.Reply && next.To == tr.To {
				continue
			}
			high, relation := w.alphabet.events[tr.Event].Add(w.alphabet.events[next.Event]).Rsh(1), ir.Le
			if high.Cmp(low) == 0 && (w.events.Bounded || len(choices) > 0) {
				relation = ir.Eq
			}
			c.when, low = ir.Binary(relation, ir.Variable(w.event), ir.Number(high)), high.Add(arith.Of(1))
		}
		choices = append(choices, c)
	}
	return choices
}

// chain joins choices by else-if. The last needs no condition.
func chain(choices []choice) (block []*while.Stmt) {
	for i, c := range slices.Backward(choices) {
		if i == len(choices)-1 {
			block = c.body
		} else {
			block = []*while.Stmt{{Kind: while.If, Expr: c.when, Body: orSkip(c.body), Else: block}}
		}
	}
	return block
}
