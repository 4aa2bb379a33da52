package fsm

import (
	"context"
	"math"
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// subset numbers a set of states in which a run may be.
type subset int32

const nowhere subset = 0

// search finds shortest witnesses by the subset construction. A witness leads to
// a set that holds the word's first state, spells the word, and then goes on
// until every rival walk, one that fits the events but lacks the word, has died.
// In a deterministic model the sets are single states and there are no rivals.
type search struct {
	*automaton
	ctx  context.Context
	room int64 // in bytes
	full bool  // so a witness that was not found may exist

	subsets [][]lts.Node
	index   map[string]subset
	next    map[subsetMove]subset
	ways    []way   // a shortest one to each subset that the start reaches
	holding [][]int // by state: the ways to the subsets that hold it, shortest first
	endings map[contest]ending
}

type subsetMove struct {
	from subset
	on   event
}

// way is an earlier way and one more event.
type way struct {
	to     subset
	rivals subset
	before int
	last   event
	length int
}

// contest is where the walks with the word may be, and where its rivals may.
type contest struct{ ours, rivals subset }

type ending struct {
	events []event
	exists bool
}

const (
	entrySize = 96 // about what one entry of a map takes
	// maxExtraSubsets bounds one search, beyond a subset for each state, so that
	// a model with very many leaves time for all its words.
	maxExtraSubsets = 50_000
)

func (a *automaton) newSearch(ctx context.Context, memory int64) *search {
	s := &search{
		automaton: a, ctx: ctx, room: memory / 4, subsets: [][]lts.Node{nowhere: nil}, index: map[string]subset{"": nowhere},
		next: map[subsetMove]subset{}, holding: make([][]int, len(a.out)), endings: map[contest]ending{},
	}
	s.ways = []way{{to: s.intern(a.starts)}}
	for i := 0; i < len(s.ways); i++ {
		w := s.ways[i]
		for _, state := range s.subsets[w.to] {
			s.holding[state] = append(s.holding[state], i)
		}
		if len(s.ways) > len(a.out)+maxExtraSubsets || s.spent() {
			s.full = true
			continue
		}
		for _, e := range s.eventsAt(w.to) {
			known := len(s.subsets)
			if to := s.intern(s.after(s.subsets[w.to], e)); int(to) >= known {
				s.ways = append(s.ways, way{to: to, before: i, last: e, length: w.length + 1})
			}
		}
	}
	return s
}

func (s *search) spent() bool {
	s.full = s.full || s.room < 0
	return s.room < 0 || s.ctx.Err() != nil
}

func (s *search) intern(states []lts.Node) subset {
	id, ok := s.index[key(states)]
	if !ok {
		id = subset(len(s.subsets))
		s.index[key(states)], s.subsets = id, append(s.subsets, states)
		s.room -= entrySize + 16*int64(len(states))
	}
	return id
}

func (s *search) step(from subset, e event) subset {
	to, ok := s.next[subsetMove{from, e}]
	if !ok {
		to = s.intern(s.after(s.subsets[from], e))
		s.next[subsetMove{from, e}] = to
		s.room -= entrySize
	}
	return to
}

func (s *search) eventsAt(at subset) []event {
	var events []event
	for _, state := range s.subsets[at] {
		for _, label := range s.out[state] {
			events = append(events, s.naming(label))
		}
	}
	slices.Sort(events)
	return slices.Compact(events)
}

func eventsOf(ways []way, i int) []event {
	events := make([]event, ways[i].length)
	for ; i > 0; i = ways[i].before {
		events[ways[i].length-1] = ways[i].last
	}
	return events
}

// witness returns the fewest events that settle a walk.
func (s *search) witness(walk kwords.Word) (events []event, found bool) {
	bestWay, bestLength, bestEnding := 0, math.MaxInt, ending{}
	for _, i := range s.holding[s.transitions[walk[0]].from] {
		if s.ways[i].length >= bestLength || s.ctx.Err() != nil {
			break
		}
		if end := s.endingOf(walk, s.ways[i].to); end.exists && s.ways[i].length+len(end.events) < bestLength {
			bestWay, bestLength, bestEnding = i, s.ways[i].length+len(end.events), end
		}
	}
	if !bestEnding.exists {
		return nil, false
	}
	events = eventsOf(s.ways, bestWay)
	for _, label := range walk {
		events = append(events, s.naming(label))
	}
	return append(events, bestEnding.events...), true
}

// endingOf returns what must follow a walk that is begun within a subset.
func (s *search) endingOf(walk kwords.Word, at subset) ending {
	first := s.transitions[walk[0]].from
	rivals := slices.DeleteFunc(slices.Clone(s.subsets[at]), func(state lts.Node) bool { return state == first })
	for _, label := range walk {
		t, e := s.transitions[label], s.naming(label)
		rivals = s.after(rivals, e)
		for _, other := range s.fitting(t.from, e) {
			if other != label {
				rivals = append(rivals, s.transitions[other].to)
			}
		}
		if slices.Contains(rivals, t.to) {
			return ending{}
		}
	}
	if len(rivals) == 0 {
		return ending{exists: true}
	}
	if s.spent() {
		return ending{}
	}
	last := s.transitions[walk[len(walk)-1]].to
	return s.outlive(contest{s.intern([]lts.Node{last}), s.intern(sortedSet(rivals))})
}

// outlive returns the fewest events that our walks can take and no rival can.
func (s *search) outlive(start contest) ending {
	if end, known := s.endings[start]; known {
		return end
	}
	ways, seen := []way{{to: start.ours, rivals: start.rivals}}, map[contest]bool{start: true}
	for i := 0; i < len(ways); i++ {
		if s.spent() || len(ways) > len(s.out)+maxExtraSubsets {
			s.full, s.endings[start] = true, ending{}
			return ending{}
		}
		for _, e := range s.eventsAt(ways[i].to) {
			c := contest{s.step(ways[i].to, e), s.step(ways[i].rivals, e)}
			if end, known := s.endings[c]; seen[c] || known && !end.exists || s.within(c.ours, c.rivals) {
				continue
			}
			seen[c], ways = true, append(ways, way{c.ours, c.rivals, i, e, ways[i].length + 1})
			if c.rivals == nowhere {
				s.endings[start] = ending{eventsOf(ways, len(ways)-1), true}
				return s.endings[start]
			}
		}
	}
	for c := range seen {
		s.endings[c] = ending{}
	}
	s.room -= entrySize * int64(len(seen))
	return ending{}
}

func (s *search) within(inner, outer subset) bool {
	return !slices.ContainsFunc(s.subsets[inner], func(state lts.Node) bool {
		_, found := slices.BinarySearch(s.subsets[outer], state)
		return !found
	})
}
