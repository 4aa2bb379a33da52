// Package ir is the intermediate representation: a control-flow graph of
// labelled steps over integer variables. Every language with a semantics is
// lowered to it, and the VM and the engines work on it.
//
//	while ([x > 0]b) [x := x - 1]c
//
// becomes
//
//	1: if x > 0 [b.T] -> 2 else [b.F] -> 0
//	2: x := x - 1 [c] -> 1
//
// Node 0 is [lts.Exit]: a run that comes to it has terminated. Every other
// node is one step, and emits one label or none. [Program.Step] is the meaning
// of the IR; whatever is faster or cleverer is tested against it.
//
// A step fails if its expression does, or if it is a false assertion. It then
// emits the node's Fault label and the run ends, padded with ε. If the node has
// no such label, the failure is undefined behaviour: the run ends as faulted,
// with no label and no padding.
package ir

import (
	"iter"
	"testing"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// Program is a lowered program. It does not change once it is linked.
type Program struct {
	Name     string // of the source file
	Language string // such as "while"
	Alphabet lts.Alphabet
	Notes    []string // for every report on the program

	Graph  *lts.Graph // names the labels; after Link its nodes are Nodes
	Vars   []Var
	Inputs []Input
	Nodes  []Node // Nodes[0] stands for lts.Exit and is never run
	Entry  lts.Node
	// Symbols names the events of the reads from the schedule, in ascending order.
	Symbols []Symbol

	notation notation
}

// VarID is an index into Program.Vars. An array is consecutive variables.
type VarID int32

// Var is a variable. Unless it is an input or is Preset, it starts with no value.
type Var struct {
	Name    string
	Preset  bool
	Initial arith.Int
	Hidden  bool       // made by the front end, and not shown in states
	Float   FloatWidth // if not 0, it holds such a number
	Bool    bool       // a reason calls its 0 false and its 1 true
}

// Input is a variable that each test gives a value.
type Input struct {
	Var   VarID
	Range arith.Range
}

// Action is what a node does.
type Action uint8

// The actions.
const (
	Skip   Action = iota
	Assign        // Var := Expr
	Store         // (Var + Index) := Expr; fails unless 0 ≤ Index < Len
	Print         // outputs Expr
	Assert        // fails if Expr is 0
	Read          // Var := the next value of the stream, which must be in Range
	Branch        // goes to Next if Expr is not 0, and otherwise to Else
)

// Source says what the value of a Read stands for. A test gives all three alike, in its stream.
type Source uint8

// The sources.
const (
	FromInput    Source = iota // the environment's
	FromSchedule               // which thread or interrupt runs next
	Havoc                      // one that the front end does not know, such as that of an uninitialised variable
)

// Node is one step. Its labels may be lts.Silent.
type Node struct {
	Action Action
	Source Source // of a Read
	AtEOF  AtEOF  // likewise
	Var    VarID
	Len    int32
	Expr   *Expr
	Index  *Expr
	Range  arith.Range

	Label, ElseLabel, Fault lts.Label
	Next, Else              lts.Node

	Pos  lts.Pos
	Text string
}

// New returns a program with no steps.
func New(name, language string) *Program {
	return &Program{Name: name, Language: language, Graph: lts.NewGraph(), Nodes: make([]Node, 1)}
}

// AddVar adds a variable.
func (p *Program) AddVar(v Var) VarID {
	p.Vars = append(p.Vars, v)
	return VarID(len(p.Vars) - 1)
}

// AddNode adds a step.
func (p *Program) AddNode(n Node) lts.Node {
	p.Nodes = append(p.Nodes, n)
	return lts.Node(len(p.Nodes) - 1)
}

// Link gives the graph the program's nodes and edges, as a single unit.
func (p *Program) Link() {
	if testing.Testing() {
		if err := p.Verify(); err != nil {
			panic("ir: " + p.Name + ": " + err.Error())
		}
	}
	p.findNotation()
	for range p.Nodes[1:] {
		p.Graph.AddNode("")
	}
	for at := range p.Nodes {
		for e := range p.Edges(lts.Node(at)) {
			p.Graph.AddEdge(e)
		}
	}
	p.Graph.AddUnit(lts.Unit{Name: p.Name, Pos: lts.Pos{File: p.Name}, Start: p.Entry})
}

// Edges yields the ways out of a node: to Next, to Else, and by its Fault.
func (p *Program) Edges(at lts.Node) iter.Seq[lts.Edge] {
	n := &p.Nodes[at]
	edge := func(l lts.Label, to lts.Node) lts.Edge {
		return lts.Edge{From: at, To: to, Label: l, Pos: n.Pos, Text: n.Text}
	}
	return func(yield func(lts.Edge) bool) {
		if at == lts.Exit || !n.onlyFaults() && !yield(edge(n.Label, n.Next)) {
			return
		}
		if n.Action == Branch && !yield(edge(n.ElseLabel, n.Else)) {
			return
		}
		if n.Fault != lts.Silent {
			yield(edge(n.Fault, lts.Exit))
		}
	}
}

// onlyFaults reports whether the node is there for its Fault label alone, as for C's reach_error().
func (n *Node) onlyFaults() bool {
	return n.Action == Assert && n.Label == lts.Silent && n.Fault != lts.Silent && n.Next == lts.Exit &&
		n.Expr.Op == Const && n.Expr.Value.IsZero()
}

// Project returns a linked program with the labels outside the alphabet silent.
func (p *Program) Project(a lts.Alphabet) *Program {
	projected := *p
	projected.Alphabet, projected.Graph = a, p.Graph.Project(a)
	projected.Nodes = make([]Node, len(p.Nodes))
	for i, n := range p.Nodes {
		if !a.Keeps(p.Graph.Info(n.Label).Kind) {
			n.Label = lts.Silent
		}
		if !a.Keeps(p.Graph.Info(n.ElseLabel).Kind) {
			n.ElseLabel = lts.Silent
		}
		projected.Nodes[i] = n
	}
	return &projected
}

// Constants lists the constants in the program's expressions, with repeats.
func (p *Program) Constants() (constants []arith.Int) {
	for i := range p.Nodes {
		for part := range p.Nodes[i].Expr.All() {
			if part.Op == Const {
				constants = append(constants, part.Value)
			}
		}
	}
	return constants
}
