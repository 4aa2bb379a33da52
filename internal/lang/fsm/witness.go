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

	subsets  [][]lts.Node
	index    map[string]subset
	next     map[subsetMove]subset
	prefixes []prefix // a shortest one to each subset that the start reaches
	holding  [][]int  // by state: the prefixes of the subsets that hold it, shortest first
	suffixes map[subsetPair]suffix
}

type subsetMove struct {
	from subset
	on   event
}

// prefix is a node of a breadth-first search: an earlier prefix and one more event.
type prefix struct {
	to     subset
	rivals subset
	before int
	last   event
	length int
}

// subsetPair is where the walks with the word may be, and where its rivals may.
type subsetPair struct{ ours, rivals subset }

type suffix struct {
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
		next: map[subsetMove]subset{}, holding: make([][]int, len(a.out)), suffixes: map[subsetPair]suffix{},
	}
	s.prefixes = []prefix{{to: s.intern(a.starts)}}
	for i := 0; i < len(s.prefixes); i++ {
		w := s.prefixes[i]
		for _, state := range s.subsets[w.to] {
			s.holding[state] = append(s.holding[state], i)
		}
		if len(s.prefixes) > len(a.out)+maxExtraSubsets || s.exhausted() {
			s.full = true
			continue
		}
		for _, e := range s.eventsAt(w.to) {
			known := len(s.subsets)
			if to := s.intern(s.after(s.subsets[w.to], e)); int(to) >= known {
				s.prefixes = append(s.prefixes, prefix{to: to, before: i, last: e, length: w.length + 1})
			}
		}
	}
	return s
}

func (s *search) exhausted() bool {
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
			events = append(events, s.eventFor(label))
		}
	}
	slices.Sort(events)
	return slices.Compact(events)
}

func eventsOf(prefixes []prefix, i int) []event {
	events := make([]event, prefixes[i].length)
	for ; i > 0; i = prefixes[i].before {
		events[prefixes[i].length-1] = prefixes[i].last
	}
	return events
}

// witness returns the fewest events that resolve a walk.
func (s *search) witness(walk kwords.Word) (events []event, found bool) {
	bestPrefix, bestLength, bestSuffix := 0, math.MaxInt, suffix{}
	for _, i := range s.holding[s.transitions[walk[0]].from] {
		if s.prefixes[i].length >= bestLength || s.ctx.Err() != nil {
			break
		}
		if end := s.suffixOf(walk, s.prefixes[i].to); end.exists && s.prefixes[i].length+len(end.events) < bestLength {
			bestPrefix, bestLength, bestSuffix = i, s.prefixes[i].length+len(end.events), end
		}
	}
	if !bestSuffix.exists {
		return nil, false
	}
	events = eventsOf(s.prefixes, bestPrefix)
	for _, label := range walk {
		events = append(events, s.eventFor(label))
	}
	return append(events, bestSuffix.events...), true
}

// suffixOf returns what must follow a walk that is begun within a subset.
func (s *search) suffixOf(walk kwords.Word, at subset) suffix {
	first := s.transitions[walk[0]].from
	rivals := slices.DeleteFunc(slices.Clone(s.subsets[at]), func(state lts.Node) bool { return state == first })
	for _, label := range walk {
		t, e := s.transitions[label], s.eventFor(label)
		rivals = s.after(rivals, e)
		for _, other := range s.matching(t.from, e) {
			if other != label {
				rivals = append(rivals, s.transitions[other].to)
			}
		}
		if slices.Contains(rivals, t.to) {
			return suffix{}
		}
	}
	if len(rivals) == 0 {
		return suffix{exists: true}
	}
	if s.exhausted() {
		return suffix{}
	}
	last := s.transitions[walk[len(walk)-1]].to
	return s.distinguish(subsetPair{s.intern([]lts.Node{last}), s.intern(sortedSet(rivals))})
}

// distinguish returns the fewest events that our walks can take and no rival can.
func (s *search) distinguish(start subsetPair) suffix {
	if end, known := s.suffixes[start]; known {
		return end
	}
	prefixes, seen := []prefix{{to: start.ours, rivals: start.rivals}}, map[subsetPair]bool{start: true}
	for i := 0; i < len(prefixes); i++ {
		if s.exhausted() || len(prefixes) > len(s.out)+maxExtraSubsets {
			s.full, s.suffixes[start] = true, suffix{}
			return suffix{}
		}
		for _, e := range s.eventsAt(prefixes[i].to) {
			c := subsetPair{s.step(prefixes[i].to, e), s.step(prefixes[i].rivals, e)}
			if end, known := s.suffixes[c]; seen[c] || known && !end.exists || s.within(c.ours, c.rivals) {
				continue
			}
			seen[c], prefixes = true, append(prefixes, prefix{c.ours, c.rivals, i, e, prefixes[i].length + 1})
			if c.rivals == nowhere {
				s.suffixes[start] = suffix{eventsOf(prefixes, len(prefixes)-1), true}
				return s.suffixes[start]
			}
		}
	}
	for c := range seen {
		s.suffixes[c] = suffix{}
	}
	s.room -= entrySize * int64(len(seen))
	return suffix{}
}

func (s *search) within(inner, outer subset) bool {
	return !slices.ContainsFunc(s.subsets[inner], func(state lts.Node) bool {
		_, found := slices.BinarySearch(s.subsets[outer], state)
		return !found
	})
}
