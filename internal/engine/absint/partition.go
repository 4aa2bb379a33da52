package absint

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
)

// history is a digest of the last few decisions.
type history uint64

func (h history) then(e edge, length int) history {
	const bits = 10
	return (h<<bits | history(2*int(e.from)+int(e.way))%(1<<bits)) & (1<<(bits*length) - 1)
}

// view is a criterion of trace partitioning: a question about a linear expression,
// whose answer keeps states apart.
type view struct {
	of      linear.Expr
	kind    viewKind
	modulus int64
	cuts    []arith.Int // each starts a band
}

type viewKind uint8

const (
	byValue viewKind = iota
	bySign
	byResidue
	byBand
)

// maxSplit bounds the values into which a view splits one state.
const maxSplit = 16

// answer returns the view's answer for all the values in v, if they agree on one.
func (w view) answer(v strided.Set) (int64, bool) {
	switch w.kind {
	case bySign:
		i := slices.IndexFunc(signs, v.Within)
		return int64(i), i >= 0
	case byBand:
		first, last := w.bands(v)
		return int64(first), first == last
	case byResidue:
		offset, stride := v.Congruence()
		residue, _ := offset.Mod(arith.Of(w.modulus)).Int64()
		return residue, stride.Rem(arith.Of(w.modulus)).IsZero()
	case byValue:
	}
	c, single := v.Single()
	small, _ := c.Int64()
	return small, single
}

// bands returns the first band and the last that v reaches into.
func (w view) bands(v strided.Set) (first, last int) {
	bandOf := func(x arith.Int) int {
		i, _ := slices.BinarySearchFunc(w.cuts, x.Add(one), arith.Int.Cmp)
		return i
	}
	last = len(w.cuts)
	if lo, ok := v.Min(); ok {
		first = bandOf(lo)
	}
	if hi, ok := v.Max(); ok {
		last = bandOf(hi)
	}
	return first, last
}

// classes returns sets that hold all of v, each with one answer, or nil if they would be many.
func (w view) classes(v strided.Set) (sets []strided.Set) {
	switch w.kind {
	case bySign:
		return signs
	case byBand:
		first, last := w.bands(v)
		for i := first; i <= last && last-first < maxSplit; i++ {
			band := strided.Any
			if i > 0 {
				band = strided.AtLeast(w.cuts[i-1])
			}
			if i < len(w.cuts) {
				band = band.Meet(strided.AtMost(w.cuts[i].Sub(one)))
			}
			sets = append(sets, band)
		}
	case byResidue:
		for r := range w.modulus {
			sets = append(sets, strided.Congruent(arith.Of(r), arith.Of(w.modulus)))
		}
	case byValue:
		members, _ := v.Members(maxSplit)
		for _, c := range members {
			sets = append(sets, strided.Of(c))
		}
	}
	return sets
}

// split parts states by the view's answer. It uses them up.
func (w view) split(states []*state) []*state {
	parts := make([]*state, 0, len(states))
	for _, s := range states {
		v := s.sumsBound(w.of)
		var sets []strided.Set
		if _, agreed := w.answer(v); !agreed && s.follows(w.of) {
			sets = w.classes(v)
		}
		if sets == nil {
			parts = append(parts, s)
			continue
		}
		s.cases(term{sum: w.of}, sets, func(_ int, part *state) { parts = append(parts, part) })
	}
	return parts
}

// follows reports whether each variable of f has a value that still matters.
func (s *state) follows(f linear.Expr) bool {
	return !slices.ContainsFunc(f.Terms, func(t linear.Term) bool {
		return !s.isGhost(t.Var) && s.has[t.Var] != present
	})
}

// partitionKey returns what tells s from states that it should not be joined with.
func (s *state) partitionKey(withHistory bool) string {
	var key []byte
	if withHistory {
		key = binary.AppendUvarint(key, uint64(s.recent))
	}
	if s.plan.flags {
		for x, p := range s.has {
			if p == absent {
				key = binary.AppendUvarint(key, uint64(x))
			}
		}
	}
	for _, w := range s.views {
		if answer, agreed := w.answer(s.sumsBound(w.of)); agreed {
			key = binary.AppendVarint(append(key, 1), answer)
		} else {
			key = append(key, 0)
		}
	}
	return string(key)
}

// thin joins states until the plan allows so many at one node, those with one key first.
func (sp *space) thin(states []*state) []*state {
	if len(states) > sp.plan.width {
		states = joinAlike(states, true)
	}
	limit := max(sp.plan.width, sp.plan.cells)
	if len(states) > limit {
		states = joinAlike(states, false)
	}
	return atMost(states, limit)
}

func joinAlike(states []*state, withHistory bool) []*state {
	first := map[string]*state{}
	kept := states[:0]
	for _, s := range states {
		key := s.partitionKey(withHistory)
		if alike := first[key]; alike != nil {
			alike.join(s)
		} else {
			first[key], kept = s, append(kept, s)
		}
	}
	return kept
}
