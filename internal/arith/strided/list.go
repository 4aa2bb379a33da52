package strided

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// maxListed is the most members that a Set tells one by one. That is enough for
// the states of a machine, the codes of errors or the targets of a pointer.
const maxListed = 32

// list holds the members of a Set that lacks some of its stride's steps: for each,
// in ascending order and four bytes, how many strides it is above the least.
// It is a string so that Sets can be compared and shared.
type list string

const entrySize = 4

func (l list) len() int { return len(l) / entrySize }

func (l list) at(i int) int64 {
	return int64(binary.LittleEndian.Uint32([]byte(l[entrySize*i : entrySize*i+entrySize])))
}

// Sparse reports whether s has fewer members than its bounds and congruence allow.
func (s Set) Sparse() bool { return s.list != "" }

// modest returns a bound that is far from overflowing an int64.
func modest(b arith.Bound) (int64, bool) {
	x, small := b.N.Int64()
	return x, small && b.Infinity == 0 && -1<<61 < x && x < 1<<61
}

// listed appends the members of s, if they are few and modest.
func (s *Set) listed(members []int64) ([]int64, bool) {
	lo, loOK := modest(s.Lo)
	hi, hiOK := modest(s.Hi)
	stride, _ := s.stride.Int64()
	switch {
	case !loOK || !hiOK:
		return nil, false
	case s.Sparse():
		for i := range s.list.len() {
			members = append(members, lo+stride*s.list.at(i))
		}
	case (hi-lo)/maxListed >= max(stride, 1):
		return nil, false
	default:
		for x := lo; x <= hi; x += max(stride, 1) {
			members = append(members, x)
		}
	}
	return members, true
}

// ofMembers returns the least Set that holds some modest integers, which it sorts.
func ofMembers(members []int64) Set {
	slices.Sort(members)
	if members = slices.Compact(members); len(members) == 0 {
		return None
	}
	lo, hi, stride := members[0], members[len(members)-1], int64(0)
	for _, x := range members[1:] {
		for rest := x - lo; rest != 0 && stride != 1; {
			stride, rest = rest, stride%rest
		}
	}
	s := newSet(arith.Finite(arith.Of(lo)), arith.Finite(arith.Of(hi)), arith.Of(stride), arith.Of(lo))
	if last := (hi - lo) / max(stride, 1); len(members) > maxListed || last < int64(len(members)) || last>>(8*entrySize) != 0 {
		return s
	}
	entries := make([]byte, 0, entrySize*maxListed)
	for _, x := range members {
		entries = binary.LittleEndian.AppendUint32(entries, uint32((x-lo)/stride))
	}
	return s.withList(list(entries))
}

// withList gives s the list of a Set from which it was shifted or stretched.
func (s Set) withList(l list) Set {
	if l == "" {
		return s
	}
	_, loOK := modest(s.Lo)
	if _, hiOK := modest(s.Hi); loOK && hiOK {
		s.list = l
	}
	return s
}

// lists reports whether a sparse Set has x, which is within its bounds and congruence.
func (s *Set) lists(x arith.Int) bool {
	want, _ := x.Sub(s.Lo.N).Quo(s.stride).Int64()
	for i := range s.list.len() {
		if at := s.list.at(i); at >= want {
			return at == want
		}
	}
	return false
}

// those returns the members of a sparse Set that t has too.
func (s *Set) those(t *Set) Set {
	members, _ := s.listed(make([]int64, 0, maxListed))
	members = slices.DeleteFunc(members, func(x int64) bool { return !t.Has(arith.Of(x)) })
	if len(members) == s.list.len() {
		return *s
	}
	return ofMembers(members)
}

// pairwise applies an operator to each member of s with each of t, if those are few
// pairs. Its results must need no more bits than its operands.
func (s *Set) pairwise(t *Set, op func(x, y int64) int64) (Set, bool) {
	xs, few := s.listed(make([]int64, 0, maxListed))
	if !few {
		return None, false
	}
	ys, few := t.listed(make([]int64, 0, maxListed))
	if !few || len(xs)*len(ys) > 2*maxListed {
		return None, false
	}
	results := make([]int64, 0, 2*maxListed)
	for _, x := range xs {
		for _, y := range ys {
			results = append(results, op(x, y))
		}
	}
	return ofMembers(results), true
}
