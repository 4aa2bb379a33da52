package infer

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	// maxReply bounds the outputs between two reads, each of which becomes a statement.
	maxReply = 1000
	// maxPeriod is the longest repetition that is looked for in endless output.
	maxPeriod = maxReply / 4
)

// reply is what a program is seen to do before its next read.
type reply struct {
	outputs []arith.Int
	end     lts.End     // Waiting, if it goes on to read
	repeats []arith.Int // the outputs that follow for ever, if it diverges
}

// dialogue is all that can be seen of a run from outside: the reply to its
// inputs, and then to each event. The same can be had by running each prefix
// of the test.
type dialogue struct {
	inputs, events []arith.Int
	replies        []reply
}

// observe follows a run that was not cut too soon, for at most so many turns of its test's cycle.
func observe(ctx context.Context, p *ir.Program, run lts.Run, turns int) (dialogue, error) {
	test, _ := p.Decode(run.Test) // it has run
	d := dialogue{inputs: test.Inputs}
	if run.Reads == 0 && run.End != lts.Diverges && run.Outputs <= maxReply {
		only := reply{end: run.End}
		for _, output := range run.Output {
			value, _ := arith.Parse(string(output))
			only.outputs = append(only.outputs, value)
		}
		d.replies = []reply{only}
		return d, nil
	}
	o := observer{ctx: ctx, program: p, run: run, state: p.Start(test.Inputs)}
	for horizon := len(test.Stream) + turns*len(test.Cycle); ; {
		r, err := o.reply()
		if d.replies = append(d.replies, r); err != nil || r.end != lts.Waiting || len(d.events) == horizon {
			return d, err
		}
		event, _ := test.Event(int64(len(d.events)))
		d.events = append(d.events, event)
		p.Step(o.state, event)
	}
}

type observer struct {
	ctx     context.Context
	program *ir.Program
	run     lts.Run
	state   *ir.State
}

func (o *observer) reply() (r reply, err error) {
	const pollEvery = 1 << 10
	for steps := int64(0); ; steps++ {
		if o.state.At == lts.Exit {
			r.end = lts.Terminated
			return r, nil
		}
		action := o.program.Nodes[o.state.At].Action
		// The steps of a diverging run hold a whole turn of its loop, and so a read if one is to come.
		switch endless := o.run.End == lts.Diverges && steps > o.run.Steps; {
		case steps%pollEvery == 0 && o.ctx.Err() != nil:
			return r, o.ctx.Err()
		case action == ir.Read:
			r.end = lts.Waiting
			return r, nil
		case endless && !o.run.MoreOutput:
			r.end = lts.Diverges
			return r, nil
		case len(r.outputs) > maxReply:
			return o.repeating(r.outputs)
		}
		switch effect := o.program.Step(o.state, arith.Int{}); {
		case effect.Failure.Cause != ir.OK:
			r.end = lts.Faulted
			return r, nil
		case action == ir.Print:
			r.outputs = append(r.outputs, effect.Value)
		}
	}
}

// repeating guesses that many outputs go on as their second half does. The
// replay of the inferred program checks that.
func (o *observer) repeating(outputs []arith.Int) (reply, error) {
	for period := 1; period <= maxPeriod && o.run.MoreOutput; period++ {
		start := len(outputs) - period
		for start > 0 && outputs[start-1].Cmp(outputs[start-1+period]) == 0 {
			start--
		}
		if start <= len(outputs)/2 {
			return reply{outputs: outputs[:start], end: lts.Diverges, repeats: slices.Clone(outputs[start : start+period])}, nil
		}
	}
	return reply{}, fmt.Errorf("%s has more than %s in a row, and no loop is inferred for them", named(o.run.Test), text.Count(maxReply, "output"))
}

func named(test lts.Test) string { return fmt.Sprintf("the test '%s'", text.Shorten(test.Title(), 60)) }
