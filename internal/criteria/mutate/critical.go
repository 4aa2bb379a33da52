package mutate

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxDomain bounds the inputs that each mutant may have to be run on.
const maxDomain = 1_000_000

// domain lists every test of a program that has few.
func (j *judge) domain() ([]ir.Test, error) {
	p := j.program
	if i := slices.IndexFunc(p.Nodes, func(n ir.Node) bool { return n.Action == ir.Read }); i >= 0 {
		return nil, p.Nodes[i].Pos.Errorf("critical points need a finite domain, and a program that reads has endlessly many tests; leave out --critical")
	}
	points := []ir.Test{{}}
	for _, input := range p.Inputs {
		if name := p.Vars[input.Var].Name; !input.Range.Bounded {
			return nil, lts.Pos{File: p.Name}.Errorf("critical points need a finite domain; give %s a range, as in `input %s in 0..100`", name, name)
		}
		values, few := input.Range.Values(maxDomain / len(points))
		if !few {
			return nil, lts.Pos{File: p.Name}.Errorf("critical points are sought among at most %s inputs, and this has more; narrow its ranges", text.Number(maxDomain))
		}
		var longer []ir.Test
		for _, point := range points {
			for _, value := range values {
				longer = append(longer, ir.Test{Inputs: append(slices.Clip(point.Inputs), value)})
			}
		}
		points = longer
	}
	return points, nil
}

func (j *judge) critical(ctx context.Context, domain []ir.Test) *Critical {
	var mutex sync.Mutex
	shownBy := map[int]*trial{} // by point
	possible := map[int]bool{}  // points that may be critical
	order := make(map[*trial]int, len(j.trials))
	for i, t := range j.trials {
		order[t] = i
	}
	wanted := slices.DeleteFunc(slices.Clone(j.trials), func(t *trial) bool { return t.embedding || t.result.Verdict == equiv.Equivalent })
	j.each(ctx, "looking for critical points", wanted, func(ctx context.Context, t *trial) {
		tokens := t.script.apply(j.source.tokens)
		differing, undecided := j.firstDifferences(ctx, j.pair(tokens), domain)
		if len(differing) > 1 || len(differing)+len(undecided) == 0 ||
			len(differing) == 1 && j.embeds(ctx, tokens, equiv.Result{Verdict: equiv.Differs, Test: domain[differing[0]]}) {
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case len(differing) == 0:
			for _, point := range undecided {
				possible[point] = true
			}
		case len(undecided) > 0 || ctx.Err() != nil:
			possible[differing[0]] = true
		case shownBy[differing[0]] == nil || order[t] < order[shownBy[differing[0]]]:
			shownBy[differing[0]] = t
		}
	})
	c := &Critical{Domain: len(domain)}
	for _, point := range slices.Sorted(maps.Keys(shownBy)) {
		isPoint := func(test given) bool {
			return slices.EqualFunc(test.decoded.Inputs, domain[point].Inputs, func(x, y arith.Int) bool { return x.Cmp(y) == 0 })
		}
		c.Points = append(c.Points, Point{j.program.Encode(domain[point]), slices.ContainsFunc(j.tests, isPoint), Mutant{j.source, shownBy[point].script}})
		delete(possible, point)
	}
	c.Complete = len(possible) == 0 && ctx.Err() == nil
	return c
}

// firstDifferences runs a pair on a domain until it has differed twice. All
// points get few steps before any gets many, and it gives up once the bound on
// steps has been spent on a round that settled none.
func (j *judge) firstDifferences(ctx context.Context, pair *equiv.Pair, domain []ir.Test) (differing, undecided []int) {
	for point := range domain {
		undecided = append(undecided, point)
	}
	for round, steps := 0, int64(0); pair != nil && steps < j.Steps && ctx.Err() == nil; round++ {
		steps = min(grown(equiv.QuickSteps, round), j.Steps)
		var still []int
		for _, point := range undecided {
			switch pair.Run(ctx, domain[point], steps).Verdict {
			case equiv.Differs:
				if differing = append(differing, point); len(differing) > 1 {
					return differing, nil
				}
			case equiv.Unknown:
				still = append(still, point)
			case equiv.Equivalent:
			}
		}
		stuck := len(still) == len(undecided) && steps >= j.Steps/int64(len(still))
		if undecided = still; len(undecided) == 0 || stuck {
			break
		}
	}
	return differing, undecided
}
