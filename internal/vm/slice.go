package vm

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// CompileSlice compiles the slice of p that decides its labels, by [analysis.Liveness]. Its
// Steppers save no other variable, so that states which differ in nothing else
// are one. Its runs print nothing, and go on past undefined behaviour and huge
// integers in the part that is left out.
func CompileSlice(p *ir.Program) *Machine {
	liveness := analysis.Live(p)
	slice := *p
	slice.Nodes = make([]ir.Node, len(p.Nodes))
	for at, n := range p.Nodes {
		if n.Action != ir.Read && !liveness.InSlice(&n) {
			n.Action, n.Expr, n.Index = ir.Skip, nil, nil
		}
		slice.Nodes[at] = n
	}
	m := Compile(&slice)
	m.live, m.kept = liveness.Has, liveness.Vars
	return m
}

// Keeps reports whether the value of a variable before a node may matter to the machine's runs.
func (m *Machine) Keeps(at lts.Node, v ir.VarID) bool {
	return m.live == nil || m.live(at, v)
}

// Program returns the program that the machine runs.
func (m *Machine) Program() *ir.Program { return m.program }
