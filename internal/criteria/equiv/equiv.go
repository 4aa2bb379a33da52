// Package equiv compares two While programs: on one test, or on all tests.
//
// What a program does on a test is its outputs, which may be endless, and its
// ending: it terminates, faults, diverges, waits for more of the stream, or
// refuses a value as out of range. Labels, variables and the cause of a fault
// do not count. The tests are those that the first program takes.
//
// A limit on steps or on the size of integers proves nothing either way.
package equiv

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Verdict is the answer to a comparison.
type Verdict string

// The verdicts.
const (
	Equivalent Verdict = "equivalent" // proved to do the same
	Differs    Verdict = "differs"    // shown by running a test on both
	Unknown    Verdict = "unknown"
)

// Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	// Reason is the proof, or why the answer is unknown, or what the second
	// program does: "prints 3 instead of 4 as output 2".
	Reason string
	Test   ir.Test // on which they differ, as the first program takes it
	Steps  int64   // that the longer run took to show that
	// Final marks an unknown answer that more effort would not change.
	Final bool
}

// Pair is two programs to compare. It serves one goroutine at a time.
type Pair struct {
	// CommonTests, if set before any comparison, leaves out the tests that the
	// second program refuses. Otherwise a refusal is a difference.
	CommonTests bool

	first, second *ir.Program
	// inputs gives, for each input of second, its place among those of first.
	inputs []int
	// patience is how many turns of a loop one program may take while the other
	// stands at an event, before the joint program suspects that it never ends.
	patience int64
	joints   map[int64]*joint // by patience
}

// NewPair pairs two lowered While programs. Their inputs are matched by name,
// and it is an error if the second has one that the first lacks.
func NewPair(first, second *ir.Program) (*Pair, error) {
	p := &Pair{first: first, second: second, patience: firstPatience}
	for _, input := range second.Inputs {
		name := second.Vars[input.Var].Name
		i := slices.IndexFunc(first.Inputs, func(own ir.Input) bool { return first.Vars[own.Var].Name == name })
		if i < 0 {
			return nil, lts.Pos{File: second.Name}.Errorf("it has the input %s, and %s has none of that name; give both the same inputs", name, first.Name)
		}
		p.inputs = append(p.inputs, i)
	}
	return p, nil
}
