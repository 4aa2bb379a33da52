package concurrent

import (
	"slices"

	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/lts"
)

const (
	// maxConverted bounds the moves of a user's test that the search is shown.
	maxConverted = 20_000
	// maxFollowed bounds the steps of the search that are turned into moves.
	maxFollowed = 1 << 22
	// turnsToFold is how many times its stem and turn an endless run is followed, to show its period.
	turnsToFold = 4
)

// toSearch converts a user's test, for as long as more says. It is told whether the schedule has run out.
func (s *subject) toSearch(test lts.Test, more func(unscheduled bool) bool) lts.Test {
	var moves []threads.Move
	s.system.Follow(test, func(m threads.Move, unscheduled bool) bool {
		goesOn := more(unscheduled)
		if goesOn {
			moves = append(moves, m)
		}
		return goesOn
	})
	decoded, _ := s.system.Check(test) // it has run
	return s.search.Encode(s.search.Test(decoded.Inputs, moves))
}

// spelledOut returns a test that ends, with an entry for every choice of thread, or nil if it has them all.
func (s *subject) spelledOut(test lts.Test) *lts.Test {
	var moves []threads.Move
	ranOut := false
	s.system.Follow(test, func(m threads.Move, unscheduled bool) bool {
		moves, ranOut = append(moves, m), ranOut || unscheduled
		return true
	})
	if !ranOut {
		return nil
	}
	decoded, _ := s.system.Check(test) // it has run
	return new(s.system.Test(decoded.Inputs, moves))
}

// fromSearch converts so many steps of a test of the search. It also returns their moves.
func (s *subject) fromSearch(test lts.Test, steps int64) (lts.Test, []threads.Move) {
	decoded, _ := s.search.Decode(test) // it has run
	moves, _ := s.search.Moves(decoded, min(steps, maxFollowed))
	return s.system.Test(decoded.Inputs, moves), moves
}

// fold spells as cycles the ends of a stream and a schedule that repeat themselves.
func fold(test lts.Test) lts.Test {
	test.Stream, test.Cycle = lasso(test.Stream)
	test.Schedule, test.ScheduleCycle = lasso(test.Schedule)
	return test
}

// lasso returns the shortest stem and cycle that start with all the items, if the cycle shows twice in them.
func lasso[T comparable](items []T) (stem, cycle []T) {
	if len(items) == 0 {
		return nil, nil
	}
	// The borders of the items read backwards give the shortest period of each of their ends.
	back := slices.Clone(items)
	slices.Reverse(back)
	borders := cycles.Borders(back, func(a, b T) bool { return a == b })
	best := slices.Index(borders, slices.Max(borders))
	start, kept := len(items)-1-best, len(items)-borders[best]
	if borders[best] < kept-start {
		return items, nil
	}
	return items[:start], items[start:kept]
}
