package pga

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Subject is an instruction sequence under test. It is the subject of the
// lowered program, speaking of replies, calls and instructions where that one
// speaks of integers and steps.
type Subject struct {
	*program.Subject
	lowered lowered
}

// flags are the statuses of section 7.5. Its operator cannot prove that a run
// is endless, and aborts it like any other that takes too long.
var flags = map[lts.End]string{
	lts.Terminated: "terminated-ok",
	lts.Faulted:    "terminated-nok",
	lts.Waiting:    "waiting-for-reply",
	lts.Diverges:   "aborted",
	lts.Truncated:  "aborted",
}

// Load reads a .pga file.
func Load(name string, opts program.Options) (*Subject, error) {
	source, err := text.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return read(name, source, opts)
}

func read(name, source string, opts program.Options) (*Subject, error) {
	f, err := parse(name, source)
	if err != nil {
		return nil, err
	}
	l, err := lower(f)
	if err != nil {
		return nil, err
	}
	return newSubject(l, opts)
}

func newSubject(l lowered, opts program.Options) (*Subject, error) {
	inner, err := program.New(l.program, opts)
	if err != nil {
		return nil, err
	}
	return &Subject{inner, l}, nil
}

// Describe implements [coverage.Subject].
func (s *Subject) Describe() coverage.Description {
	d := s.Subject.Describe()
	d.NamedEvents, d.EndNames = true, flags
	return d
}

// Check implements [coverage.Subject]. An integer other than 0 and 1 passes, and its run is rejected.
func (s *Subject) Check(test lts.Test) error {
	numeric := inNumbers(test)
	for _, value := range slices.Concat(slices.Sorted(maps.Values(numeric.Inputs)), numeric.Stream, numeric.Cycle) {
		if _, ok := arith.Parse(string(value)); !ok {
			return test.Pos.Errorf("%s is not a bit; write 1 or 0, true or false", quote(string(value)))
		}
	}
	return s.Subject.Check(numeric)
}

// inNumbers returns a test with 1 and 0 for true and false.
func inNumbers(test lts.Test) lts.Test {
	test.Inputs, test.Stream, test.Cycle = maps.Clone(test.Inputs), slices.Clone(test.Stream), slices.Clone(test.Cycle)
	for name, value := range test.Inputs {
		test.Inputs[name] = asNumber(value)
	}
	for _, values := range [][]lts.Value{test.Stream, test.Cycle} {
		for i, value := range values {
			values[i] = asNumber(value)
		}
	}
	return test
}

func asNumber(value lts.Value) lts.Value {
	switch strings.ToLower(string(value)) {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	return value
}

func inSteps(instructions int64) int64 { return stride * min(instructions, math.MaxInt64/stride) }

// Run implements [coverage.Subject].
func (s *Subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	numeric, bound := inNumbers(test), opts.Bound(test)
	numeric.Steps = inSteps(bound)
	if progress := opts.Progress; progress != nil {
		opts.Progress = func(steps int64) { progress(steps / stride) }
	}
	run, words := s.Subject.Run(ctx, numeric, opts)
	run.Test, run.Steps, run.LastNewWordAt = test, run.Steps/stride, run.LastNewWordAt/stride
	run.Output = s.lowered.spell(run.Output)
	if run.End == lts.Terminated && len(s.lowered.outputs) > 0 {
		run.Outputs += int64(len(s.lowered.outputs) - 1)
	}
	switch {
	case run.End == lts.Faulted:
		run.Reason = "improper termination: there is no instruction to go on with"
	case run.End == lts.Diverges:
		run.Reason = s.whyEndless(run)
	case run.End == lts.Truncated && run.Steps == bound:
		run.Reason = "the run reached its bound of " + text.Count(bound, "step")
	}
	return run, words
}

func (s *Subject) whyEndless(run lts.Run) string {
	isCall := func(l lts.Label) bool { return !strings.HasPrefix(s.Graph().Info(l).Text, "#") }
	switch cycle := run.Path.Cycle; {
	case run.MoreOutput:
		return "it comes back to the same instruction, with the same bits and the same replies ahead"
	case len(cycle) > 0 && !run.Path.Cut && !slices.ContainsFunc(cycle, isCall):
		return "an endless chain of jumps"
	}
	return "it comes back to the same instruction with the same bits, and calls the environment no more"
}

// Trace implements [coverage.Tracer], with one transition for each instruction.
func (s *Subject) Trace(test lts.Test, steps int64, each func(lts.Transition) bool) {
	var whole lts.Transition
	s.Subject.Trace(inNumbers(test), inSteps(steps), func(part lts.Transition) bool {
		whole.Changed = append(whole.Changed, part.Changed...)
		whole.Output = append(whole.Output, s.lowered.spell(part.Output)...)
		if part.Edge.Label == lts.Silent {
			return true
		}
		part.Changed, part.Output, whole = whole.Changed, whole.Output, lts.Transition{}
		return each(part)
	})
}

// Paths implements [coverage.PathFinder].
func (s *Subject) Paths(ctx context.Context, limit int, opts coverage.Options) ([]lts.Class, bool) {
	opts.Steps = inSteps(cmp.Or(opts.Steps, lts.DefaultSteps))
	classes, complete := s.Subject.Paths(ctx, limit, opts)
	for _, class := range classes {
		for i := range class.Tests {
			class.Tests[i].Steps /= stride
		}
	}
	return classes, complete
}

// States implements [coverage.Explorer].
func (s *Subject) States(ctx context.Context, tests []lts.Test, limit int) (*lts.Graph, bool) {
	numeric := make([]lts.Test, len(tests))
	for i, test := range tests {
		numeric[i] = inNumbers(test)
	}
	return s.Subject.States(ctx, numeric, limit)
}
