package analysis

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Access is a variable at a node.
type Access struct {
	At  lts.Node
	Var ir.VarID
}

// Assignment is definite assignment: it knows the loads that some path comes to
// without assigning their variable.
type Assignment struct {
	unset []bool // by variable
	loads map[Access]bool
}

// MayLack reports whether v, which the node at loads, may have no value there.
func (u Assignment) MayLack(at lts.Node, v ir.VarID) bool {
	return u.unset[v] && u.loads[Access{at, v}]
}

// Assigned analyses p.
func Assigned(p *ir.Program) Assignment {
	u := Assignment{make([]bool, len(p.Vars)), map[Access]bool{}}
	loads, writes := Accesses(p)
	for _, load := range Unpreceded(p, loads, writes) {
		u.unset[load.Var], u.loads[load] = true, true
	}
	return u
}

// Accesses lists the loads and the writes of the scalars that start with no value.
func Accesses(p *ir.Program) (loads, writes []Access) {
	isInput := make([]bool, len(p.Vars))
	for _, input := range p.Inputs {
		isInput[input.Var] = true
	}
	unset := func(v ir.VarID) bool { return !p.Vars[v].Preset && !isInput[v] }
	for at := range lts.Node(len(p.Nodes)) {
		n := &p.Nodes[at]
		for _, e := range [...]*ir.Expr{n.Index, n.Expr} {
			for part := range e.All() {
				if part.Op == ir.Load && unset(part.Var) {
					loads = append(loads, Access{at, part.Var})
				}
			}
		}
		if (n.Action == ir.Assign || n.Action == ir.Read) && unset(n.Var) {
			writes = append(writes, Access{at, n.Var})
		}
	}
	return loads, writes
}

// Unpreceded returns those of the accesses asked about that some path comes to with
// none of the others to the same variable. It is forward dataflow on 64 variables at a time.
func Unpreceded(p *ir.Program, asked, others []Access) (found []Access) {
	batches := make([]struct{ asked, others []Access }, len(p.Vars)/64+1)
	for _, a := range asked {
		batches[a.Var/64].asked = append(batches[a.Var/64].asked, a)
	}
	for _, a := range others {
		batches[a.Var/64].others = append(batches[a.Var/64].others, a)
	}
	before, kills := make([]uint64, len(p.Nodes)), make([]uint64, len(p.Nodes))
	successors := make([][2]lts.Node, len(p.Nodes)) // each batch reads these, and nodes are large
	for at := range p.Nodes {
		successors[at] = [2]lts.Node{p.Nodes[at].Next, p.Nodes[at].Else}
	}
	var todo []lts.Node
	reach := func(at lts.Node, set uint64) {
		if at != lts.Exit && set&^before[at] != 0 {
			before[at], todo = before[at]|set, append(todo, at)
		}
	}
	for _, batch := range batches {
		var wanted uint64
		for _, a := range batch.asked {
			wanted |= 1 << (a.Var % 64)
		}
		if wanted == 0 {
			continue
		}
		clear(before)
		clear(kills)
		for _, a := range batch.others {
			kills[a.At] |= 1 << (a.Var % 64)
		}
		todo = todo[:0]
		reach(p.Entry, wanted)
		for i := 0; i < len(todo); i++ {
			at := todo[i]
			set := before[at] &^ kills[at]
			reach(successors[at][0], set)
			reach(successors[at][1], set)
		}
		for _, a := range batch.asked {
			if before[a.At]>>(a.Var%64)&1 == 1 {
				found = append(found, a)
			}
		}
	}
	return found
}
