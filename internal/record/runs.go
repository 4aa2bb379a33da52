package record

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// otherRun names the run that has the words of no test.
const otherRun = "recorded"

// cells lists some cells of each recording, by its digest.
type cells = map[string][]int

// Recordings gives a run for each test that was recorded by itself, and all
// other words as one more, which may still be going on. No run keeps its path.
func (s *Subject) Recordings(ctx context.Context, k int, each func(lts.Run, *kwords.Set)) error {
	owners := s.owners()
	for _, t := range s.tests {
		if ctx.Err() != nil {
			return nil
		}
		each(s.runOf(t), owners.words(t.Cells, k))
	}
	if len(s.rest) > 0 || len(s.tests) == 0 {
		each(lts.Run{Test: lts.Test{Name: otherRun}, End: lts.Waiting, Path: lts.Path{Cut: true}}, owners.words(s.rest, k))
	}
	return nil
}

// runOf makes a run that [coverage.Judge] judges as go test did.
func (s *Subject) runOf(t *Test) lts.Run {
	run := lts.Run{Test: lts.Test{Name: t.Name}, End: lts.Terminated, Reason: t.Why, Path: lts.Path{Cut: true}}
	if s.tests[0].Package != s.tests[len(s.tests)-1].Package {
		run.Test.Name = t.Package + "." + t.Name
	}
	switch t.Verdict {
	case Pass:
		run.Test.Expect = &lts.Expect{End: lts.Terminated}
	case Fail:
		run.End = lts.Faulted
	case Interrupted:
		run.End, run.Reason = lts.Truncated, "interrupted"
	case Skip:
	}
	return run
}

// OnlyTests returns the subject without the words that ran outside its tests.
func (s *Subject) OnlyTests() (coverage.Subject, error) {
	if len(s.tests) == 0 {
		return nil, lts.Pos{File: s.description.Name}.Errorf("these recordings do not tell the tests apart; record again with: sempath go --per-test test ./...")
	}
	only := *s
	only.rest = nil
	return &only, nil
}

// Select returns what makes the test runner repeat just these runs.
func (s *Subject) Select(runs []lts.Run) string {
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = run.Test.Name[strings.LastIndex(run.Test.Name, ".")+1:]
	}
	slices.Sort(names)
	return s.language.Select(slices.Compact(names))
}

// outsideTests returns the words that are recorded, but not for the last run of any test.
func (s *Subject) outsideTests() cells {
	tested := map[string]map[int]bool{}
	for _, t := range s.tests {
		for digest, list := range t.Cells {
			if tested[digest] == nil {
				tested[digest] = map[int]bool{}
			}
			for _, cell := range list {
				tested[digest][cell] = true
			}
		}
	}
	rest := cells{}
	for _, u := range s.units {
		for _, t := range u.samples {
			for number, seen := range t.cells[:t.number.Words] {
				if seen != 0 && !tested[t.digest][t.First+number] {
					rest[t.digest] = append(rest[t.digest], t.First+number)
				}
			}
		}
	}
	return rest
}

// owners lists, for each recording, the functions that count, in the order of their cells.
type owners map[string][]owner

type owner struct {
	sample
	labels       []lts.Label
	predecessors Predecessors
}

func (s *Subject) owners() owners {
	all := owners{}
	for _, u := range s.units {
		for _, t := range u.samples {
			all[t.digest] = append(all[t.digest], owner{t, u.IDs, PredecessorsOf(t.Func)})
		}
	}
	for _, list := range all {
		slices.SortFunc(list, func(a, b owner) int { return a.First - b.First })
	}
	return all
}

func (all owners) words(set cells, k int) *kwords.Set {
	words := kwords.NewSet(k)
	for _, digest := range slices.Sorted(maps.Keys(set)) {
		list := all[digest]
		for _, cell := range set[digest] {
			i := sort.Search(len(list), func(i int) bool { return list[i].First > cell }) - 1
			if i < 0 || cell >= list[i].number.Stray() {
				continue
			}
			labels, ends := list[i].number.Word(cell - list[i].First)
			window := kwords.Empty
			for _, l := range list[i].predecessors.Extend(list[i].Func, labels) {
				if window = words.Slide(window, list[i].labels[l]); list[i].Branches {
					window = kwords.Empty // it must not join an event to a branch
				}
			}
			if ends && window != kwords.Empty {
				words.Pad(window)
			}
		}
	}
	return words
}
