// Package locate ranks the words of a report by how well they separate failing
// runs from passing ones.
//
// This is spectrum-based fault localisation with words in place of statements.
// Where every statement of a failing run also runs in a passing one, no
// statement stands out, but the order in which they ran still can.
package locate

import (
	"cmp"
	"math"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Ranking is the result of [Rank].
type Ranking struct {
	Report *coverage.Report
	// Failing and Passing count the runs on each side. Any other is left out.
	Failing, Passing int
	// Suspects are the words of the failing runs: by score, then the shorter
	// first, then in the order of the labels.
	Suspects []Suspect
}

// Suspect is a word that a failing run has.
type Suspect struct {
	Word             kwords.Word
	Score            float64 // Ochiai's, above 0 and at most 1
	Failing, Passing int     // the runs that have the word
	// Redundant says that a shorter word within this one scores at least as well.
	Redundant bool
}

// Rank scores the words of every length in a report. It needs only the runs,
// and nothing of what is feasible.
func Rank(r *coverage.Report) *Ranking {
	sides := sidesOf(r)
	ranking := &Ranking{Report: r}
	for _, side := range sides {
		count(side, &ranking.Failing, &ranking.Passing)
	}
	words := kwords.NewSet(r.K)
	bestWithin := map[kwords.ID]float64{}
	for length := 1; length <= r.K; length++ {
		for e := range r.Level(length) {
			s := Suspect{Word: e.Word}
			for _, run := range e.Runs {
				count(sides[run], &s.Failing, &s.Passing)
			}
			if s.Failing == 0 {
				continue
			}
			id := words.Add(e.Word)
			shorter := max(bestWithin[words.Prefix(id)], bestWithin[words.Suffix(id)])
			s.Score = ochiai(s.Failing, s.Passing, ranking.Failing)
			s.Redundant, bestWithin[id] = shorter >= s.Score, max(shorter, s.Score)
			ranking.Suspects = append(ranking.Suspects, s)
		}
	}
	slices.SortStableFunc(ranking.Suspects, func(a, b Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return ranking
}

// Leads returns the suspects that are not redundant: those worth a person's look.
func (r *Ranking) Leads() []Suspect {
	return slices.DeleteFunc(slices.Clone(r.Suspects), func(s Suspect) bool { return s.Redundant })
}

// ochiai divides before it takes the root, so that equal scores are equal floats.
func ochiai(failing, passing, allFailing int) float64 {
	f := float64(failing)
	return math.Sqrt(f * f / (float64(allFailing) * float64(failing+passing)))
}

func count(side coverage.Outcome, failing, passing *int) {
	switch side {
	case coverage.Fail:
		*failing++
	case coverage.Pass:
		*passing++
	case coverage.None, coverage.Error:
	}
}

// sidesOf gives the verdict of each run. One that expects nothing was still
// checked for faults, so it passes if faults are all that the others fail by.
// That does not hold of a watched program, where it may be a skipped test.
func sidesOf(r *coverage.Report) []coverage.Outcome {
	sides := make([]coverage.Outcome, len(r.Runs))
	onlyFaults := r.Subject.TakesTests()
	for i, run := range r.Runs {
		sides[i], _ = coverage.Judge(run)
		onlyFaults = onlyFaults && (sides[i] != coverage.Fail || run.End == lts.Faulted)
	}
	for i, run := range r.Runs {
		if onlyFaults && sides[i] == coverage.None && run.End != lts.Truncated {
			sides[i] = coverage.Pass
		}
	}
	return sides
}
