package sos

import (
	"iter"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Trace yields the transitions of a test, for as long as there are any: it has
// no bound and looks for no repeated state. It stops before a value that is out
// of range, and before an integer that is too big. Errors are those of [Program.Run].
func (p *Program) Trace(test lts.Test) (iter.Seq[lts.Transition], error) {
	lowered, tree := p.open().Form(), p.open().Tree()
	decoded, err := lowered.Decode(test)
	if err != nil {
		return nil, err
	}
	return func(yield func(lts.Transition) bool) {
		for i, input := range lowered.Inputs {
			if !input.Range.Contains(decoded.Inputs[i]) {
				return
			}
		}
		next := stepsOfForm(lowered, decoded)
		if tree != nil {
			next = initialState(tree, lowered, decoded).step
		}
		for t, ok := next(); ok && yield(t); {
			t, ok = next()
		}
	}, nil
}

// stepsOfForm serves the languages whose meaning is their lowering.
func stepsOfForm(p *ir.Program, test ir.Test) func() (lts.Transition, bool) {
	state, reads := p.Start(test.Inputs), int64(0)
	return func() (lts.Transition, bool) {
		from, n := state.At, &p.Nodes[state.At]
		event, offered := test.Event(reads)
		if from == lts.Exit || n.Action == ir.Read && (!offered || !n.Range.Contains(event)) {
			return lts.Transition{}, false
		}
		if n.Action == ir.Read {
			reads++
		}
		effect := p.Step(state, event)
		t := lts.Transition{Edge: lts.Edge{From: from, To: state.At, Label: effect.Label, Pos: n.Pos, Text: n.Text}}
		switch {
		case effect.Failure.Cause != ir.OK:
			state.At, t.Edge.To = lts.Exit, lts.Exit
		case n.Action == ir.Print:
			t.Output = []lts.Value{lts.Value(effect.Value.String())}
		case n.Action.Writes() && !p.Vars[effect.Written].Hidden:
			t.Changed = []lts.Binding{{Name: p.Vars[effect.Written].Name, Value: lts.Value(effect.Value.String())}}
		}
		return t, effect.Failure.Cause != ir.TooBig
	}
}
