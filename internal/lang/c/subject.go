package c

import (
	"io"
	"maps"
	"slices"

	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// Subject is a C program under test, which can also write tests for its compiled form.
type Subject struct {
	*program.Subject
	code *Program
}

// NewSubject makes a lowered C program a subject.
func NewSubject(code *Program, opts program.Options) (*Subject, error) {
	subject, err := program.New(code.Program, opts)
	if err != nil {
		return nil, err
	}
	return &Subject{subject, code}, nil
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
