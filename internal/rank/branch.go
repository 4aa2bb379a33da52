package rank

import (
	"slices"
)

// branch is the code that runs only after one outcome of a decision: the steps that its edge dominates.
type branch struct {
	steps []int
	uses  map[int]use // by variable: the strongest use of the value that it had before
	// These say that the branch does nothing else.
	panics, prints bool
}

// use is a step that reads a variable.
type use struct {
	step int
	how  reading
}

// reading is how a value is used, from the least telling to the most.
type reading int

const (
	printed reading = iota + 1
	updated         // only to make its next value, as in n++
	usedByCallee
	used
	testedByCallee
	tested
)

// maxBranch bounds the steps of a branch that are looked at. What follows an
// early return is all one branch, and its far end says little about the decision.
const maxBranch = 64

func (g *cfg) branch(a arc) *branch {
	if b := g.branches[a]; b != nil {
		return b
	}
	b := &branch{steps: g.dominated(a), uses: map[int]use{}}
	g.branches[a] = b
	has := func(role Role) bool {
		return slices.ContainsFunc(b.steps, func(at int) bool { return g.Steps[at].Role == role })
	}
	// Whatever comes before a panic only prepares it.
	straight := slices.IndexFunc(b.steps, func(at int) bool { return len(g.Steps[at].Out) > 1 })
	b.panics = straight < 0 && has(Panics)
	b.prints = has(Prints) && !slices.ContainsFunc(b.steps, func(at int) bool {
		s := &g.Steps[at]
		return s.Role != Prints && (len(s.Out) != 1 || len(s.Writes) > 0 || s.Call != "")
	})
	written := map[int]bool{}
	g.noteUses(b, b.steps, written)

	// A branch that sets a flag goes on in the branch that tests it, so take one step of a forward slice.
	for _, at := range g.ahead(a.To, maxBranch, func(e arc) bool { return !g.goesBack(e.from, e.To) }) {
		s := &g.Steps[at]
		if len(s.Out) > 1 && !slices.Contains(b.steps, at) && slices.ContainsFunc(s.Reads, func(v int) bool { return written[v] }) {
			for _, e := range s.Out {
				g.noteUses(b, g.dominated(arc{at, e}), written)
			}
			break
		}
	}
	return b
}

func (g *cfg) dominated(a arc) []int {
	if g.goesBack(a.from, a.To) || slices.ContainsFunc(g.into[a.To], func(from int) bool { return from != a.from && !g.dominates(a.To, from) }) {
		return nil
	}
	if out := g.Steps[a.from].Out; len(out) > 1 && !slices.ContainsFunc(out, func(e Edge) bool { return e.To != a.To }) {
		return nil
	}
	return g.ahead(a.To, maxBranch, func(e arc) bool { return g.dominates(a.To, e.To) })
}

func (g *cfg) noteUses(b *branch, steps []int, written map[int]bool) {
	for _, at := range steps {
		s := &g.Steps[at]
		if s.Role == Panics || s.Role == Advances {
			continue
		}
		note := func(v int, how reading) {
			if s.Role == Prints {
				how = printed
			}
			if !written[v] && how > b.uses[v].how {
				b.uses[v] = use{at, how}
			}
		}
		for _, v := range s.MayRead {
			note(v, usedByCallee)
		}
		for _, v := range s.Reads {
			if slices.Contains(s.Writes, v) {
				note(v, updated)
			} else {
				note(v, used)
			}
		}
		for _, v := range s.Writes {
			written[v] = true
		}
	}
}
