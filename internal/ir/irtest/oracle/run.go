package oracle

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Run runs a well-formed test one step at a time. It keeps every label and
// output, and looks for no repeated state: an endless run is truncated.
func Run(p *ir.Program, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	rejected := lts.Run{Test: test, End: lts.Truncated, Rejected: true}
	decoded, err := p.Decode(test)
	if err != nil {
		return rejected, kwords.NewSet(opts.K)
	}
	for i, input := range p.Inputs {
		if !input.Range.Contains(decoded.Inputs[i]) {
			return rejected, kwords.NewSet(opts.K)
		}
	}
	run, words, window := lts.Run{Test: test}, kwords.NewSet(opts.K), kwords.Empty
	for state := p.Start(decoded.Inputs); run.End == ""; {
		n, known := &p.Nodes[state.At], words.NumIDs()
		event, offered := decoded.Event(run.Reads)
		switch {
		case state.At == lts.Exit:
			run.End = lts.Terminated
			words.Pad(window)
		case n.Action == ir.Read && !offered:
			run.End = lts.Waiting
		case run.Steps == opts.Bound(test):
			run.End = lts.Truncated
		case n.Action == ir.Read && !n.Range.Contains(event):
			return rejected, kwords.NewSet(opts.K)
		default:
			label := step(p, state, event, &run)
			if window = words.Slide(window, label); run.End == lts.Faulted && label != lts.Silent {
				words.Pad(window)
			}
		}
		if words.NumIDs() > known {
			run.LastNewWordAt = run.Steps
			words.Stamp(run.Steps)
		}
	}
	return run, words
}

func step(p *ir.Program, state *ir.State, event arith.Int, run *lts.Run) lts.Label {
	action := p.Nodes[state.At].Action
	effect := p.Step(state, event)
	switch {
	case effect.Failure.Cause == ir.TooBig:
		run.End = lts.Truncated
		return lts.Silent
	case effect.Failure.Cause != ir.OK:
		run.End = lts.Faulted
	case action == ir.Read:
		run.Reads++
	case action == ir.Print:
		run.Output = append(run.Output, lts.Value(effect.Value.String()))
		run.Outputs++
	}
	run.Steps++
	if effect.Label != lts.Silent {
		run.Path.Prefix = append(run.Path.Prefix, effect.Label)
	}
	return effect.Label
}
