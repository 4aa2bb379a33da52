package program

import (
	"iter"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Trace implements [coverage.Tracer]. It shows all labels, whatever the alphabet.
func (s *Subject) Trace(test lts.Test, steps int64, each func(lts.Transition) bool) {
	transitions, err := s.trace(test)
	if err != nil || steps == 0 {
		return
	}
	for t := range transitions {
		if steps--; !each(t) || steps == 0 {
			return
		}
	}
}

// irTrace yields the reference steps of a test, for the languages whose meaning is their lowering.
func irTrace(p *ir.Program, spelled lts.Test) (iter.Seq[lts.Transition], error) {
	test, err := p.Decode(spelled)
	if err != nil {
		return nil, err
	}
	return func(yield func(lts.Transition) bool) {
		for x := p.Execute(test); ; {
			from := x.At
			n, effect := x.Step()
			if n == nil {
				return
			}
			t := lts.Transition{Edge: lts.Edge{From: from, To: x.At, Label: effect.Label, Pos: n.Pos, Text: n.Text}}
			switch {
			case effect.Failure.Cause != ir.OK:
			case n.Source == ir.FromSchedule && len(p.Symbols) > 0 && effect.Value.Cmp(p.Symbols[0].Event) != 0:
				t.Rule, t.Edge.Text = ir.InterruptRule, string(p.SpellEvent(effect.Value))+" comes "+n.Text
			case n.Action == ir.Print:
				t.Output = []lts.Value{p.Spell(effect.Value)}
			case n.Action.Writes() && !p.Vars[effect.Written].Hidden:
				t.Changed = []lts.Binding{{Name: p.Vars[effect.Written].Name, Value: p.Vars[effect.Written].Show(effect.Value)}}
			}
			if !yield(t) {
				return
			}
		}
	}, nil
}
