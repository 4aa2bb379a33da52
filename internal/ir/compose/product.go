// Package compose builds products of programs, with a [Builder].
//
// [Of] turns a question about whole runs into one about a label. An
// [Automaton] watches a program's labels. Their product is a program with a
// copy of a node for each state in which the automaton can be there. It has the
// same tests and runs, until the automaton objects: then it emits a flag and
// stops. Whether any run is objected to is then whether the flag is feasible,
// which every engine can work on.
package compose

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// State is a state of an automaton. It starts in 0.
type State int32

// The states in which an automaton stops watching.
const (
	Flagged State = -1 - iota
	Ignored
)

// Automaton is a deterministic watcher of runs.
type Automaton interface {
	// Next is not called with lts.Silent.
	Next(from State, label lts.Label) State
	// FlagsEnd is asked about lts.Terminated and lts.Faulted.
	FlagsEnd(at State, end lts.End) bool
}

// Product is a linked program whose labels are those of the original, then Flag,
// and then one that stands for undefined behaviour.
type Product struct {
	*ir.Program
	Flag lts.Label
	// CanFlag says whether the control flow has a way to Flag.
	CanFlag bool
}

// Of returns the product of p and a, unless it has more than maxNodes nodes.
func Of(p *ir.Program, a Automaton, maxNodes int) (Product, bool) {
	b := monitor{Builder: NewBuilder[pair](ir.New(p.Name, p.Language)), automaton: a}
	product := Product{Program: b.Program}
	b.Alphabet, b.Vars, b.Inputs = p.Alphabet, p.Vars, p.Inputs
	for label := lts.Epsilon + 1; int(label) < p.Graph.NumLabels(); label++ {
		b.Graph.AddLabel(p.Graph.Info(label))
	}
	// No label of a program has a space in it.
	product.Flag = b.Graph.AddLabel(lts.LabelInfo{Site: "the flag", Kind: lts.Fault})
	undefined := b.Graph.AddLabel(lts.LabelInfo{Site: "undefined behaviour", Kind: lts.Fault})

	unassigned := analysis.Assigned(p)
	b.Entry = b.node(p.Entry, 0)
	for own, place := range b.Pending() {
		if len(b.Nodes) > maxNodes {
			return Product{}, false
		}
		at, state := place.at, place.state
		if state == Flagged {
			b.Nodes[own].Label, product.CanFlag = product.Flag, true
			continue
		}
		n := p.Nodes[at]
		n.Next = b.node(n.Next, b.after(state, n.Label))
		if n.Action == ir.Branch {
			n.Else = b.node(n.Else, b.after(state, n.ElseLabel))
		}
		switch {
		case n.Fault == lts.Silent && !n.MayFail(func(v ir.VarID) bool { return unassigned.MayLack(at, v) }):
		case b.flagsEnd(b.after(state, n.Fault), lts.Faulted):
			n.Fault, product.CanFlag = product.Flag, true
		case n.Fault == lts.Silent:
			n.Fault = undefined
		}
		b.Nodes[own] = n
	}
	b.Link()
	return product, true
}

// Exposed returns p with a label on every failure, so that an engine, which may
// overlook undefined behaviour, sees where each run ends.
func Exposed(p *ir.Program) *ir.Program {
	exposed, _ := Of(p, blind{}, len(p.Nodes)) // no node is doubled
	return exposed.Program
}

type blind struct{}

func (blind) Next(State, lts.Label) State { return 0 }

func (blind) FlagsEnd(State, lts.End) bool { return false }

type monitor struct {
	*Builder[pair]
	automaton Automaton
}

type pair struct {
	at    lts.Node
	state State
}

func (b *monitor) after(state State, label lts.Label) State {
	if label == lts.Silent {
		return state
	}
	return b.automaton.Next(state, label)
}

func (b *monitor) flagsEnd(state State, end lts.End) bool {
	return state == Flagged || state != Ignored && b.automaton.FlagsEnd(state, end)
}

// node returns the product's node for a pair.
func (b *monitor) node(at lts.Node, state State) lts.Node {
	switch {
	case state == Flagged, at == lts.Exit && b.flagsEnd(state, lts.Terminated):
		at, state = lts.Exit, Flagged
	case state == Ignored, at == lts.Exit:
		return lts.Exit
	}
	return b.Node(pair{at, state})
}
