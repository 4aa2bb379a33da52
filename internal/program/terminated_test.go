package program

import (
	"context"
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

var terminationSeeds = flag.Uint64("termination-seeds", 150, "how many random programs to ask about termination")

func labelsOf(g *lts.Graph) (labels []lts.Label) {
	for l := lts.Epsilon + 1; int(l) < g.NumLabels(); l++ {
		labels = append(labels, l)
	}
	return labels
}

func TestOnTerminatedRun(t *testing.T) {
	for source, never := range map[string][]string{
		"input x in 0..1;" + stuck:     {"d.T", "e"},
		stuck:                          {"d.T", "e"},
		"while ([true]w) [read v]r":    {"w.T", "w.F", "r"},
		"[assert 7 * x == 7000021]sum": {"sum.fault"},
		"[n := 0]a; while ([n >= 0]w) { [read v]r; if ([v == 99]stop) [n := -1]q; else [n := n + 1]c }": nil,
	} {
		s := subjectOf(source, lts.AllLabels)
		labels := labelsOf(s.Graph())
		var got []string
		for i, status := range s.OnTerminatedRun(t.Context(), labels, coverage.Options{}) {
			require.NotEqual(t, coverage.Unknown, status, source)
			if status == coverage.Infeasible {
				got = append(got, s.Graph().Info(labels[i]).Name())
			}
		}
		assert.Equal(t, never, got, source)
	}
}

func TestOnTerminatedRunOutOfTime(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	s := subjectOf(stuck, lts.AllLabels)
	assert.Equal(t, []coverage.Status{coverage.Unknown}, s.OnTerminatedRun(ended, labelsOf(s.Graph())[:1], coverage.Options{}))
}

// plainlyTerminating lays out all states, and goes backwards from those at the exit.
func plainlyTerminating(p *ir.Program) (emitted map[lts.Label]bool, finite bool) {
	type arrival struct {
		from  string
		label lts.Label
	}
	arrivals := map[string][]arrival{}
	var states []*ir.State
	as, _ := p.Inputs[0].Range.Values(9)
	bs, _ := p.Inputs[1].Range.Values(9)
	for _, a := range as {
		for _, b := range bs {
			states = append(states, p.Start([]arith.Int{a, b}))
		}
	}
	var todo []string
	for i := 0; i < len(states); i++ {
		from, events := states[i], []arith.Int{{}}
		if from.At == lts.Exit {
			todo = append(todo, from.Key())
			continue
		}
		if n := p.Nodes[from.At]; n.Action == ir.Read {
			events, _ = n.Range.Values(9)
		}
		for _, event := range events {
			to := from.Clone()
			effect := p.Step(to, event)
			if _, small := effect.Value.Int64(); !small || i > 3000 {
				return nil, false
			}
			if effect.Failure.Cause == ir.OK {
				if arrivals[to.Key()] == nil {
					states = append(states, to)
				}
				arrivals[to.Key()] = append(arrivals[to.Key()], arrival{from.Key(), effect.Label})
			}
		}
	}
	emitted = map[lts.Label]bool{}
	for ; len(todo) > 0; todo = todo[1:] {
		for _, a := range arrivals[todo[0]] {
			emitted[a.label], todo = true, append(todo, a.from)
		}
		delete(arrivals, todo[0])
	}
	return emitted, true
}

func TestOnTerminatedRunIsExactForFinitePrograms(t *testing.T) {
	var counts coverage.Counts
	for seed := range *terminationSeeds {
		s := subjectOf(randprog.Source(seed), lts.Alphabet(seed%2))
		emitted, finite := plainlyTerminating(s.program)
		if !finite {
			continue
		}
		labels := labelsOf(s.Graph())
		for i, got := range s.OnTerminatedRun(t.Context(), labels, coverage.Options{}) {
			want := coverage.Infeasible
			if emitted[labels[i]] {
				want = coverage.Missing
			}
			require.Equal(t, want, got, "seed %d, %s in\n%s", seed, s.Graph().Info(labels[i]).Name(), s.program)
			counts.Add(got)
		}
	}
	assert.Greater(t, min(counts.Missing, counts.Infeasible), int(*terminationSeeds))
}
