package instrument

import (
	"math/bits"

	"github.com/sempath/sempath/internal/record"
)

// known is the lattice of constant propagation for a one-register window. Where
// one label alone leads to a decision, its sum is the same on every path there,
// and so most probes need not read the window or shift it.
type known struct {
	sums    uint64 // of no meaning in the varying ones
	varying int    // how many of the lowest sums may depend on the way taken
}

func (w known) step(add uint64) known { return known{w.sums>>16 + add, max(w.varying-1, 0)} }

func (w known) join(other known) known {
	w.varying = max(w.varying, other.varying, (bits.Len64(w.sums^other.sums)+15)/16)
	return w
}

// knownWindows returns the window at each place that a call can come to.
func knownWindows(f *record.Func, numbering *record.Numbering) map[record.Place]known {
	windows := map[record.Place]known{f.Start: {sums: numbering.Start().Low}}
	for changed := true; changed; {
		changed = false
		for i, l := range f.Labels {
			before, reached := windows[l.At]
			if !reached || l.Final {
				continue
			}
			_, add := numbering.Step(i)
			after := before.step(add.Low)
			old, reached := windows[l.Next]
			if reached {
				after = old.join(after)
			}
			windows[l.Next], changed = after, changed || !reached || after != old
		}
	}
	return windows
}

// shownByNext says of each label whether the word that it completes can be told
// from the next word, which is sure to come. It then needs no probe.
func (p *plan) shownByNext(f *record.Func) []bool {
	// lost starts as the decisions with several predecessors, and moves k-2 labels
	// on. A label there completes a word whose first label the next word does not imply.
	predecessors, lost := record.PredecessorsOf(f), map[record.Place]bool{}
	for _, l := range f.Labels {
		_, led := predecessors[l.Next]
		lost[l.Next] = !led
	}
	shown := make([]bool, len(f.Labels))
	for range f.K - 2 {
		later := map[record.Place]bool{}
		for _, l := range f.Labels {
			later[l.Next] = later[l.Next] || lost[l.At]
		}
		lost = later
	}
	for i, l := range f.Labels {
		at := l.At
		if f.K == 1 {
			at = l.Next
		}
		shown[i] = !f.Handler && !lost[at] && p.labels[i].SurelyDecides()
	}
	return shown
}
