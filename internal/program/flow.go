package program

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/lts"
)

// Flow implements [rank.Source].
func (s *Subject) Flow(int) *rank.Flow {
	f, _ := FlowOf(s.program)
	return f
}

// FlowOf gives a step for each node, and the number that each variable has
// there. Step 0, which is the exit in the IR, leads to the entry. An array is
// one variable, and a dot marks the name of a local.
func FlowOf(p *ir.Program) (f *rank.Flow, numbers []int) {
	f = &rank.Flow{Steps: make([]rank.Step, len(p.Nodes)+1)}
	stepOf := func(at lts.Node) int {
		if at == lts.Exit {
			return len(p.Nodes)
		}
		return int(at)
	}
	f.Steps[0].Out = []rank.Edge{{To: stepOf(p.Entry)}}
	numbers, byName := make([]int, len(p.Vars)), map[string]int{}
	for i, v := range p.Vars {
		name, _, isElement := strings.Cut(v.Name, "[")
		if known, ok := byName[name]; ok && isElement {
			numbers[i] = known
			continue
		}
		numbers[i], byName[name] = len(f.Vars), len(f.Vars)
		if v.Hidden {
			name = ""
		}
		f.Vars = append(f.Vars, rank.Var{Name: name, Shared: name != "" && (v.Preset || !strings.Contains(name, "."))})
	}
	heads := analysis.NewCFG(p).LoopHead
	for at := lts.Exit + 1; int(at) < len(p.Nodes); at++ {
		n, step := &p.Nodes[at], &f.Steps[at]
		step.File, step.Line = n.Pos.File, n.Pos.Line
		for e := range p.Edges(at) {
			step.Out = append(step.Out, rank.Edge{To: stepOf(e.To), Label: e.Label})
		}
		for _, e := range []*ir.Expr{n.Index, n.Expr} {
			for v := range e.Vars() {
				if !slices.Contains(step.Reads, numbers[v]) {
					step.Reads = append(step.Reads, numbers[v])
				}
			}
		}
		if n.Action.Writes() {
			step.Writes = []int{numbers[n.Var]}
		}
		if n.Action == ir.Read {
			step.Role = rank.Waits
		} else if heads[n.Next] && countsOn(n) && slices.Contains(slices.Collect(p.Nodes[n.Next].Expr.Vars()), n.Var) {
			step.Role = rank.Advances
		}
	}
	return f, numbers
}

// countsOn reports whether a step adds a constant to a variable, or takes one from it.
func countsOn(n *ir.Node) bool {
	e := n.Expr
	for n.Action == ir.Assign && (e.Op == ir.Wrap || e.Op == ir.Fit) {
		e = e.X
	}
	return n.Action == ir.Assign && (e.Op == ir.Add || e.Op == ir.Sub) && e.X.Op == ir.Load && e.X.Var == n.Var && e.Y.Op == ir.Const
}
