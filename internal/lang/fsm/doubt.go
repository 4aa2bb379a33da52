package fsm

import (
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// doubt follows a run that may be in several states, in memory that does not
// grow with the run. It keeps the dominator tree of the walks that fit: a word
// waits at the fork through which pass exactly the walks that have it. When a
// fork is the only one left, its words are settled.
type doubt []head

// head is a state in which the run may be.
type head struct {
	state  lts.Node
	window kwords.ID // the last labels, as far as all walks to the state agree
	fork   *fork
}

type fork struct {
	parent *fork
	born   int64       // later than its parent
	words  []kwords.ID // with repeats, which are taken out when it doubles
	unique int

	counted, joined int64 // the step at which each was last done
	children        int
}

func newDoubt(states []lts.Node, window kwords.ID) doubt {
	root, d := &fork{}, make(doubt, len(states))
	for i, state := range states {
		d[i] = head{state, window, root}
	}
	return d
}

func (d doubt) states() []lts.Node {
	states := make([]lts.Node, len(d))
	for i, h := range d {
		states[i] = h.state
	}
	return sortedSet(states)
}

// resolver steps runs that are in doubt.
type resolver struct {
	*automaton
	windows *kwords.Set
	slots   []int // by state: its place in the doubt being made, if that holds it
	now     int64
}

// step returns the doubt after an event, which is empty if the event does not
// fit, and the words that the event has settled.
func (r *resolver) step(d doubt, e event) (next doubt, settled []kwords.ID) {
	for _, h := range d {
		for _, label := range r.fitting(h.state, e) {
			to, window := r.transitions[label].to, r.windows.Slide(h.window, label)
			if slot := r.slots[to]; slot < len(next) && next[slot].state == to {
				rival := &next[slot]
				rival.window, rival.fork = r.commonEnd(rival.window, window), commonFork(rival.fork, h.fork)
			} else {
				r.slots[to], next = len(next), append(next, head{to, window, h.fork})
			}
		}
	}
	r.now++
	for i, h := range next {
		next[i].fork = &fork{parent: h.fork, born: r.now, words: []kwords.ID{h.window}}
		for f := h.fork; f != nil; f = f.parent {
			if f.counted == r.now {
				f.children++
				break
			}
			f.counted, f.children = r.now, 1
		}
	}
	for _, h := range next {
		for f := h.fork; f != nil && f.joined != r.now; f = f.parent {
			for f.joined = r.now; f.parent != nil && f.parent.children == 1; {
				f.absorbParent()
			}
			if f.parent == nil {
				settled, f.words, f.unique = f.words, nil, 0
			}
		}
	}
	return next, settled
}

func (f *fork) absorbParent() {
	p := f.parent
	if len(p.words) > len(f.words) {
		f.words, f.unique, p.words = p.words, p.unique, f.words
	}
	f.parent, f.words = p.parent, append(f.words, p.words...)
	if len(f.words) > 2*f.unique+16 {
		slices.Sort(f.words)
		f.words = slices.Compact(f.words)
		f.unique = len(f.words)
	}
}

func commonFork(a, b *fork) *fork {
	for a != b {
		if a.born < b.born {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}

func (r *resolver) commonEnd(a, b kwords.ID) kwords.ID {
	for a != b {
		if r.windows.Len(a) < r.windows.Len(b) {
			a, b = b, a
		}
		a = r.windows.Suffix(a)
	}
	return a
}

func (d doubt) allAre(test func(lts.Node) bool) bool {
	return !slices.ContainsFunc(d, func(h head) bool { return !test(h.state) })
}
