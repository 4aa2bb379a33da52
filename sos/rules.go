package sos

import (
	"errors"
	"math/big"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// state is the paper's ⟨S, ρ⟩, with the stream that is still to be read.
type state struct {
	main thread // S
	env  environment

	test      ir.Test
	reads     int64
	scheduler scheduler
	program   *ir.Program // for the names of labels and variables, and for nothing else
}

// sequence is S1; S2, where S1 is a block that is not empty and S2 may be nil.
type sequence struct {
	block  []*while.Stmt
	then   *sequence
	atomic *while.Stmt // the outermost one around S1, if any
}

func compose(block []*while.Stmt, then *sequence, atomic *while.Stmt) *sequence {
	if len(block) == 0 {
		return then
	}
	return &sequence{block, then, atomic}
}

func initialState(tree *while.Program, p *ir.Program, test ir.Test, schedule lts.Test) *state {
	s := &state{main: thread{rest: compose(tree.Body, nil, nil)}, scheduler: scheduler{test: schedule}, env: make(environment, len(p.Vars)), test: test, program: p}
	for i, input := range p.Inputs {
		s.env[input.Var] = test.Inputs[i].Big()
	}
	s.main.unfold()
	return s
}

// A derivation is the conclusion of one rule for a single statement:
// ⟨S, ρ⟩ → ⟨next, ρ'⟩, or ⟨S, ρ⟩ → ρ' if next is empty.
type derivation struct {
	rule    string
	emits   lts.Kind
	next    []*while.Stmt
	again   bool     // the statement itself follows next
	assigns *big.Int // to the statement's variable
	prints  *big.Int
}

// errStuck says that no rule applies: the stream has no value that fits, or a limit was reached.
var errStuck = errors.New("stuck")

// derive has one case for each axiom of Figure 2, and then ours.
func (s *state) derive(stmt *while.Stmt) (derivation, error) {
	var value *big.Int
	if stmt.Expr != nil {
		var err error
		if value, err = s.env.eval(stmt.Expr); err != nil {
			return derivation{}, err
		}
	}
	holds := value != nil && value.Sign() != 0
	switch kind := stmt.Kind; {
	case kind == while.Assign:
		return derivation{rule: "Assign", assigns: value}, nil
	case kind == while.Skip:
		return derivation{rule: "Skip"}, nil
	case kind == while.If && holds:
		return derivation{rule: "Cond-true", emits: lts.True, next: stmt.Body}, nil
	case kind == while.If:
		return derivation{rule: "Cond-false", emits: lts.False, next: stmt.Else}, nil
	case kind == while.While && holds:
		return derivation{rule: "Loop-true", emits: lts.True, next: stmt.Body, again: true}, nil
	case kind == while.While:
		return derivation{rule: "Loop-false", emits: lts.False}, nil

	case kind == while.Print:
		return derivation{rule: "Print", prints: value}, nil
	case kind == while.Await:
		return derivation{rule: "Await"}, nil
	case kind == while.Assert && holds:
		return derivation{rule: "Assert"}, nil
	case kind == while.Assert:
		return derivation{}, errFault
	}
	event, offered := s.test.Event(s.reads)
	if !offered || !stmt.Range.Contains(event) {
		return derivation{}, errStuck
	}
	s.reads++
	return derivation{rule: "Read", assigns: event.Big()}, nil
}

// step takes the one transition that the state has, if it has one.
func (s *state) step() (lts.Transition, bool) {
	if s.main.ended() {
		return lts.Transition{}, false
	}
	movable := s.main.movable(s.env)
	if len(movable) == 0 {
		return s.deadlock(), true
	}
	mover := s.scheduler.pick(movable)
	if mover == nil {
		return lts.Transition{}, false
	}
	from := mover.rest
	first := from.block[0]
	d, err := s.derive(first)
	switch {
	case errors.Is(err, errStuck):
		return lts.Transition{}, false
	case err != nil:
		d, s.main = derivation{rule: "Fault", emits: lts.Fault}, thread{}
	case d.again: // Comp1 after Loop-true: ⟨S; while ...; S2⟩
		mover.rest = compose(d.next, from, from.atomic)
	default: // Comp1 if the statement leaves something to do, and Comp2 if not
		mover.rest = compose(d.next, compose(from.block[1:], from.then, from.atomic), from.atomic)
	}
	s.main.unfold()
	s.scheduler.moved(mover, from.atomic)

	label, _ := s.program.Graph.Lookup(lts.LabelInfo{Site: first.Label, Kind: d.emits}.Name())
	t := lts.Transition{Edge: lts.Edge{Label: label, Pos: first.Pos, Text: first.Text}, Rule: d.rule, Thread: first.Thread}
	if d.assigns != nil {
		s.env[first.Var] = d.assigns
		t.Changed = []lts.Binding{{Name: s.program.Vars[first.Var].Name, Value: lts.Value(d.assigns.String())}}
	}
	if d.prints != nil {
		t.Output = []lts.Value{lts.Value(d.prints.String())}
	}
	return t, true
}
