package while

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

var actions = [...]ir.Action{
	Assign: ir.Assign, Skip: ir.Skip, Print: ir.Print, Assert: ir.Assert, Read: ir.Read,
	If: ir.Branch, While: ir.Branch,
}

// Lower turns each statement into one node, in source order. Besides the declared
// inputs, it has the variables that no path assigns before first reading them.
func Lower(tree *Program) *ir.Program {
	p := controlFlow(tree)
	p.Inputs = tree.Inputs
	ruledOut := make([]bool, len(p.Vars))
	for _, input := range tree.Inputs {
		ruledOut[input.Var] = true
	}
	loads, writes := analysis.Accesses(p)
	for _, write := range analysis.Unpreceded(p, writes, loads) {
		ruledOut[write.Var] = ruledOut[write.Var] || !slices.Contains(slices.Collect(p.Nodes[write.At].Expr.Vars()), write.Var)
	}
	inputs := slices.Clone(tree.Inputs)
	for v, out := range ruledOut {
		if !out {
			inputs = append(inputs, ir.Input{Var: ir.VarID(v)})
		}
	}
	return labelled(p, tree, inputs)
}

// LowerWith is [Lower] with the inputs given. Every other variable starts with no value.
func LowerWith(tree *Program, inputs []ir.Input) *ir.Program {
	return labelled(controlFlow(tree), tree, inputs)
}

// controlFlow returns the nodes of a program, with no labels yet.
func controlFlow(tree *Program) *ir.Program {
	p := ir.New(tree.File, "while")
	p.Graph.AddSource(tree.File, tree.Source)
	p.Vars = tree.Vars
	nodes := map[*Stmt]lts.Node{}
	walk(tree.Body, func(s *Stmt) {
		nodes[s] = p.AddNode(ir.Node{Action: actions[s.Kind], Var: s.Var, Expr: s.Expr, Range: s.Range, Pos: s.Pos, Text: s.Text})
	})

	// follow tells each statement of a block what comes after it, and returns where the block starts.
	after := map[*Stmt]lts.Node{}
	follow := func(block []*Stmt, next lts.Node) lts.Node {
		for _, s := range slices.Backward(block) {
			after[s], next = next, nodes[s]
		}
		return next
	}
	p.Entry = follow(tree.Body, lts.Exit)
	walk(tree.Body, func(s *Stmt) {
		switch n := &p.Nodes[nodes[s]]; s.Kind {
		case If:
			n.Next, n.Else = follow(s.Body, after[s]), follow(s.Else, after[s])
		case While:
			n.Next, n.Else = follow(s.Body, nodes[s]), after[s]
		case Assign, Skip, Print, Assert, Read:
			n.Next = after[s]
		}
	})
	return p
}

func markAll(marks map[*Stmt]bool, block []*Stmt, mark bool) {
	for i := 0; mark && i < len(block); i++ {
		marks[block[i]] = true
	}
}

// labelled gives p its inputs and labels, and links it. A statement has a Fault label if it may fail.
func labelled(p *ir.Program, tree *Program, inputs []ir.Input) *ir.Program {
	p.Inputs = inputs
	assigned, ignored, at := analysis.Assigned(p), map[*Stmt]bool{}, lts.Exit
	walk(tree.Body, func(s *Stmt) {
		whole := ignored[s] || s.Ignored
		markAll(ignored, s.Body, whole || s.BodyIgnored)
		markAll(ignored, s.Else, whole || s.ElseIgnored)
		label := func(kind lts.Kind, ignored bool) lts.Label {
			return p.Graph.AddLabel(lts.LabelInfo{Site: s.Label, Kind: kind, Pos: s.Pos, Text: s.Text, Ignored: whole || ignored})
		}
		at++
		n := &p.Nodes[at]
		if n.Action == ir.Branch {
			n.Label, n.ElseLabel = label(lts.True, s.BodyIgnored), label(lts.False, s.ElseIgnored)
		} else {
			n.Label = label(lts.Statement, false)
		}
		if n.MayFail(func(v ir.VarID) bool { return assigned.MayLack(at, v) }) {
			n.Fault = label(lts.Fault, false)
		}
	})
	p.Link()
	return p
}
