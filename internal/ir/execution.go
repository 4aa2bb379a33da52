package ir

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// Refused is the end of a run that is given a value out of range.
const Refused lts.End = "refused"

// Execution runs one test by [Program.Step].
type Execution struct {
	*State
	Reads int64
	// End is set once there is no next step. Truncated says that an integer is too big.
	End lts.End

	program *Program
	test    Test
}

// Execute returns the run of a test, before its first step.
func (p *Program) Execute(test Test) *Execution {
	x := &Execution{State: p.Start(test.Inputs), program: p, test: test}
	if x.settle(); !p.Accepts(test.Inputs) {
		x.End = Refused
	}
	return x
}

// Step takes the next step and returns its node, or sets End and returns nil.
func (x *Execution) Step() (*Node, Effect) {
	if x.End != "" {
		return nil, Effect{}
	}
	n := &x.program.Nodes[x.At]
	var event arith.Int
	if n.Action == Read {
		if event, _ = x.test.Event(x.Reads); !n.Accepts(event) {
			x.End = Refused
			return nil, Effect{}
		}
		x.Reads++
	}
	effect := x.program.Step(x.State, event)
	//exhaustive:ignore // any other cause is a fault
	switch effect.Failure.Cause {
	case OK:
		x.settle()
	case TooBig:
		x.End = lts.Truncated
		return nil, effect
	default:
		x.At, x.End = lts.Exit, lts.Faulted
	}
	return n, effect
}

func (x *Execution) settle() {
	if x.At == lts.Exit {
		x.End = lts.Terminated
	} else if x.program.Nodes[x.At].Action == Read && len(x.test.Cycle) == 0 && x.Reads == int64(len(x.test.Stream)) {
		x.End = lts.Waiting
	}
}
