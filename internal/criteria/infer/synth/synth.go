// Package synth finds a simplest loop-free While program that gives wanted
// outputs on some inputs.
//
// It enumerates expressions over + - * / % and then conditions, smallest first,
// and keeps one of all that behave alike on the samples. From those it builds
// one tree of ifs for all the outputs, or a tree for each, whichever is smaller.
// Size counts statements, operators, variables and digits. The constants are 0
// to 10 and the numbers in the samples.
//
// Effort is counted, so the same samples give the same program in any order.
package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
)

const (
	// defaultEffort lets each part of a search run for some tenths of a second.
	defaultEffort = 16 << 20
	// firstWorking is how many samples the first search takes. The cost of an
	// expression grows with the samples, and a few usually decide the program.
	// Each further search takes growth times as many, those that failed first.
	firstWorking, growth = 32, 4
	// maxOutputs bounds the outputs of a sample. More come from a loop.
	maxOutputs = 100
)

// ErrMemory says that the search needs more memory than it was given.
var ErrMemory = errors.New("the search ran out of memory")

// Sample is what a program should do on some inputs.
type Sample struct {
	Inputs  []arith.Int // the values of the variables 0, 1, ...
	Outputs []arith.Int
	Tail    int // what follows the outputs, as an index into Problem.Tails
}

// Problem asks for a program. Samples with the same inputs want the same.
type Problem struct {
	Samples []Sample
	// Tails are blocks to end with. They are copied and not looked into.
	Tails  [][]*while.Stmt
	Effort int64 // 0 for the default
	Memory int64 // in bytes; 0 for no limit
}

// Program is right on every sample.
type Program struct {
	Body []*while.Stmt
	Size int
	// Simplest says that the effort sufficed to rule out every smaller program.
	Simplest bool
}

type sample struct {
	inputs, outputs []int64
	tail            int
}

// Solve returns the simplest program that it finds. It fails with ctx's error,
// with [ErrMemory], or with the reason why the samples are beyond it.
func Solve(ctx context.Context, p Problem) (Program, error) {
	samples, err := narrow(p.Samples)
	if err != nil || len(samples) == 0 {
		return Program{Simplest: err == nil}, err
	}
	constants := constantsOf(samples)
	working := spread(samples, firstWorking)
	for {
		l := &limits{ctx: ctx, memory: cmp.Or(p.Memory, math.MaxInt64)}
		program := newSearch(l, p, working, constants).run()
		if err := l.failure(); err != nil {
			return Program{}, err
		}
		wrong := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.fits(program.Body, p.Tails) })
		switch room := min(growth*len(working), maxWorking) - len(working); {
		case len(wrong) == 0:
			return program, nil
		case room == 0:
			return Program{}, fmt.Errorf("no program that was found for %d of the tests fits the rest", maxWorking)
		case len(samples) <= min(2*growth*len(working), maxWorking):
			working = samples
		default:
			working = sorted(slices.Concat(working, spread(wrong, room), spread(samples, max(room-len(wrong), 0))))
		}
	}
}

// narrow converts the samples to machine integers.
func narrow(given []Sample) (samples []sample, err error) {
	small := func(values []arith.Int) (narrowed []int64) {
		for _, value := range values {
			v, fits := value.Int64()
			if !fits || v == undefined {
				err = errors.New("a test has a number of more than 63 bits, and expressions are enumerated on smaller ones")
			}
			narrowed = append(narrowed, v)
		}
		return narrowed
	}
	for _, s := range given {
		if len(s.Outputs) > maxOutputs {
			return nil, fmt.Errorf("a test has more than %d outputs in a row, and no loop is inferred for them", maxOutputs)
		}
		samples = append(samples, sample{small(s.Inputs), small(s.Outputs), s.Tail})
	}
	return sorted(samples), err
}

// sorted orders samples by their inputs, and drops repetitions.
func sorted(samples []sample) []sample {
	slices.SortFunc(samples, func(a, b sample) int { return slices.Compare(a.inputs, b.inputs) })
	return slices.CompactFunc(samples, func(a, b sample) bool { return slices.Equal(a.inputs, b.inputs) })
}

func constantsOf(samples []sample) []int64 {
	found := map[int64]bool{}
	for v := range int64(11) {
		found[v] = true
	}
	for _, s := range samples {
		for _, v := range slices.Concat(s.inputs, s.outputs) {
			found[max(v, -v)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// fits reports whether a body that was built from these tails does what s wants.
func (s sample) fits(body []*while.Stmt, tails [][]*while.Stmt) bool {
	state := ir.State{Has: slices.Repeat([]bool{true}, len(s.inputs))}
	for _, v := range s.inputs {
		state.Values = append(state.Values, arith.Of(v))
	}
	for outputs := s.outputs; ; {
		if len(outputs) == 0 && slices.Equal(body, tails[s.tail]) {
			return true
		}
		if len(body) == 0 || body[0].Kind != while.If && body[0].Kind != while.Print {
			return false
		}
		next := body[0]
		value, failure := state.Eval(next.Expr)
		switch body = body[1:]; {
		case failure.Cause != ir.OK:
			return false
		case next.Kind == while.If && value.IsZero():
			body = slices.Concat(next.Else, body)
		case next.Kind == while.If:
			body = slices.Concat(next.Body, body)
		case len(outputs) == 0 || value.Cmp(arith.Of(outputs[0])) != 0:
			return false
		default:
			outputs = outputs[1:]
		}
	}
}
