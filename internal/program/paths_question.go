package program

import (
	"cmp"
	"context"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// bytesPerNode is about what a node of a product costs, with the engines' share.
const bytesPerNode = 4096

// forQuestions starts the clock, and returns the options for [Subject.ask].
func forQuestions(ctx context.Context, opts coverage.Options) (context.Context, coverage.Options, context.CancelFunc) {
	opts.K, opts.Exclude, opts.Focus = 1, nil, nil // a question has labels of its own
	opts, _ = opts.Resolve()                       // the defaults are filled in either way
	ctx, cancel := context.WithTimeout(ctx, opts.Timeout)
	return ctx, opts, cancel
}

// answer says whether an automaton flags some run.
type answer struct {
	status  coverage.Status // Missing if it does, Infeasible if not, or Unknown
	witness ir.Test         // its stream is just what is read up to the flag
	steps   int64
}

// ask has the engines decide whether a flags some run, with efforts up to the one given.
func (s *Subject) ask(ctx context.Context, a compose.Automaton, effort int, opts coverage.Options) answer {
	p, fits := compose.Of(s.program, a, int(opts.Memory/bytesPerNode))
	switch {
	case !fits:
		return answer{status: coverage.Unknown}
	case !p.CanFlag:
		return answer{status: coverage.Infeasible}
	}
	q := newSubject(p.Program, s.z3)
	entry, _ := q.Reach(ctx, p.Flag, effort+1, opts)
	if entry.Status != coverage.Missing {
		return answer{status: cmp.Or(entry.Status, coverage.Unknown)}
	}
	run, _ := q.Run(ctx, *entry.Witness, lts.RunOptions{Steps: opts.Steps})
	offered, _ := p.Decode(*entry.Witness) // the ledger has checked it
	return answer{coverage.Missing, offered.Cut(run.Reads), run.Steps}
}

// Reach decides whether some run emits a label, in so many rounds of the engines,
// or in any number if that is 0. It also reports whether more rounds could help.
func (s *Subject) Reach(ctx context.Context, label lts.Label, rounds int, opts coverage.Options) (entry coverage.Entry, more bool) {
	q := &question{Subject: s, graph: onlyLabel(s.Graph(), label), effort: min(rounds-1, maxEffort)}
	if rounds == 0 {
		q.effort = maxEffort
	}
	opts.K = 1
	report, err := coverage.Measure(ctx, q, nil, opts)
	if err != nil { // with one label, only the end of ctx can cause it
		return coverage.Entry{Status: coverage.Unknown}, true
	}
	entry, _ = report.Lookup(kwords.Word{label})
	return entry, q.more
}

// question is a subject of which a single label is to be decided.
type question struct {
	*Subject
	graph  *lts.Graph
	effort int
	more   bool
}

func (q *question) Graph() *lts.Graph { return q.graph }

func (q *question) Decide(ctx context.Context, ledger *coverage.Ledger) {
	q.more = takeTurns(ctx, ledger, q.engines(), q.effort)
}

// onlyLabel returns a graph with the labels of g whose one word is the label given.
func onlyLabel(g *lts.Graph, label lts.Label) *lts.Graph {
	only := lts.NewGraph()
	for l := lts.Epsilon + 1; int(l) < g.NumLabels(); l++ {
		only.AddLabel(g.Info(l))
	}
	start := only.AddNode("")
	only.AddEdge(lts.Edge{From: start, To: lts.Exit, Label: label})
	only.AddUnit(lts.Unit{Start: start})
	return only
}
