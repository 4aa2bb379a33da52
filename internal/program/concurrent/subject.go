// Package concurrent makes a program with threads a [coverage.Subject].
//
// The engines work on the sequential program of [threads.System.Search], whose
// tests are not the user's. Each that they find is turned into a test with a
// schedule, and is believed only once that has run on the other lowering.
package concurrent

import (
	"context"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// Program is a lowered program, which may have threads.
type Program interface {
	IR() *ir.Program
	System() *threads.System // nil if it has none
}

// Open returns the subject for a program. opts.Trace must be set if it has threads.
func Open(p Program, opts program.Options) (program.Interface, error) {
	if p.System() == nil {
		return program.New(p.IR(), opts)
	}
	return newSubject(p.System(), opts)
}

type subject struct {
	*Runner
	graph    *lts.Graph
	search   *threads.Search
	searched *program.Subject
}

func newSubject(whole *threads.System, opts program.Options) (*subject, error) {
	system := whole.Project(opts.Alphabet)
	s := &subject{Runner: NewRunner(system), graph: system.Interleavings(), search: system.Search()}
	var err error
	opts.Alphabet = lts.AllLabels // what is left of them
	s.searched, err = program.New(s.search.Program, opts)
	return s, err
}

func (s *subject) Describe() coverage.Description {
	d := s.searched.Describe()
	d.Alphabet = s.system.Alphabet
	return d
}

func (s *subject) Graph() *lts.Graph { return s.graph }

// Outline implements viz's interface for a control flow that a person can read.
func (s *subject) Outline() *lts.Graph { return s.system.Flow() }

func (s *subject) Check(test lts.Test) error {
	_, err := s.system.Check(test)
	return err
}

// Trace goes by the language's own rules, which take the user's tests.
func (s *subject) Trace(test lts.Test, steps int64, each func(lts.Transition) bool) {
	s.searched.Trace(test, steps, each)
}

func (s *subject) OnTerminatedRun(ctx context.Context, labels []lts.Label, opts coverage.Options) []coverage.Status {
	return s.searched.OnTerminatedRun(ctx, labels, opts)
}

func (s *subject) States(ctx context.Context, tests []lts.Test, limit int) (*lts.Graph, bool) {
	converted, whole := make([]lts.Test, len(tests)), true
	for i, test := range tests {
		moves := 0
		converted[i] = s.toSearch(test, func(bool) bool { moves++; return moves <= maxConverted && ctx.Err() == nil })
		whole = whole && moves <= maxConverted && ctx.Err() == nil
	}
	states, complete := s.searched.States(ctx, converted, limit)
	return states, complete && whole
}

// Paths lists those of the search, each as the run of its converted test.
func (s *subject) Paths(ctx context.Context, limit int, opts coverage.Options) ([]lts.Class, bool) {
	classes, complete := s.searched.Paths(ctx, limit, opts)
	reruns, cancel := overtime(ctx, opts)
	defer cancel()
	var runs []lts.Run
	for _, class := range classes {
		run, same := s.rerun(reruns, class, opts.Steps)
		if reruns.Err() != nil {
			return lts.Partition(runs), false
		}
		if complete = complete && same; !run.Rejected && run.End != lts.Waiting {
			runs = append(runs, run)
		}
	}
	return lts.Partition(runs), complete
}

// rerun looks for a test with a schedule that takes the path of a class.
func (s *subject) rerun(ctx context.Context, class lts.Class, bound int64) (run lts.Run, same bool) {
	found, _ := s.searched.Run(ctx, class.Tests[0], lts.RunOptions{WordsOnly: true})
	steps := found.Steps
	if !class.End.Stopped() {
		steps *= turnsToFold
	}
	test, _ := s.fromSearch(class.Tests[0], steps)
	if !class.End.Stopped() {
		test = fold(test)
	}
	run, _ = s.Run(ctx, test, lts.RunOptions{Steps: bound, WholePath: true})
	return run, len(lts.Partition([]lts.Run{run, {Path: class.Path, End: class.End}})) == 1 && !run.Rejected
}
