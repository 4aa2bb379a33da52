package pga

import (
	"context"
	"math/big"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Criteria implements [coverage.Critic] with Definitions 9.1 and 9.2. The first
// counts only runs that pass, the second every run, and neither asks what is feasible.
func (s *Subject) Criteria(ctx context.Context, tests []lts.Test, opts coverage.Options) ([]coverage.Criterion, []string, error) {
	// The tests run again with all labels, since the report may be of decisions only.
	whole, err := newSubject(s.lowered, program.Options{Solver: program.None})
	if err != nil {
		return nil, nil, err
	}
	g := whole.Graph()
	performed, replied := checklist{}, checklist{}
	for label := lts.Epsilon + 1; int(label) < g.NumLabels(); label++ {
		if info := g.Info(label); opts.Exclude == nil || !opts.Exclude(label) {
			if performed[info.Site] = false; info.Kind == lts.True || info.Kind == lts.False {
				replied[info.Name()] = false
			}
		}
	}
	opts.K, opts.WholePaths = 1, false
	err = coverage.Observe(ctx, whole, tests, opts, func(run lts.Run, words *kwords.Set) {
		if words == nil {
			return
		}
		outcome, _ := coverage.Judge(run)
		for w := range words.Words(1) {
			if replied.tick(g.Info(w[0]).Name()); outcome == coverage.Pass {
				performed.tick(g.Info(w[0]).Site)
			}
		}
	})
	return []coverage.Criterion{performed.criterion("instruction-coverage"), replied.criterion("branch-coverage")},
		[]string{"instruction-coverage counts only runs whose verdict is pass, which takes a test with `expect`"}, err
}

// checklist says of each thing that a criterion demands whether it was seen.
type checklist map[string]bool

func (c checklist) tick(name string) {
	if _, demanded := c[name]; demanded {
		c[name] = true
	}
}

func (c checklist) criterion(name string) coverage.Criterion {
	result := coverage.Criterion{Name: name, Counting: coverage.Infinite, Verdict: coverage.Adequate, Total: big.NewInt(int64(len(c)))}
	for _, seen := range c {
		if seen {
			result.Covered++
		} else {
			result.Verdict = coverage.Inadequate
		}
	}
	return result
}
