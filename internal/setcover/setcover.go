// Package setcover chooses few sets that together hold everything that all of
// them hold. Elements are small non-negative integers, none twice in one set.
// The problem is NP-hard, so every search counts its work and says whether it finished.
package setcover

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/pqueue"
)

// maxWork counts visits to elements: about a second's worth.
const maxWork = 200_000_000

// Smallest returns the indices, ascending, of a cover from which no set can be
// removed, and whether it is proved that no cover is smaller.
func Smallest(sets [][]int32) (chosen []int, proved bool) {
	s := newSearch(sets)
	best := s.greedy()
	s.size = len(best) - 1
	s.found = func() bool {
		best = slices.Clone(s.chosen)
		s.size = len(best) - 1
		return true
	}
	proved = s.explore()
	return newSearch(sets).prune(best), proved
}

// AllSmallest returns every smallest cover, up to limit of them, in order. If
// all is false there may be more, or even smaller ones.
func AllSmallest(sets [][]int32, limit int) (covers [][]int, all bool) {
	best, proved := Smallest(sets)
	if !proved {
		return [][]int{best}, false
	}
	s := newSearch(sets)
	s.size = len(best)
	s.found = func() bool {
		covers = append(covers, slices.Sorted(slices.Values(s.chosen)))
		return len(covers) <= limit
	}
	all = s.explore()
	slices.SortFunc(covers, slices.Compare)
	return covers[:min(len(covers), limit)], all
}

type search struct {
	sets    [][]int32
	holders [][]int // by element: the sets that hold it
	rarest  []int32 // the elements, those with the fewest holders first
	times   []int32 // by element: how many chosen sets hold it
	barred  []bool  // by set: its covers have been tried already
	claimed []int   // by set: the work count at which lowerBound last used it
	chosen  []int
	work    int

	size  int         // of the largest cover still wanted
	found func() bool // reports whether to go on
}

func newSearch(sets [][]int32) *search {
	s := &search{sets: sets, barred: make([]bool, len(sets)), claimed: make([]int, len(sets))}
	for i, set := range sets {
		for _, e := range set {
			for int(e) >= len(s.holders) {
				s.holders = append(s.holders, nil)
			}
			if s.holders[e] == nil {
				s.rarest = append(s.rarest, e)
			}
			s.holders[e] = append(s.holders[e], i)
		}
	}
	slices.SortStableFunc(s.rarest, func(a, b int32) int { return cmp.Compare(len(s.holders[a]), len(s.holders[b])) })
	s.times = make([]int32, len(s.holders))
	return s
}

func (s *search) count(set int, delta int32) {
	s.work += len(s.sets[set])
	for _, e := range s.sets[set] {
		s.times[e] += delta
	}
}

// explore finds each cover of at most s.size sets once, by trying in turn the
// holders of the rarest element that is lacking. It reports whether it finished.
func (s *search) explore() bool {
	needed, lacking := s.lowerBound()
	switch {
	case len(s.chosen)+needed > s.size:
		return true
	case needed == 0:
		return s.found()
	case s.work > maxWork:
		return false
	}
	var tried []int
	for _, set := range s.holders[lacking] {
		if s.barred[set] {
			continue
		}
		s.chosen = append(s.chosen, set)
		s.count(set, 1)
		if !s.explore() {
			return false
		}
		s.count(set, -1)
		s.chosen = s.chosen[:len(s.chosen)-1]
		s.barred[set], tried = true, append(tried, set)
	}
	for _, set := range tried {
		s.barred[set] = false
	}
	return true
}

// lowerBound counts lacking elements of which no two share a set, and returns the rarest.
func (s *search) lowerBound() (needed int, rarest int32) {
	s.work += len(s.rarest) + 1
	stamp := s.work
	for _, e := range s.rarest {
		if s.times[e] > 0 {
			continue
		}
		s.work += len(s.holders[e])
		if slices.ContainsFunc(s.holders[e], func(set int) bool { return s.claimed[set] == stamp }) {
			continue
		}
		if needed++; needed == 1 {
			rarest = e
		}
		for _, set := range s.holders[e] {
			s.claimed[set] = stamp
		}
	}
	return needed, rarest
}

// greedy keeps taking the set that adds most. Gains only fall, so a stale one
// is recounted only when it comes to the top.
func (s *search) greedy() []int {
	var queue pqueue.Queue[int]
	for i, set := range s.sets {
		queue.Push(i, -int64(len(set)), int64(i))
	}
	var chosen []int
	for queue.Len() > 0 {
		set, counted := queue.Pop()
		var gain int64
		for _, e := range s.sets[set] {
			if s.times[e] == 0 {
				gain++
			}
		}
		switch gain {
		case 0:
		case -counted:
			chosen = append(chosen, set)
			s.count(set, 1)
		default:
			queue.Push(set, -gain, int64(set))
		}
	}
	clear(s.times)
	return s.prune(chosen)
}

// prune drops each set that the others make needless, and sorts the rest.
func (s *search) prune(chosen []int) []int {
	for _, set := range chosen {
		s.count(set, 1)
	}
	kept := []int{}
	for _, set := range slices.Backward(chosen) {
		if slices.ContainsFunc(s.sets[set], func(e int32) bool { return s.times[e] == 1 }) {
			kept = append(kept, set)
		} else {
			s.count(set, -1)
		}
	}
	clear(s.times)
	slices.Sort(kept)
	return kept
}
