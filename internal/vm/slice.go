package vm

import (
	"sync/atomic"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// CompileSlice compiles only what can steer p, by [ir.Relevance]. Its
// Steppers save no other variable, so that states which differ in nothing else
// are one. Its runs print nothing, and go on past undefined behaviour and huge
// integers in the part that is left out.
func CompileSlice(p *ir.Program) *Machine {
	relevance := p.Relevance()
	slice := *p
	slice.Nodes = make([]ir.Node, len(p.Nodes))
	for at, n := range p.Nodes {
		matters := n.Fault != lts.Silent
		switch n.Action {
		case ir.Assign:
			matters = matters || relevance.Has(n.Next, n.Var)
		case ir.Store:
			for i := ir.VarID(0); !matters && i < ir.VarID(n.Len); i++ {
				matters = relevance.Has(n.Next, n.Var+i)
			}
		case ir.Assert, ir.Read, ir.Branch:
			matters = true
		case ir.Skip, ir.Print:
		}
		if !matters {
			n.Action, n.Expr, n.Index = ir.Skip, nil, nil
		}
		slice.Nodes[at] = n
	}
	m := Compile(&slice)
	m.relevant = relevance.Has
	kept := make([]atomic.Pointer[[]ir.VarID], len(p.Nodes))
	m.kept = func(at lts.Node) []ir.VarID {
		if vars := kept[at].Load(); vars != nil {
			return *vars
		}
		var vars []ir.VarID
		for v := range ir.VarID(len(p.Vars)) {
			if relevance.Has(at, v) {
				vars = append(vars, v)
			}
		}
		kept[at].Store(&vars)
		return vars
	}
	return m
}

// Keeps reports whether the value of a variable before a node may matter to the machine's runs.
func (m *Machine) Keeps(at lts.Node, v ir.VarID) bool {
	return m.relevant == nil || m.relevant(at, v)
}

// Program returns the program that the machine runs.
func (m *Machine) Program() *ir.Program { return m.program }
