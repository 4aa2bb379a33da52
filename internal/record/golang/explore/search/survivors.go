package search

import "github.com/sempath/sempath/internal/record/golang/explore/linked/watch"

// nearSurvivor returns the entry that reaches some mutant which no test has killed, or nil if it finds none.
// The fewer times an entry has been mutated, the likelier it is.
func (s *searcher) nearSurvivor() (near *entry) {
	const looks, candidates = 200, 2
	for i, found := 0, 0; i < looks && found < candidates && s.Layout.Sites > 0; i++ {
		outcome := s.rng.IntN(s.Layout.Sites * watch.Outcomes)
		if e := s.best[s.Layout.Outcome(outcome)]; e != nil && s.best[s.Layout.Kill(outcome)] == nil {
			if found++; near == nil || e.picks < near.picks {
				near = e
			}
		}
	}
	return near
}
