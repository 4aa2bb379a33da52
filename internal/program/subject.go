package program

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Solver says whether to use an SMT solver for what the built-in engines leave.
type Solver string

// The choices of solver.
const (
	Auto Solver = "auto" // z3, if it is on PATH
	Z3   Solver = "z3"   // z3, which must be on PATH
	None Solver = "none"
)

// Options say how to treat a program. The zero value measures all labels, with Auto.
type Options struct {
	Alphabet lts.Alphabet
	Solver   Solver
	Trace    Trace // nil for the steps of the IR
}

// Trace yields the transitions of a test, by a language's own semantics.
type Trace func(lts.Test) (iter.Seq[lts.Transition], error)

// Interface is all that the subject of a program can do.
type Interface interface {
	coverage.Subject
	coverage.Tracer
	coverage.Generator
	coverage.PathFinder
	coverage.Explorer
	coverage.Terminator
	rank.Source
}

// Subject is a program under test. It may be used from many goroutines.
// The zero value is not ready for use; call [New].
type Subject struct {
	trace   Trace
	program *ir.Program // over the alphabet
	machine *vm.Machine
	z3      string // its path, or "" for no solver
}

// New returns the subject for a program. It fails only if the solver cannot be had.
func New(p *ir.Program, opts Options) (*Subject, error) {
	if opts.Alphabet == lts.Shared {
		return nil, lts.Pos{File: p.Name}.Errorf("it has no threads, so none of its steps is shared; use --labels all or decisions")
	}
	z3, err := opts.Solver.find()
	if err != nil {
		return nil, err
	}
	s := newSubject(p.Project(opts.Alphabet), z3)
	if s.trace = opts.Trace; s.trace == nil {
		s.trace = func(test lts.Test) (iter.Seq[lts.Transition], error) { return irTrace(p, test) }
	}
	return s, nil
}

// newSubject also serves the programs that are derived in order to ask a question.
func newSubject(p *ir.Program, z3 string) *Subject {
	return &Subject{program: p, machine: vm.Compile(p), z3: z3}
}

func (s Solver) find() (string, error) {
	switch s {
	case None:
		return "", nil
	case "", Auto, Z3:
		path, err := exec.LookPath("z3")
		if err == nil {
			return path, nil
		}
		if s == Z3 {
			return "", errors.New("z3 is not on PATH; install it (apt install z3, brew install z3), or use --solver auto")
		}
		return "", nil
	}
	return "", fmt.Errorf("there is no solver %q; use auto, z3 or none", s)
}

// Describe implements [coverage.Subject].
func (s *Subject) Describe() coverage.Description {
	p := s.program
	d := coverage.Description{Name: p.Name, Kind: p.Language, Alphabet: p.Alphabet, Notes: p.Notes}
	for _, input := range p.Inputs {
		described := coverage.Input{Name: p.Vars[input.Var].Name}
		if r := input.Range; r.Bounded && !ir.IsFloatEvents(r) {
			described.Min, described.Max = lts.Value(r.Lo.String()), lts.Value(r.Hi.String())
		}
		d.Inputs = append(d.Inputs, described)
	}
	return d
}

// Graph implements [coverage.Subject].
func (s *Subject) Graph() *lts.Graph { return s.program.Graph }

// Check implements [coverage.Subject].
func (s *Subject) Check(test lts.Test) error {
	_, err := s.program.Decode(test)
	return err
}

// Run implements [coverage.Subject]. A run diverges if it repeats a state, or
// if one turn of a loop is proved to repeat for ever.
func (s *Subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return s.machine.Run(ctx, test, opts, s.repeats)
}
