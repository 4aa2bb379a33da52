package absint

import (
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// refuter runs words from the invariants at their first label. A word that no
// state gets through is infeasible.
type refuter struct {
	*invariants
	emitters map[lts.Label][]edge

	// For reasons, filled as they need it.
	untaken map[edge]string       // why no run takes an edge
	guards  map[lts.Node][]string // why none reaches a node

	// The last word, and where each of its prefixes leads. Words mostly come in
	// order, so the next shares all but its end.
	word      kwords.Word
	frontiers []*frontier
}

// frontier is where runs can be once they have emitted a word.
type frontier struct {
	places []place
	next   map[lts.Label]*frontier // nil until places are used up to make it
}

type place struct {
	at     lts.Node
	states []*state
}

func newRefuter(inv *invariants) *refuter {
	return &refuter{invariants: inv, emitters: inv.emitters(), untaken: map[edge]string{}, guards: map[lts.Node][]string{}}
}

// refutes reports whether no run has the word w.
func (r *refuter) refutes(w kwords.Word) bool {
	r.spend(4 + len(w))
	if len(w) == 0 || len(r.emitters[w[0]]) == 0 {
		return false // not a word of this program
	}
	if len(w) == 1 {
		for _, e := range r.emitters[w[0]] {
			if r.taken[e.from][e.way] {
				return false
			}
		}
		return true
	}
	shared := 0
	for shared < min(len(w), len(r.word)) && w[shared] == r.word[shared] {
		shared++
	}
	r.word, r.frontiers = append(r.word[:0], w...), r.frontiers[:shared]
	for i := shared; i < len(w); i++ {
		if i == 0 {
			r.frontiers = append(r.frontiers, r.start(w[0]))
		} else {
			r.frontiers = append(r.frontiers, r.after(r.frontiers[i-1], w[i]))
		}
	}
	return r.frontiers[len(w)-1] == nil
}

// start returns where runs can be after a label, or nil if none emits it.
func (r *refuter) start(label lts.Label) *frontier {
	var places []place
	for _, e := range r.emitters[label] {
		if !r.taken[e.from][e.way] {
			continue
		}
		if states := r.step(e.from, clones(r.before[e.from]))[e.way]; len(states) > 0 {
			places = append(places, place{r.target(e), states})
		}
	}
	if places == nil {
		return nil
	}
	return &frontier{places: places}
}

// after returns where runs go from f by a label, or nil if none can.
func (r *refuter) after(f *frontier, label lts.Label) *frontier {
	if f == nil {
		return nil
	}
	if f.next == nil {
		r.expand(f)
	}
	return f.next[label]
}

// expand follows the silent steps from f, as far as the next label.
func (r *refuter) expand(f *frontier) {
	f.next = map[lts.Label]*frontier{}
	emit := func(label lts.Label, p place) {
		if f.next[label] == nil {
			f.next[label] = &frontier{}
		}
		f.next[label].places = append(f.next[label].places, p)
	}
	waiting := newWorklist(r.space)
	for _, p := range f.places {
		waiting.add(p.at, p.states)
	}
	f.places = nil
	visits := map[lts.Node]int{}
	for at, states, ok := waiting.take(); ok; at, states, ok = waiting.take() {
		if at == lts.Exit {
			emit(lts.Epsilon, place{at: lts.Exit})
			continue
		}
		if r.LoopHead[at] {
			// A silent loop could turn for ever. Its invariant covers every turn.
			if visits[at]++; visits[at] == 3 {
				states = clones(r.before[at])
			} else if visits[at] > 3 {
				continue
			}
		}
		for w, after := range r.step(at, states) {
			switch e := (edge{at, way(w)}); {
			case len(after) == 0 || !r.taken[at][w]:
			case r.label(e) == lts.Silent:
				waiting.add(r.target(e), after)
			default:
				emit(r.label(e), place{r.target(e), after})
			}
		}
	}
}
