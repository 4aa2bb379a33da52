package paths

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/lts"
)

// shortlist keeps a run for each of the shortest paths: one more than the limit,
// which shows that the limit was passed.
type shortlist struct {
	limit int
	runs  []lts.Run // in order
}

func (s *shortlist) full() bool { return len(s.runs) > s.limit }

// excludes reports whether paths of this length and more come too late.
func (s *shortlist) excludes(length int64) bool {
	return s.full() && (s.limit == 0 || length >= lengthOf(s.runs[s.limit-1]))
}

// add lists a run's path. Of two tests for it, the first with fewest events stays.
func (s *shortlist) add(run lts.Run) {
	run.Output = nil
	i, _ := slices.BinarySearchFunc(s.runs, run, compareShown)
	// Paths that are cut may look alike and yet differ.
	at := i
	for ; i < len(s.runs) && compareShown(s.runs[i], run) == 0; i++ {
		if len(lts.Partition([]lts.Run{s.runs[i], run})) == 1 {
			if run.Test.NumEvents() < s.runs[i].Test.NumEvents() {
				s.runs[i].Test = run.Test
			}
			return
		}
		if s.runs[i].Steps <= run.Steps {
			at = i + 1
		}
	}
	s.runs = slices.Insert(s.runs, at, run)
	if len(s.runs)-1 > s.limit {
		s.runs = s.runs[:len(s.runs)-1]
	}
}

// continues reports whether a listed lasso starts with these labels.
func (s *shortlist) continues(labels []lts.Label) bool {
	return slices.ContainsFunc(s.runs, func(run lts.Run) bool {
		lasso := watched{Path: run.Path}
		for i, label := range labels {
			if lasso.at(i) != label {
				return false
			}
		}
		return run.End == lts.Diverges
	})
}

// lengthOf counts the labels of a path. For one that is cut, steps stand in.
func lengthOf(run lts.Run) int64 {
	if run.Path.Cut {
		return run.Steps
	}
	return int64(run.Path.Len())
}

// compareShown orders runs by what their paths keep. Those that are cut come
// last, and are all equal.
func compareShown(a, b lts.Run) int {
	rank := func(p lts.Path) int {
		if p.Cut {
			return lts.MaxKept + 1
		}
		return p.Len()
	}
	if order := cmp.Compare(rank(a.Path), rank(b.Path)); order != 0 || a.Path.Cut {
		return order
	}
	return cmp.Or(slices.Compare(a.Path.Prefix, b.Path.Prefix), slices.Compare(a.Path.Cycle, b.Path.Cycle), cmp.Compare(a.End, b.End))
}
