// Package concolic runs a program on symbols and on numbers at once.
//
// A [State] stands for all the tests that meet its linear path condition, and
// carries one of them. A step follows that test, and hands back a fork for each
// other way that the step could have gone:
//
//	if (3*x + 7 == 1000003)    goes on with x = 0, and forks with x = 333332
//
// So every state is feasible, and a state and its forks together stand for
// exactly the tests that the state stood for before. That holds where the
// program is not linear too: an operand of x*y is fixed at its present value,
// and the forks take the smaller and the greater ones. When something cannot be
// followed, such as a condition that the solver gives up on, [Executor.Exact]
// turns false for good.
//
// Values that are not live are not computed, as [analysis.Liveness] allows.
// A state's test may therefore stop early at undefined behaviour: run it before
// believing it.
package concolic

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// WorkPerMillisecond converts the effort of an engine into units of [Executor.Work].
const WorkPerMillisecond = 15_000

// solverLimit bounds the work on one fork.
const solverLimit = 10 * WorkPerMillisecond

var one = arith.Of(1)

// Executor steps the states of one program.
type Executor struct {
	// Work counts what has been done. Callers may add their own.
	Work int64

	program  *ir.Program
	liveness analysis.Liveness
	lost     bool
}

// New returns an executor for p.
func New(p *ir.Program) *Executor {
	return &Executor{program: p, liveness: analysis.Live(p)}
}

// Exact reports whether every test is still accounted for by some state.
func (x *Executor) Exact() bool { return !x.lost }

// Drop records that a state will not be followed.
func (x *Executor) Drop(s *State) { x.lost = x.lost || s.Accelerations == 0 }

// Start returns the state that stands for every test.
func (x *Executor) Start() *State {
	p := x.program
	s := &State{At: p.Entry, values: make([]linear.Expr, len(p.Vars)), has: make([]bool, len(p.Vars))}
	for v, info := range p.Vars {
		if info.Preset {
			s.set(ir.VarID(v), linear.Constant(info.Initial))
		}
	}
	for _, input := range p.Inputs {
		s.set(input.Var, linear.Variable(s.freeSymbol(input.Range)))
	}
	return s
}

// Outcome is what one step did.
type Outcome struct {
	Label lts.Label
	// End is empty if the state can take another step. It is Truncated if the
	// state's numbers grew too long, and it was dropped.
	End lts.End
	// Forks are still before the step, and will take it in another way.
	Forks []*State
}

// Step runs the node at s.At, which must not be lts.Exit.
func (x *Executor) Step(s *State) Outcome {
	st := stepper{Executor: x, s: s}
	outcome := st.run()
	if st.narrowed || s.forked {
		x.substituteFixed(s)
	}
	s.Refixed, s.forked = 0, false
	return outcome
}

// substituteFixed turns symbols that have a single value left into numbers.
func (x *Executor) substituteFixed(s *State) {
	for {
		symbol, value, found := s.condition.Fixed()
		if !found {
			return
		}
		x.Work += int64(s.condition.Size() + len(s.values)/8)
		s.condition, s.quotients = s.condition.Substitute(symbol, linear.Constant(value)), nil
		for v := range s.values {
			if e := &s.values[v]; !e.IsConstant() {
				*e = e.Substitute(symbol, linear.Constant(value))
			}
		}
	}
}

// solve changes the test of s to meet the part of its condition around exprs.
func (x *Executor) solve(s *State, exprs ...linear.Expr) linear.Answer {
	part := s.condition.Around(exprs...)
	model, answer, work := part.Solve(solverLimit)
	x.Work += int64(8 + 2*work + s.condition.Size())
	if answer == linear.Sat {
		for _, symbol := range part.Vars() {
			s.model[symbol] = model[symbol]
		}
	}
	return answer
}
