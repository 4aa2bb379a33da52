package ir

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// State is a point of control with the values of all variables.
type State struct {
	At     lts.Node
	Values []arith.Int
	Has    []bool // whether each variable has a value; if not, Values holds 0
}

// Start returns the first state, given a value for each of p.Inputs.
func (p *Program) Start(inputs []arith.Int) *State {
	s := &State{At: p.Entry, Values: make([]arith.Int, len(p.Vars)), Has: make([]bool, len(p.Vars))}
	for i, v := range p.Vars {
		if v.Preset {
			s.Set(VarID(i), v.Initial)
		}
	}
	for i, input := range p.Inputs {
		s.Set(input.Var, inputs[i])
	}
	return s
}

// Set gives a variable a value.
func (s *State) Set(v VarID, value arith.Int) { s.Values[v], s.Has[v] = value, true }

// Clone returns a copy that shares nothing that changes.
func (s *State) Clone() *State { return &State{s.At, slices.Clone(s.Values), slices.Clone(s.Has)} }

// Key returns a string that two states of a program share exactly when they are equal.
func (s *State) Key() string {
	key := binary.AppendUvarint(nil, uint64(s.At))
	for v, value := range s.Values {
		if s.Has[v] {
			key = value.AppendKey(key)
		} else {
			key = append(key, 0)
		}
	}
	return string(key)
}

// Effect is what one step did.
type Effect struct {
	Label lts.Label
	// Failure, unless zero, has ended the run. The state is then unchanged,
	// and Label is the node's Fault, or Silent if the cause is TooBig.
	Failure Failure
	Value   arith.Int // printed by a Print, or written by an Assign, Store or Read
	Written VarID     // by an Assign, Store or Read
}

// Step runs the node at s.At, which must not be lts.Exit. If that is a Read,
// it takes event, which the caller has checked with [Node.Accepts].
func (p *Program) Step(s *State, event arith.Int) Effect {
	n := &p.Nodes[s.At]
	effect := Effect{Label: n.Label, Value: event, Written: n.Var}
	if n.AtEOF != RefusesEOF && !n.Range.Contains(event) {
		ending, _ := n.Ending(event)
		if effect.Value = ending.Event; n.AtEOF == EOFKeeps {
			effect.Value = s.Values[n.Var]
		}
	}
	if n.Action == Store {
		var index arith.Int
		if index, effect.Failure = s.Eval(n.Index); effect.Failure.Cause == OK {
			var inBounds bool
			if effect.Written, inBounds = element(n.Var, n.Len, index); !inBounds {
				effect.Failure.Cause = BadIndex
			}
		}
	}
	if n.Expr != nil && effect.Failure.Cause == OK {
		effect.Value, effect.Failure = s.Eval(n.Expr)
	}
	if n.Action == Assert && effect.Failure.Cause == OK && effect.Value.IsZero() {
		effect.Failure.Cause = FalseAssertion
	}
	if effect.Failure.Cause == TooBig {
		return Effect{Failure: effect.Failure}
	}
	if effect.Failure.Cause != OK {
		return Effect{Label: n.Fault, Failure: effect.Failure}
	}
	s.At = n.Next
	if n.Action.Writes() {
		s.Set(effect.Written, effect.Value)
	}
	if n.Action == Branch && effect.Value.IsZero() {
		s.At, effect.Label = n.Else, n.ElseLabel
	}
	return effect
}

// Writes reports whether the action changes a variable.
func (a Action) Writes() bool { return a == Assign || a == Store || a == Read }

// Move is one step of a run: the node and, for a Read, the value that it took.
type Move struct {
	At    lts.Node
	Event arith.Int
}
