package fsm

import (
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// candidates are the states in which a run may be, with the dominator tree of the
// walks that match it. A word waits at the node that dominates exactly the walks
// that have it, and is resolved when that node becomes the root. So memory does
// not grow with the run.
type candidates []candidate

// candidate is a state in which the run may be.
type candidate struct {
	state     lts.Node
	window    kwords.ID // the last labels, as far as all walks to the state agree
	dominator *dominator
}

type dominator struct {
	parent *dominator
	born   int64       // later than its parent
	words  []kwords.ID // with repeats, which are taken out when it doubles
	unique int

	counted, joined int64 // the step at which each was last done
	children        int
}

func newCandidates(states []lts.Node, window kwords.ID) candidates {
	root, d := &dominator{}, make(candidates, len(states))
	for i, state := range states {
		d[i] = candidate{state, window, root}
	}
	return d
}

func (d candidates) states() []lts.Node {
	states := make([]lts.Node, len(d))
	for i, h := range d {
		states[i] = h.state
	}
	return sortedSet(states)
}

// resolver steps runs that are ambiguous.
type resolver struct {
	*automaton
	windows *kwords.Set
	slots   []int // by state: its place among the next candidates, if it is one
	now     int64
}

// step returns the candidates after an event, none if the event does not
// match, and the words that the event has resolved.
func (r *resolver) step(d candidates, e event) (next candidates, resolved []kwords.ID) {
	for _, h := range d {
		for _, id := range r.matching(h.state, e) {
			to, window := r.transitions[id].to, r.windows.Slide(h.window, r.transitions[id].label)
			if slot := r.slots[to]; slot < len(next) && next[slot].state == to {
				rival := &next[slot]
				rival.window, rival.dominator = r.commonSuffix(rival.window, window), commonDominator(rival.dominator, h.dominator)
			} else {
				r.slots[to], next = len(next), append(next, candidate{to, window, h.dominator})
			}
		}
	}
	r.now++
	for i, h := range next {
		next[i].dominator = &dominator{parent: h.dominator, born: r.now, words: []kwords.ID{h.window}}
		for f := h.dominator; f != nil; f = f.parent {
			if f.counted == r.now {
				f.children++
				break
			}
			f.counted, f.children = r.now, 1
		}
	}
	for _, h := range next {
		for f := h.dominator; f != nil && f.joined != r.now; f = f.parent {
			for f.joined = r.now; f.parent != nil && f.parent.children == 1; {
				f.absorbParent()
			}
			if f.parent == nil {
				resolved, f.words, f.unique = f.words, nil, 0
			}
		}
	}
	return next, resolved
}

func (f *dominator) absorbParent() {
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

func commonDominator(a, b *dominator) *dominator {
	for a != b {
		if a.born < b.born {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}

func (r *resolver) commonSuffix(a, b kwords.ID) kwords.ID {
	for a != b {
		if r.windows.Len(a) < r.windows.Len(b) {
			a, b = b, a
		}
		a = r.windows.Suffix(a)
	}
	return a
}

// agreed returns the last labels as far as all the candidates have them. They
// have some only if they differ in what is hidden.
func (r *resolver) agreed(d candidates) kwords.ID {
	window := d[0].window
	for _, h := range d[1:] {
		window = r.commonSuffix(window, h.window)
	}
	return window
}

func (d candidates) allAre(test func(lts.Node) bool) bool {
	return !slices.ContainsFunc(d, func(h candidate) bool { return !test(h.state) })
}
