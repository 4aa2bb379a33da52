package while

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

var actions = [...]ir.Action{
	Assign: ir.Assign, Skip: ir.Skip, Print: ir.Print, Assert: ir.Assert, Read: ir.Read,
	If: ir.Branch, While: ir.Branch,
}

// Lower turns each statement into one node, in source order.
func Lower(tree *Program) *ir.Program {
	return LowerWith(tree, slices.Concat(tree.Inputs, undeclaredInputs(tree)))
}

// LowerWith is [Lower] with the inputs given. Every other variable starts with no value.
func LowerWith(tree *Program, inputs []ir.Input) *ir.Program {
	p := ir.New(tree.File, "while")
	p.Graph.AddSource(tree.File, tree.Source)
	p.Vars = tree.Vars
	p.Inputs = inputs

	unsure := readsWithoutValue(tree, p.Inputs)
	nodes := map[*Stmt]lts.Node{}
	ignored := map[*Stmt]bool{}
	walk(tree.Body, visitor{before: func(s *Stmt) {
		whole := ignored[s] || s.Ignored
		nodes[s] = p.AddNode(node(p.Graph, s, unsure[s], whole))
		markAll(ignored, s.Body, whole || s.BodyIgnored)
		markAll(ignored, s.Else, whole || s.ElseIgnored)
	}})

	// follow tells each statement of a block what comes after it, and returns where the block starts.
	after := map[*Stmt]lts.Node{}
	follow := func(block []*Stmt, next lts.Node) lts.Node {
		for _, s := range slices.Backward(block) {
			after[s], next = next, nodes[s]
		}
		return next
	}
	p.Entry = follow(tree.Body, lts.Exit)
	walk(tree.Body, visitor{before: func(s *Stmt) {
		switch n := &p.Nodes[nodes[s]]; s.Kind {
		case If:
			n.Next, n.Else = follow(s.Body, after[s]), follow(s.Else, after[s])
		case While:
			n.Next, n.Else = follow(s.Body, nodes[s]), after[s]
		case Assign, Skip, Print, Assert, Read:
			n.Next = after[s]
		}
	}})
	p.Link()
	return p
}

func markAll(marks map[*Stmt]bool, block []*Stmt, mark bool) {
	for i := 0; mark && i < len(block); i++ {
		marks[block[i]] = true
	}
}

func node(g *lts.Graph, s *Stmt, mayLackValue, ignored bool) ir.Node {
	label := func(kind lts.Kind) lts.Label {
		ignored := ignored || kind == lts.True && s.BodyIgnored || kind == lts.False && s.ElseIgnored
		return g.AddLabel(lts.LabelInfo{Site: s.Label, Kind: kind, Pos: s.Pos, Text: s.Text, Ignored: ignored})
	}
	n := ir.Node{Action: actions[s.Kind], Var: s.Var, Expr: s.Expr, Range: s.Range, Pos: s.Pos, Text: s.Text}
	if n.Action == ir.Branch {
		n.Label, n.ElseLabel = label(lts.True), label(lts.False)
	} else {
		n.Label = label(lts.Statement)
	}
	mayFault := mayLackValue || s.Kind == Assert
	for range s.Expr.Divisors() {
		mayFault = true
	}
	if mayFault {
		n.Fault = label(lts.Fault)
	}
	return n
}
