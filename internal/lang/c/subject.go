package c

import (
	"context"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// Subject is a C program under test, which can also write tests for its compiled form.
type Subject struct {
	*program.Subject
	code *Program
	// loose is nil if no variable is in doubt. It returns nil if so much is that nothing can be proved.
	loose func() coverage.Subject
}

// NewSubject makes a lowered C program a subject.
func NewSubject(code *Program, opts program.Options) (*Subject, error) {
	subject, err := program.New(code.Program, opts)
	if err != nil {
		return nil, err
	}
	s := &Subject{Subject: subject, code: code}
	if code.loosen != nil {
		s.loose = sync.OnceValue(func() coverage.Subject {
			if p, err := code.loosen(); err == nil {
				if loose, err := program.New(p, opts); err == nil {
					return loose
				}
			}
			return nil
		})
	}
	return s, nil
}

// Decide implements [coverage.Subject]. If variables are in doubt, a proof must hold for the loose program.
func (s *Subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	if s.loose == nil {
		s.Subject.Decide(ctx, ledger)
	} else {
		ledger.DecideBetween(ctx, s.Subject.Decide, s.loose)
	}
}

// Paths implements [coverage.PathFinder].
func (s *Subject) Paths(ctx context.Context, limit int, opts coverage.Options) (classes []lts.Class, complete bool) {
	classes, complete = s.Subject.Paths(ctx, limit, opts)
	return classes, complete && s.loose == nil
}

// OnTerminatedRun implements [coverage.Terminator].
func (s *Subject) OnTerminatedRun(ctx context.Context, labels []lts.Label, opts coverage.Options) []coverage.Status {
	statuses := s.Subject.OnTerminatedRun(ctx, labels, opts)
	for i, status := range statuses {
		if status == coverage.Infeasible && s.loose != nil {
			statuses[i] = coverage.Unknown
		}
	}
	return statuses
}

// Files lists the sources and the headers that were read.
func (s *Subject) Files() []string { return slices.Sorted(maps.Keys(s.code.tree.Sources)) }

// HasHandlers reports whether the program has interrupt handlers.
func (s *Subject) HasHandlers() bool { return len(s.code.tree.Handlers) > 0 }

// WriteStream is [Program.WriteStream].
func (s *Subject) WriteStream(w io.Writer, test lts.Test, count, steps int64) (note string, err error) {
	return s.code.WriteStream(w, test, count, steps)
}

// CanReplay says why no C file can replay tests on the compiled program, or returns nil.
func (s *Subject) CanReplay() error { return s.code.canReplay() }

// WriteReplay writes a C file that replays the tests of some runs on the compiled
// program. The notes name the tests that it has to leave out.
func (s *Subject) WriteReplay(w io.Writer, runs []lts.Run) (notes []string, err error) {
	return s.code.writeReplay(w, runs)
}
