package feasible

import (
	"context"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/program/concurrent"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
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
}

// Subject is a program under test. It may be used from many goroutines.
// The zero value is not ready for use; call [New].
type Subject struct{ inner program.Interface }

// New returns the subject for a program. It fails if the solver cannot be had,
// or if the alphabet is [lts.Shared] and the program has no threads.
func New(p *sos.Program, opts Options) (*Subject, error) {
	inner, err := concurrent.Open((*while.Lowered)(p), program.Options{Alphabet: opts.Alphabet, Solver: program.Solver(opts.Solver), Trace: p.Trace})
	if err != nil {
		return nil, err
	}
	return &Subject{inner}, nil
}

// Describe implements [coverage.Subject].
func (s *Subject) Describe() coverage.Description { return s.inner.Describe() }

// Graph implements [coverage.Subject].
func (s *Subject) Graph() *lts.Graph { return s.inner.Graph() }

// Check implements [coverage.Subject].
func (s *Subject) Check(test lts.Test) error { return s.inner.Check(test) }

// Run implements [coverage.Subject]. A run diverges if it repeats a state, or
// if one turn of a loop is proved to repeat for ever.
func (s *Subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return s.inner.Run(ctx, test, opts)
}

// Decide implements [coverage.Subject].
func (s *Subject) Decide(ctx context.Context, ledger *coverage.Ledger) { s.inner.Decide(ctx, ledger) }

// Trace implements [coverage.Tracer]. It shows all labels, whatever the alphabet.
func (s *Subject) Trace(test lts.Test, steps int64, each func(lts.Transition) bool) {
	s.inner.Trace(test, steps, each)
}

// Generate implements [coverage.Generator]. Each test goes from one missing word to the nearest other.
func (s *Subject) Generate(ctx context.Context, report *coverage.Report, opts coverage.Options) (tests []lts.Test, notes []string) {
	return s.inner.Generate(ctx, report, opts)
}

// Paths implements [coverage.PathFinder]. A run that neither stops nor is proved
// to diverge within opts.Steps is listed as truncated.
func (s *Subject) Paths(ctx context.Context, limit int, opts coverage.Options) (classes []lts.Class, complete bool) {
	return s.inner.Paths(ctx, limit, opts)
}

// States implements [coverage.Explorer]. A state is a point of control with the
// variables that can still affect the labels. The graph has one unit for each first state.
func (s *Subject) States(ctx context.Context, tests []lts.Test, limit int) (*lts.Graph, bool) {
	return s.inner.States(ctx, tests, limit)
}

// OnTerminatedRun implements [coverage.Terminator].
func (s *Subject) OnTerminatedRun(ctx context.Context, labels []lts.Label, opts coverage.Options) []coverage.Status {
	return s.inner.OnTerminatedRun(ctx, labels, opts)
}
