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
	holding  [][]int  // by node of the graph: the prefixes of the subsets with a state there, shortest first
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
		next: map[subsetMove]subset{}, holding: make([][]int, a.graph.NumNodes()), suffixes: map[subsetPair]suffix{},
	}
	s.prefixes = []prefix{{to: s.intern(a.starts)}}
	for i := 0; i < len(s.prefixes); i++ {
		w := s.prefixes[i]
		for _, node := range s.nodesOf(s.subsets[w.to]) {
			s.holding[node] = append(s.holding[node], i)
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
		for _, id := range s.out[state] {
			events = append(events, s.eventFor(id))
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

// witness returns the fewest events that resolve a word.
func (s *search) witness(word kwords.Word) (events []event, found bool) {
	bestPrefix, bestLength, best := 0, math.MaxInt, []event(nil)
	for _, i := range s.holding[s.edges[word[0]].From] {
		if s.prefixes[i].length+len(word.Unpadded()) >= bestLength || s.ctx.Err() != nil {
			break
		}
		if rest := s.eventsFrom(s.prefixes[i].to, word); rest != nil && s.prefixes[i].length+len(rest) < bestLength {
			bestPrefix, bestLength, best = i, s.prefixes[i].length+len(rest), rest
		}
	}
	return append(eventsOf(s.prefixes, bestPrefix), best...), best != nil
}

// eventsFrom returns the events that spell a word from within a subset and then
// rule out its rivals, or nil.
func (s *search) eventsFrom(at subset, word kwords.Word) []event {
	var events []event
	ours, rivals := s.subsets[at], []lts.Node(nil)
	for _, label := range word.Unpadded() {
		var next []lts.Node
		e := s.labelEvents[label]
		events, rivals = append(events, e), s.after(rivals, e)
		for _, state := range ours {
			for _, id := range s.matching(state, e) {
				if t := &s.transitions[id]; t.label == label {
					next = append(next, t.to)
				} else {
					rivals = append(rivals, t.to)
				}
			}
		}
		if ours, rivals = sortedSet(next), sortedSet(rivals); isSubset(ours, rivals) {
			return nil
		}
	}
	if padded := word[len(word)-1] == lts.Epsilon; len(rivals) == 0 && (!padded || s.allDeadEnds(ours)) {
		return events
	} else if padded || s.exhausted() {
		return nil
	}
	if end := s.distinguish(subsetPair{s.intern(ours), s.intern(rivals)}); end.exists {
		return append(events, end.events...)
	}
	return nil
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
			if end, known := s.suffixes[c]; seen[c] || known && !end.exists || isSubset(s.subsets[c.ours], s.subsets[c.rivals]) {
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

func isSubset(inner, outer []lts.Node) bool {
	return !slices.ContainsFunc(inner, func(state lts.Node) bool {
		_, found := slices.BinarySearch(outer, state)
		return !found
	})
}
