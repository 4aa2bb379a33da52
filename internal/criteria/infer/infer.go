// Package infer judges tests by whether they say enough to rebuild a program,
// after Weyuker, "Assessing Test Data Adequacy through Program Inference".
//
// It infers a simplest program from what the tests put in and get out, and
// compares that with the program under test and with its specification. Of
// those two, the inference knows only the names and ranges of what they take.
package infer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

// Options tune [Judge]. The zero value gives the defaults of [coverage.Options].
type Options struct {
	Steps int64
	// Timeout is the most for one inference, or for its comparisons. All end by Deadline.
	Timeout  time.Duration
	Deadline time.Time
	Memory   int64
	Solver   program.Solver
	Seed     uint64
	// Random, unless 0, compares on so many random tests and tries no proof.
	// There are never fewer than the suite has.
	Random int
	// Rounds is how often to add the counterexamples to the tests and infer again.
	Rounds   int
	Progress func(string)

	effort int64 // of the learners; 0 for their default
}

// compared is a program under comparison: the one under test, or its specification.
type compared struct {
	*ir.Program
	subject *program.Subject
}

func newCompared(p *sos.Program, opts Options) (*compared, error) {
	code := (*while.Lowered)(p).IR()
	subject, err := program.New(code, program.Options{Solver: opts.Solver})
	return &compared{code, subject}, err
}

func (p *compared) run(ctx context.Context, test lts.Test, steps int64) lts.Run {
	run, _ := p.subject.Run(ctx, test, lts.RunOptions{Steps: steps})
	return run
}

type judge struct {
	Options
	program *compared
	spec    *compared   // or nil
	oracle  *equiv.Pair // the specification and the program, or nil
	// conformance is the comparison of those two, which no test changes.
	conformance *Comparison
	timedOut    bool
}

// Judge says whether the tests are inference adequate for a While program.
// spec may be nil. An error is a mistake in what was given.
func Judge(ctx context.Context, program, spec *sos.Program, tests []lts.Test, opts Options) (*Report, error) {
	j, err := newJudge(program, spec, opts)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		if err := j.program.subject.Check(test); err != nil {
			return nil, err
		}
	}
	r := &Report{Program: j.program.Name, Seed: opts.Seed, Round: j.round(ctx, tests)}
	if spec != nil {
		r.Specification = j.spec.Name
	}
	if r.Outcome != TestsExposeFault {
		r.Additions = r.Counterexamples()
	}
	for last := r.Round; r.Rounds < opts.Rounds && last.wantsMore() && ctx.Err() == nil; r.Rounds++ {
		last = j.round(ctx, slices.Concat(tests, r.Additions))
		if r.Last = last; r.Rounds+1 < opts.Rounds || !last.wantsMore() {
			r.Additions = distinct(slices.Concat(r.Additions, last.Counterexamples()))
		}
	}
	if r.Last != nil {
		r.Additions = withoutPrefixes(r.Additions)
	}
	for i := range r.Additions {
		r.Additions[i].Expect = j.expectation(ctx, r.Additions[i])
	}
	r.Interrupted = ctx.Err() != nil
	r.TimedOut = j.timedOut && !r.Interrupted
	return r, nil
}

func newJudge(program, spec *sos.Program, opts Options) (j *judge, err error) {
	common, _ := coverage.Options{Steps: opts.Steps, Timeout: opts.Timeout, Memory: opts.Memory, Progress: opts.Progress}.Resolve() // fills in the defaults either way
	opts.Steps, opts.Timeout, opts.Memory, opts.Progress = common.Steps, common.Timeout, common.Memory, common.Progress
	j = &judge{Options: opts}
	if j.program, err = newCompared(program, opts); err != nil || spec == nil {
		return j, err
	}
	if j.spec, err = newCompared(spec, opts); err != nil {
		return nil, err
	}
	_, lacks := equiv.NewPair(j.program.Program, j.spec.Program)
	j.oracle, err = equiv.NewPair(j.spec.Program, j.program.Program)
	return j, cmp.Or(lacks, err)
}

// round takes the steps of the paper's section 5 once.
func (j *judge) round(ctx context.Context, tests []lts.Test) *Round {
	r := &Round{Tests: len(tests)}
	runs := j.runTests(ctx, tests, r)
	if len(r.Faults) > 0 {
		r.Outcome = TestsExposeFault
		return r
	}
	j.Deadline = cmp.Or(j.Deadline, limit.Deadline(j.Timeout))
	j.Progress("inferring a program from " + text.Count(len(runs), "test"))
	inferred, err := j.inferInTime(ctx, runs)
	if r.Inferred = inferred; err != nil {
		r.Obstacle = err.Error()
	}
	j.compareAll(ctx, r, runs)
	r.Outcome = r.outcome()
	return r
}

// runTests returns the runs to learn from, and notes those that went wrong.
// The specification is the oracle for every test that it takes.
func (j *judge) runTests(ctx context.Context, tests []lts.Test, r *Round) (runs []lts.Run) {
	for i, test := range tests {
		j.Progress(fmt.Sprintf("running test %d of %d", i+1, len(tests)))
		run := j.program.run(ctx, test, j.Steps)
		outcome, why := coverage.Judge(run)
		if run.At != (lts.Pos{}) && why == run.Reason {
			why = run.At.String() + ": " + why
		}
		if j.spec != nil && (outcome != coverage.Fail || test.Expect == nil) {
			decoded, _ := j.spec.Decode(test) // it has the program's inputs
			switch result := j.oracle.Run(ctx, decoded, j.bound(test)); result.Verdict {
			case equiv.Differs:
				outcome, why = coverage.Fail, result.Reason
			case equiv.Equivalent:
				outcome = coverage.Pass
			case equiv.Unknown:
			}
		}
		switch outcome {
		case coverage.Fail:
			r.Faults = append(r.Faults, Difference{test, why})
		case coverage.Error:
			r.Refused = append(r.Refused, Difference{test, why})
		case coverage.Pass, coverage.None:
			runs = append(runs, run)
		}
	}
	return runs
}

func (j *judge) bound(test lts.Test) int64 { return lts.RunOptions{Steps: j.Steps}.Bound(test) }

func (j *judge) inferInTime(ctx context.Context, runs []lts.Run) (*Inferred, error) {
	timed, cancel := limit.Analysis(ctx, j.Timeout, j.Deadline)
	defer cancel()
	inferred, err := j.infer(timed, runs)
	switch {
	case err == nil:
		return inferred, nil
	case ctx.Err() != nil:
		return nil, errors.New("it was interrupted")
	case timed.Err() != nil:
		j.timedOut = true
		return nil, errors.New("the search ran out of time")
	default:
		return nil, err
	}
}

// expectation is what the specification does on a test, if that is known.
func (j *judge) expectation(ctx context.Context, test lts.Test) *lts.Expect {
	if j.spec == nil || test.Expect != nil {
		return test.Expect
	}
	run := j.spec.run(ctx, test, j.Steps)
	if run.End == lts.Truncated || run.End != lts.Diverges && run.Outputs > int64(len(run.Output)) {
		return nil
	}
	return &lts.Expect{Output: append([]lts.Value{}, run.Output...), End: run.End}
}
