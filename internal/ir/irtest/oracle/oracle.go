// Package oracle finds a program's words in the plainest way there is, for
// tests to hold the engines against. It forgets nothing and merges nothing.
package oracle

import (
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Words visits up to limit pairs of a state and a window, breadth first, and
// returns the words of up to k labels that it met. All are feasible. They are
// all of L^k if complete. Of a wide or missing range it tries a few values.
func Words(p *ir.Program, k, limit int) (words *kwords.Set, complete bool) {
	o := oracle{seen: map[key]bool{}, complete: true}
	words = kwords.NewSet(k)
	o.start(p, nil)
	for i := 0; i < len(o.queue); i++ {
		if i >= limit {
			return words, false
		}
		from := o.queue[i]
		if from.state.At == lts.Exit {
			words.Pad(from.window)
			continue
		}
		events := []arith.Int{{}}
		if n := p.Nodes[from.state.At]; n.Action == ir.Read {
			events = o.values(n.Range)
		}
		for _, event := range events {
			state := from.state.Clone()
			effect := p.Step(state, event)
			window := words.Slide(from.window, effect.Label)
			switch {
			case effect.Failure.Cause == ir.TooBig, effect.Value.Big().BitLen() > maxBits:
				o.complete = false
			case effect.Failure.Cause == ir.OK:
				o.visit(state, window)
			case effect.Label != lts.Silent:
				words.Pad(window)
			}
		}
	}
	return words, o.complete
}

// maxBits keeps a program that squares its numbers from slowing the tests.
const maxBits = 256

type oracle struct {
	queue    []pair
	seen     map[key]bool
	complete bool
}

type pair struct {
	state  *ir.State
	window kwords.ID
}

type key struct {
	state  string
	window kwords.ID
}

func (o *oracle) start(p *ir.Program, inputs []arith.Int) {
	if len(inputs) == len(p.Inputs) {
		o.visit(p.Start(inputs), kwords.Empty)
		return
	}
	for _, value := range o.values(p.Inputs[len(inputs)].Range) {
		o.start(p, append(inputs, value))
	}
}

func (o *oracle) visit(state *ir.State, window kwords.ID) {
	if k := (key{state.Key(), window}); !o.seen[k] {
		o.seen[k] = true
		o.queue = append(o.queue, pair{state, window})
	}
}

func (o *oracle) values(r arith.Range) []arith.Int {
	if all, ok := r.Values(256); ok {
		return all
	}
	o.complete = false
	var some []arith.Int
	for _, v := range []int64{0, 1, -1, 2, -2, 3, -3, 4, 5, -7, 100} {
		some = append(some, r.Wrap(arith.Of(v)))
	}
	return some
}
