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
	q := question{newSubject(p.Program, s.z3), onlyLabel(p.Graph, p.Flag), effort}
	report, err := coverage.Measure(ctx, q, nil, opts)
	if err != nil {
		return answer{status: coverage.Unknown}
	}
	entry, _ := report.Lookup(kwords.Word{p.Flag})
	if entry.Status != coverage.Missing {
		return answer{status: cmp.Or(entry.Status, coverage.Unknown)}
	}
	run, _ := q.Run(ctx, *entry.Witness, lts.RunOptions{Steps: opts.Steps})
	offered, _ := p.Decode(*entry.Witness) // the ledger has checked it
	witness := ir.Test{Inputs: offered.Inputs}
	for i := range run.Reads {
		event, _ := offered.Event(i)
		witness.Stream = append(witness.Stream, event)
	}
	return answer{coverage.Missing, witness, run.Steps}
}

// question is a subject of which a single label is to be decided.
type question struct {
	*Subject
	graph  *lts.Graph
	effort int
}

func (q question) Graph() *lts.Graph { return q.graph }

func (q question) Decide(ctx context.Context, ledger *coverage.Ledger) {
	q.decide(ctx, ledger, q.effort)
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
