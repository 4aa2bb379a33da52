package oracle

import (
	"cmp"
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
	run, words, window := lts.Run{Test: test}, kwords.NewSet(opts.K), kwords.Empty
	x := p.Execute(decoded)
	if x.End == lts.Terminated {
		words.Pad(window)
	}
	for x.End == "" && run.Steps < opts.Bound(test) {
		n, effect := x.Step()
		if n == nil {
			break
		}
		known := words.NumIDs()
		if run.Steps++; effect.Label != lts.Silent {
			run.Path.Prefix, window = append(run.Path.Prefix, effect.Label), words.Slide(window, effect.Label)
		}
		if x.End == lts.Terminated || x.End == lts.Faulted && effect.Label != lts.Silent {
			words.Pad(window)
		}
		if n.Action == ir.Print && x.End != lts.Faulted {
			run.Output, run.Outputs = append(run.Output, p.Spell(effect.Value)), run.Outputs+1
		}
		if words.NumIDs() > known {
			run.LastNewWordAt = run.Steps
			words.Stamp(run.Steps)
		}
	}
	if x.End == ir.Refused {
		return rejected, kwords.NewSet(opts.K)
	}
	run.End, run.Reads = cmp.Or(x.End, lts.Truncated), x.Reads
	return run, words
}
