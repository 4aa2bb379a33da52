package while

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

var actions = [...]ir.Action{
	Assign: ir.Assign, Skip: ir.Skip, Print: ir.Print, Assert: ir.Assert, Read: ir.Read,
	If: ir.Branch, While: ir.Branch, Await: ir.Assert, Atomic: ir.Skip, Par: ir.Skip, Thread: ir.Skip,
}

// Lower turns each statement of a sequential program into one node, in source order.
func Lower(tree *Program) *ir.Program {
	p := controlFlow(tree, nil)
	return labelled(p, tree, inputsOf(tree, p))
}

// LowerWith is [Lower] with the inputs given. Every other variable starts with no value.
func LowerWith(tree *Program, inputs []ir.Input) *ir.Program {
	return labelled(controlFlow(tree, nil), tree, inputs)
}

// inputsOf adds to the declared inputs the variables that no path of the flows assigns before first reading them.
func inputsOf(tree *Program, flows ...*ir.Program) []ir.Input {
	ruledOut := make([]bool, len(tree.Vars))
	for _, input := range tree.Inputs {
		ruledOut[input.Var] = true
	}
	for _, p := range flows {
		p.Inputs = tree.Inputs
		loads, writes := analysis.Accesses(p)
		for _, write := range analysis.Unpreceded(p, writes, loads) {
			ruledOut[write.Var] = ruledOut[write.Var] || !slices.Contains(slices.Collect(p.Nodes[write.At].Expr.Vars()), write.Var)
		}
	}
	inputs := slices.Clone(tree.Inputs)
	for v, out := range ruledOut {
		if !out {
			inputs = append(inputs, ir.Input{Var: ir.VarID(v)})
		}
	}
	return inputs
}

// controlFlow returns the nodes of a program, with no labels yet. The threads
// of a par run one after another in the order given, or with none each leads to the exit.
func controlFlow(tree *Program, order func(par *Stmt) []*Stmt) *ir.Program {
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
		case Atomic, Thread:
			n.Next = follow(s.Body, after[s])
		case Par:
			if n.Next = after[s]; order != nil {
				n.Next = follow(order(s), after[s])
			}
		case Assign, Skip, Print, Assert, Read, Await:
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

// labelled gives p its inputs and labels, and links it.
func labelled(p *ir.Program, tree *Program, inputs []ir.Input) *ir.Program {
	p.Inputs = inputs
	addLabels(p, tree, analysis.Assigned(p).MayLack)
	p.Link()
	return p
}

// addLabels labels the steps. One has a Fault label if it may fail.
func addLabels(p *ir.Program, tree *Program, mayLack func(lts.Node, ir.VarID) bool) {
	ignored, at := map[*Stmt]bool{}, lts.Exit
	walk(tree.Body, func(s *Stmt) {
		whole := ignored[s] || s.Ignored
		markAll(ignored, s.Body, whole || s.BodyIgnored)
		markAll(ignored, s.Else, whole || s.ElseIgnored)
		label := func(kind lts.Kind, ignored bool) lts.Label {
			return p.Graph.AddLabel(lts.LabelInfo{Site: s.Label, Kind: kind, Pos: s.Pos, Text: s.Text, Thread: s.Thread, Ignored: whole || ignored})
		}
		if at++; !s.Kind.IsStep() {
			return
		}
		n := &p.Nodes[at]
		if n.Action == ir.Branch {
			n.Label, n.ElseLabel = label(lts.True, s.BodyIgnored), label(lts.False, s.ElseIgnored)
		} else {
			n.Label = label(lts.Statement, false)
		}
		if s.Kind != Await && n.MayFail(func(v ir.VarID) bool { return mayLack(at, v) }) {
			n.Fault = label(lts.Fault, false)
		}
	})
}
