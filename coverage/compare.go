package coverage

import (
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/sempath/sempath/lts"
)

// Counting says which runs count toward a criterion.
type Counting string

// The two ways of counting in section IV of the paper.
const (
	// Complete counts terminated runs only, as the classical definitions do.
	Complete Counting = "complete"
	// Infinite counts every run.
	Infinite Counting = "infinite"
)

func (c Counting) counts(run lts.Run) bool { return c == Infinite || run.End == lts.Terminated }

// Criterion is the verdict of one criterion under one way of counting.
type Criterion struct {
	Name     string // such as "all-edges*"; a star marks a feasible form
	Counting Counting
	Verdict  Verdict
	Covered  int
	Total    *big.Int // nil if infinite or not known
}

// Comparison sets All-k-words beside the classical criteria.
type Comparison struct {
	Report   *Report
	Criteria []Criterion
}

// Compare judges the tests by All-nodes, All-edges, All-paths and their
// feasible forms, each under both ways of counting, and then by All-1-words up
// to All-k-words. Faults are no nodes, edges or paths, and statements that share
// a label are one. A subject that keeps no paths gets no criterion that
// needs them. A [Critic] adds its own.
func Compare(ctx context.Context, s Subject, tests []lts.Test, opts Options) (*Comparison, error) {
	opts.WholePaths, opts.AnyPaths = true, true
	report, err := Measure(ctx, s, tests, opts)
	if err != nil {
		return nil, err
	}
	opts = report.ledger.opts
	c := &Comparison{Report: report}
	countings := []Counting{Infinite}
	statuses := map[Counting]labelStatuses{Infinite: statusesOfLabels(report)}
	if report.Subject.KeepsPaths() {
		countings = []Counting{Complete, Infinite}
		statuses[Complete] = statusesOnTerminatedRuns(ctx, s, report, opts)
	}
	nodes, edges := nodesAndEdges(report)
	for _, criterion := range []struct {
		name     string
		elements []element
	}{{"all-nodes", nodes}, {"all-edges", edges}} {
		for _, starred := range []bool{false, true} {
			for _, counting := range countings {
				c.Criteria = append(c.Criteria, judgeElements(criterion.name, starred, counting, statuses[counting].tally(criterion.elements)))
			}
		}
	}
	if report.Subject.KeepsPaths() {
		c.Criteria = append(c.Criteria, judgePaths(ctx, s, report, statuses[Complete].tally(edges))...)
	}
	if critic, ok := s.(Critic); ok {
		own, notes, err := critic.Criteria(ctx, tests, opts)
		if err != nil {
			return nil, err
		}
		c.Criteria, report.Subject.Notes = append(c.Criteria, own...), append(report.Subject.Notes, notes...)
	}
	for k := 1; k <= report.K; k++ {
		c.Criteria = append(c.Criteria, feasibleCriterion(fmt.Sprintf("all-%d-words", k), Infinite, report.Counts(k)))
	}
	report.Interrupted = ctx.Err() != nil
	return c, nil
}

func judgeElements(name string, starred bool, counting Counting, counts Counts) Criterion {
	if starred {
		return feasibleCriterion(name+"*", counting, counts)
	}
	counts.Missing += counts.Unknown + counts.Infeasible
	counts.Unknown = 0
	return feasibleCriterion(name, counting, counts)
}

func feasibleCriterion(name string, counting Counting, counts Counts) Criterion {
	c := Criterion{Name: name, Counting: counting, Verdict: counts.Verdict(), Covered: counts.Covered}
	if counts.Unknown == 0 {
		c.Total = big.NewInt(int64(counts.Obligations()))
	}
	return c
}

// EdgeCounts tallies the edges of the control flow, as [Compare] does for all-edges*
// over every run. They are the 1-words but the faults.
func (r *Report) EdgeCounts() Counts {
	_, edges := nodesAndEdges(r)
	return statusesOfLabels(r).tally(edges)
}

// An element is a node or an edge, given by the labels that show that a run passed it.
type element []lts.Label

// nodesAndEdges takes a state machine's nodes to be its states, and a
// program's to be its statements and decisions.
func nodesAndEdges(r *Report) (nodes, edges []element) {
	g := r.Graph
	sites, states := map[string]element{}, map[lts.Node]element{}
	for e := range r.Level(1) {
		label := e.Word[0]
		info := g.Info(label)
		if info.Kind == lts.Fault {
			continue
		}
		edges = append(edges, element{label})
		sites[info.Site] = append(sites[info.Site], label)
		for _, edge := range r.edges()[label] {
			for _, n := range []lts.Node{edge.From, edge.To} {
				if g.NodeName(n) != "" {
					states[n] = append(states[n], label)
				}
			}
		}
	}
	if len(states) > 0 {
		return slices.Collect(maps.Values(states)), edges
	}
	return slices.Collect(maps.Values(sites)), edges
}

type labelStatuses map[lts.Label]Status

// tally gives each element the best status among its labels.
func (s labelStatuses) tally(elements []element) Counts {
	var counts Counts
	for _, e := range elements {
		for _, status := range []Status{Covered, Missing, Unknown, Infeasible, Excluded} {
			if slices.ContainsFunc(e, func(l lts.Label) bool { return s[l] == status }) {
				counts.Add(status)
				break
			}
		}
	}
	return counts
}

func statusesOfLabels(r *Report) labelStatuses {
	statuses := labelStatuses{}
	for e := range r.Level(1) {
		statuses[e.Word[0]] = e.Status
	}
	return statuses
}

func statusesOnTerminatedRuns(ctx context.Context, s Subject, r *Report, opts Options) labelStatuses {
	statuses := labelStatuses{}
	var open []lts.Label
	for e := range r.Level(1) {
		switch label := e.Word[0]; {
		case r.Graph.Info(label).Kind == lts.Fault:
		case e.Status == Infeasible, e.Status == Excluded:
			statuses[label] = e.Status
		case slices.ContainsFunc(e.Runs, func(i int) bool { return Complete.counts(r.Runs[i]) }):
			statuses[label] = Covered
		default:
			statuses[label], open = Unknown, append(open, label)
		}
	}
	if terminator, ok := s.(Terminator); ok && len(open) > 0 {
		r.analyse(ctx, func(ctx context.Context) {
			for i, status := range terminator.OnTerminatedRun(ctx, open, opts) {
				statuses[open[i]] = status
			}
		})
	}
	return statuses
}

// analyse gives further work its own time, and notes if that ran out.
func (r *Report) analyse(ctx context.Context, work func(context.Context)) {
	limited, cancel := r.ledger.opts.analysis(ctx)
	defer cancel()
	work(limited)
	r.TimedOut = r.TimedOut || limited.Err() != nil && ctx.Err() == nil
}
