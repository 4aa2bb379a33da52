package infer

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/criteria/infer/mealy"
	"github.com/sempath/sempath/internal/criteria/infer/synth"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// The learner sees so many turns of a test's cycle, and then more if its
// machine does not go on as the test does.
const firstTurns, lastTurns = 32, 512

// infer returns a program that does what the runs did, or says why it cannot.
func (j *judge) infer(ctx context.Context, runs []lts.Run) (*Inferred, error) {
	if i := slices.IndexFunc(runs, cutTooSoon); i >= 0 {
		remedy := "raise --steps"
		if len(runs[i].Test.Cycle) > 0 {
			remedy = "give it a stream in place of its cycle"
		}
		return nil, fmt.Errorf("what %s does is not known, as %s; leave it out, or %s", named(runs[i].Test), runs[i].Reason, remedy)
	}
	inferred, err := j.inferFrom(ctx, runs, firstTurns)
	if inferred != nil && err != nil {
		inferred, err = j.inferFrom(ctx, runs, lastTurns)
	}
	return inferred, err
}

// cutTooSoon spares a truncated run that got through all the turns that the
// learner may see. The replay checks the rest.
func cutTooSoon(r lts.Run) bool {
	return r.End == lts.Truncated && r.Reads <= int64(len(r.Test.Stream)+lastTurns*len(r.Test.Cycle))
}

// inferFrom returns both a program and an error if more turns may mend the program.
func (j *judge) inferFrom(ctx context.Context, runs []lts.Run, turns int) (*Inferred, error) {
	dialogues := make([]dialogue, len(runs))
	for i, run := range runs {
		var err error
		if dialogues[i], err = observe(ctx, j.program.Program, run, turns); err != nil {
			return nil, err
		}
	}
	inferred, err := learn(ctx, j.signature(), dialogues, j.Options)
	if err != nil {
		return nil, err
	}
	pair, err := equiv.NewPair(j.program.Program, inferred.lowered)
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		test, _ := j.program.Decode(run.Test) // it has run
		// The inferred program looks for its state and its case at each event.
		events, cut := int64(len(test.Stream)), run.End == lts.Truncated
		if cut {
			events = run.Reads
		}
		steps := max(j.bound(run.Test), (events+1)*int64(len(inferred.lowered.Nodes)))
		switch result := pair.Run(ctx, test, steps); result.Verdict {
		case equiv.Differs:
			return inferred, fmt.Errorf("nothing was found that goes on as %s does: the best guess %s", named(run.Test), result.Reason)
		case equiv.Unknown:
			if !cut || ctx.Err() != nil { // else they agree for as long as the test is known
				return nil, fmt.Errorf("the best guess is not known to go on as %s does: %s", named(run.Test), result.Reason)
			}
		case equiv.Equivalent:
		}
	}
	return inferred, nil
}

// learn infers a Mealy machine for what follows the first read, and a program
// without loops for what the inputs decide before it: some outputs, and then an
// ending or the machine's first state. It has nothing but its arguments to go by.
func learn(ctx context.Context, sig signature, dialogues []dialogue, opts Options) (*Inferred, error) {
	a := newAlphabet(dialogues)
	problem := mealy.Problem{Effort: opts.effort, Memory: opts.Memory}
	for _, d := range dialogues {
		problem.Dialogues = append(problem.Dialogues, a.encode(d))
	}
	machine, err := mealy.Learn(ctx, problem)
	if err != nil {
		return nil, err
	}
	w := newWriter(sig, a, machine)
	start, err := synth.Solve(ctx, w.startProblem(opts))
	if err != nil {
		return nil, err
	}
	// What is judged is the text that the user gets.
	source := while.Format(w.program(start.Body))
	tree, err := while.Parse("the inferred program", source)
	if err != nil {
		return nil, err
	}
	return &Inferred{Source: source, States: len(machine.States), Simplest: start.Simplest && machine.Fewest, lowered: while.Lower(tree)}, nil
}

// alphabet numbers what the dialogues hold. Inputs and events are in ascending order.
type alphabet struct {
	inputs  [][]arith.Int
	events  []arith.Int
	replies []reply
	numbers map[string]int // of the replies
}

func compareInputs(a, b []arith.Int) int { return slices.CompareFunc(a, b, arith.Int.Cmp) }

func newAlphabet(dialogues []dialogue) *alphabet {
	a := &alphabet{numbers: map[string]int{}}
	for _, d := range dialogues {
		a.inputs, a.events = append(a.inputs, d.inputs), append(a.events, d.events...)
	}
	slices.SortFunc(a.inputs, compareInputs)
	slices.SortFunc(a.events, arith.Int.Cmp)
	return a
}

func (a *alphabet) encode(d dialogue) []mealy.Step {
	steps := make([]mealy.Step, len(d.replies))
	for i, r := range d.replies {
		key := fmt.Sprint(r.outputs, r.end, r.repeats)
		number, known := a.numbers[key]
		if !known {
			number = len(a.replies)
			a.numbers[key], a.replies = number, append(a.replies, r)
		}
		steps[i] = mealy.Step{Reply: number, Last: r.end != lts.Waiting}
		if i == 0 {
			steps[i].Event, _ = slices.BinarySearchFunc(a.inputs, d.inputs, compareInputs)
		} else {
			steps[i].Event, _ = slices.BinarySearchFunc(a.events, d.events[i-1], arith.Int.Cmp)
		}
	}
	return steps
}
