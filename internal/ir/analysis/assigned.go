package analysis

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Assignment is definite assignment, by forward dataflow on 64 variables at a
// time: it knows the loads that some path comes to without assigning their variable.
type Assignment struct {
	unset []bool // by variable
	// loads holds those that may find no value.
	loads map[load]bool
}

type load struct {
	at lts.Node
	v  ir.VarID
}

// MayLack reports whether v, which the node at loads, may have no value there.
func (u Assignment) MayLack(at lts.Node, v ir.VarID) bool { return u.unset[v] && u.loads[load{at, v}] }

// maxFlowWork bounds nodes times batches of variables. Past it, every load may find no value.
const maxFlowWork = 1 << 24

// Assigned analyses p, within a bound on its work.
func Assigned(p *ir.Program) Assignment {
	u := Assignment{make([]bool, len(p.Vars)), map[load]bool{}}
	number, batches := unsetLoads(p)
	for batch, loads := range batches {
		bit := func(v ir.VarID) uint64 {
			if number[v] == 0 || (number[v]-1)/64 != batch {
				return 0
			}
			return 1 << ((number[v] - 1) % 64)
		}
		var before []uint64
		if batch < maxFlowWork/len(p.Nodes) {
			before = unassignedBefore(p, bit)
		}
		for _, l := range loads {
			if before == nil || before[l.at]&bit(l.v) != 0 {
				u.unset[l.v], u.loads[l] = true, true
			}
		}
	}
	return u
}

// unsetLoads numbers, from 1, the variables that are loaded and start with
// no value, and returns their loads in batches of 64 variables.
func unsetLoads(p *ir.Program) (number []int, batches [][]load) {
	isInput := make([]bool, len(p.Vars))
	for _, input := range p.Inputs {
		isInput[input.Var] = true
	}
	number, count := make([]int, len(p.Vars)), 0
	for at := range p.Nodes {
		for _, e := range [...]*ir.Expr{p.Nodes[at].Index, p.Nodes[at].Expr} {
			for part := range e.All() {
				if part.Op != ir.Load || p.Vars[part.Var].Preset || isInput[part.Var] {
					continue
				}
				if number[part.Var] == 0 {
					count++
					number[part.Var] = count
				}
				batch := (number[part.Var] - 1) / 64
				if batch == len(batches) {
					batches = append(batches, nil)
				}
				batches[batch] = append(batches[batch], load{lts.Node(at), part.Var})
			}
		}
	}
	return number, batches
}

// unassignedBefore returns, for each node, the bits of the variables that some path to it does not assign.
func unassignedBefore(p *ir.Program, bit func(ir.VarID) uint64) []uint64 {
	before := make([]uint64, len(p.Nodes))
	var todo []lts.Node
	reach := func(at lts.Node, set uint64) {
		if at != lts.Exit && set&^before[at] != 0 {
			before[at] |= set
			todo = append(todo, at)
		}
	}
	for reach(p.Entry, ^uint64(0)); len(todo) > 0; {
		n, set := &p.Nodes[todo[0]], before[todo[0]]
		todo = todo[1:]
		if n.Action == ir.Assign || n.Action == ir.Read {
			set &^= bit(n.Var)
		}
		reach(n.Next, set)
		if n.Action == ir.Branch {
			reach(n.Else, set)
		}
	}
	return before
}
