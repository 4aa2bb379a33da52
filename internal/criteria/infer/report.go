package infer

import (
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
)

// Outcome is one of the cases that the paper tells apart, or Undecided.
type Outcome string

// The outcomes.
const (
	TestsExposeFault        Outcome = "tests-expose-fault" // so nothing is inferred
	FurtherTestsExposeFault Outcome = "further-tests-expose-fault"
	Inadequate              Outcome = "inadequate"
	ProgramAdequate         Outcome = "program-adequate"
	SpecificationAdequate   Outcome = "specification-adequate"
	InferenceAdequate       Outcome = "inference-adequate" // both
	Undecided               Outcome = "undecided"
)

// Report is the judgement of a suite.
type Report struct {
	Program, Specification string // the names of their files; the second may be ""
	Seed                   uint64
	*Round                 // on the tests as given

	// Additions are the tests to add. They expect what the specification does.
	Additions []lts.Test
	// Rounds counts the further rounds, and Last is the last of them, or nil.
	Rounds int
	Last   *Round

	render.Cutoff
}

// Round is one inference, with its comparisons.
type Round struct {
	Outcome Outcome
	Tests   int
	// Faults are tests on which the program is wrong: the given ones, or else further ones.
	Faults []Difference
	// Refused are the given tests that the program cannot take. They are left out.
	Refused  []Difference
	Inferred *Inferred // nil if the tests expose a fault, or there is an Obstacle
	Obstacle string
	// The inferred program against the program and against the specification, and
	// the program against the specification. Each is nil if it was not made.
	WithProgram, WithSpecification, Conformance *Comparison
}

// Inferred is a While program that was run to agree with every test.
type Inferred struct {
	Source string
	States int // of its Mealy machine; 0 if it reads nothing
	// Simplest says that every smaller program of the same form is ruled out.
	Simplest bool

	lowered *ir.Program
}

// Result is how two programs compare.
type Result string

// The results.
const (
	Equivalent Result = "equivalent" // proved
	Agrees     Result = "agrees"     // on the random tests, without a proof
	Differs    Result = "differs"
	Unknown    Result = "unknown"
)

// Comparison holds one program against another, on the tests that the other takes.
type Comparison struct {
	Result Result
	// Reason says why there is neither a proof nor a difference.
	Reason      string
	RandomTests int // on which they were seen to agree
	Differences []Difference
}

// Difference is a test with what goes wrong on it: "prints 0 instead of 1".
type Difference struct {
	Test   lts.Test
	Reason string
}

func (c *Comparison) holds() bool { return c != nil && (c.Result == Equivalent || c.Result == Agrees) }

func (c *Comparison) differences() []Difference {
	if c == nil {
		return nil
	}
	return c.Differences
}

func (r *Round) outcome() Outcome {
	program, spec := r.WithProgram.holds(), r.WithSpecification.holds()
	switch {
	case program && !spec:
		return ProgramAdequate
	case spec && !program:
		return SpecificationAdequate
	case len(r.Faults) > 0:
		return FurtherTestsExposeFault
	case program && spec:
		return InferenceAdequate
	case len(r.Counterexamples()) > 0:
		return Inadequate
	default:
		return Undecided
	}
}

// Verdict judges the tests against all that was given. No suite is adequate for a faulty program.
func (r *Round) Verdict() coverage.Verdict {
	switch {
	case len(r.Counterexamples()) > 0:
		return coverage.Inadequate
	case r.WithProgram.holds() && (r.WithSpecification == nil || r.WithSpecification.holds()):
		return coverage.Adequate
	default:
		return coverage.Undecided
	}
}

// Counterexamples lists the tests on which the program is wrong, and then those on which the inferred one is.
func (r *Round) Counterexamples() (tests []lts.Test) {
	for _, d := range slices.Concat(r.Faults, r.WithProgram.differences(), r.WithSpecification.differences()) {
		tests = append(tests, d.Test)
	}
	return distinct(tests)
}

// wantsMore reports whether to add tests, as opposed to repairing the program or stopping.
func (r *Round) wantsMore() bool { return len(r.Faults) == 0 && r.Verdict() == coverage.Inadequate }

func distinct(tests []lts.Test) []lts.Test {
	seen := map[string]bool{}
	return slices.DeleteFunc(tests, func(t lts.Test) bool {
		repeated := seen[t.String()]
		seen[t.String()] = true
		return repeated
	})
}

// withoutPrefixes drops each test that another goes on from, and so says no less than.
func withoutPrefixes(tests []lts.Test) []lts.Test {
	prefixes := map[string]bool{}
	for _, t := range tests {
		for n := range min(len(t.Stream), maxLongest) {
			prefixes[lts.Test{Inputs: t.Inputs, Stream: t.Stream[:n]}.String()] = true
		}
	}
	return slices.DeleteFunc(tests, func(t lts.Test) bool { return prefixes[t.String()] })
}
