package ir

import (
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Test is an [lts.Test] as a program takes it.
type Test struct {
	Inputs        []arith.Int // one for each of Program.Inputs
	Stream, Cycle []arith.Int
}

// Event returns the i-th value that the test offers, counting from 0, or
// false if it has run out by then.
func (t Test) Event(i int64) (arith.Int, bool) {
	switch rest := i - int64(len(t.Stream)); {
	case rest < 0:
		return t.Stream[i], true
	case len(t.Cycle) > 0:
		return t.Cycle[rest%int64(len(t.Cycle))], true
	}
	return arith.Int{}, false
}

// Cut returns the test with just its first so many events, as a stream.
func (t Test) Cut(events int64) Test {
	cut := Test{Inputs: t.Inputs}
	for i := range events {
		event, _ := t.Event(i)
		cut.Stream = append(cut.Stream, event)
	}
	return cut
}

// Decode checks that a test gives exactly the program's inputs, and only
// values that it can take. A value out of range is no mistake here: the run rejects it.
func (p *Program) Decode(t lts.Test) (Test, error) {
	if len(t.Schedule)+len(t.ScheduleCycle) > 0 {
		return Test{}, t.Pos.Errorf("%s has no threads to schedule; leave out the schedule", p.Name)
	}
	names := make([]string, len(p.Inputs))
	values := make([]lts.Value, len(p.Inputs))
	surplus := maps.Clone(t.Inputs)
	for i, input := range p.Inputs {
		names[i] = p.Vars[input.Var].Name
		values[i] = t.Inputs[names[i]]
		delete(surplus, names[i])
	}
	if len(surplus) > 0 {
		has := "it has none"
		if len(names) > 0 {
			has = "its inputs are " + text.Shorten(strings.Join(names, ", "), 200)
		}
		return Test{}, t.Pos.Errorf("%s has no input %q; %s", p.Name, slices.Min(slices.Collect(maps.Keys(surplus))), has)
	}
	if i := slices.Index(values, ""); i >= 0 {
		return Test{}, t.Pos.Errorf("the test gives no value for the input %s; add one (%s)", names[i], p.Takes(p.Inputs[i].Range))
	}
	var parts [3][]arith.Int
	for i, part := range [][]lts.Value{values, t.Stream, t.Cycle} {
		parts[i] = make([]arith.Int, len(part))
		for j, value := range part {
			var ok bool
			if parts[i][j], ok = p.notation.parse(value); !ok {
				if string(value) == eof.Name || string(value) == bad.Name {
					return Test{}, t.Pos.Errorf("%s is for scanf, which %s does not call; remove it", value, p.Name)
				}
				if p.notation.floats || len(p.Symbols) > 0 {
					return Test{}, t.Pos.Errorf("%q is no number that %s takes, and no interrupt handler of its; correct it", text.Shorten(string(value), 40), p.Name)
				}
				return Test{}, t.Pos.Errorf("%q is not an integer of at most 2^20 bits; a program takes only those", text.Shorten(string(value), 40))
			}
		}
	}
	return Test{parts[0], parts[1], parts[2]}, nil
}

// Encode is the inverse of Decode.
func (p *Program) Encode(t Test) lts.Test {
	encoded := lts.Test{Stream: p.spellEvents(t.Stream), Cycle: p.spellEvents(t.Cycle)}
	if len(p.Inputs) > 0 {
		encoded.Inputs = make(map[string]lts.Value, len(p.Inputs))
	}
	for i, input := range p.Inputs {
		encoded.Inputs[p.Vars[input.Var].Name] = p.Spell(t.Inputs[i])
	}
	return encoded
}

func (p *Program) spellEvents(ints []arith.Int) []lts.Value {
	var values []lts.Value
	for _, x := range ints {
		values = append(values, p.SpellEvent(x))
	}
	return values
}

// Accepts reports whether each input is within its range.
func (p *Program) Accepts(inputs []arith.Int) bool {
	for i, input := range p.Inputs {
		if !input.Range.Contains(inputs[i]) {
			return false
		}
	}
	return true
}
