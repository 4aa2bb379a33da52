package ir

import "github.com/sempath/sempath/lts"

// MayFail reports whether, by its text, some state could make the step fail.
// lacks says which variables may have no value before it.
func (n *Node) MayFail(lacks func(VarID) bool) bool {
	if n.Action == Assert || n.Action == Store {
		return true
	}
	for range n.Expr.Divisors() {
		return true
	}
	for part := range n.Expr.All() {
		switch part.Op {
		case Elem, Shl, Shr, Fit:
			return true
		case Load:
			if lacks(part.Var) {
				return true
			}
		default:
		}
	}
	return false
}

// Unassigned knows the loads that some path comes to without assigning their variable.
type Unassigned struct {
	doubtful []bool // by variable
	// loads holds those of doubtful variables that may find no value.
	loads map[load]bool
}

type load struct {
	at lts.Node
	v  VarID
}

// MayLack reports whether v, which the node at loads, may have no value there.
func (u Unassigned) MayLack(at lts.Node, v VarID) bool { return u.doubtful[v] && u.loads[load{at, v}] }

// maxFlowWork bounds nodes times batches of variables. Past it, every load may find no value.
const maxFlowWork = 1 << 24

// Unassigned analyses p.
func (p *Program) Unassigned() Unassigned {
	u := Unassigned{make([]bool, len(p.Vars)), map[load]bool{}}
	number, batches := p.doubtfulLoads()
	for batch, loads := range batches {
		bit := func(v VarID) uint64 {
			if number[v] == 0 || (number[v]-1)/64 != batch {
				return 0
			}
			return 1 << ((number[v] - 1) % 64)
		}
		var before []uint64
		if batch < maxFlowWork/len(p.Nodes) {
			before = p.unassignedBefore(bit)
		}
		for _, l := range loads {
			if before == nil || before[l.at]&bit(l.v) != 0 {
				u.doubtful[l.v], u.loads[l] = true, true
			}
		}
	}
	return u
}

// doubtfulLoads numbers, from 1, the variables that are loaded and start with
// no value, and returns their loads in batches of 64 variables.
func (p *Program) doubtfulLoads() (number []int, batches [][]load) {
	isInput := make([]bool, len(p.Vars))
	for _, input := range p.Inputs {
		isInput[input.Var] = true
	}
	number, count := make([]int, len(p.Vars)), 0
	for at := range p.Nodes {
		for _, e := range [...]*Expr{p.Nodes[at].Index, p.Nodes[at].Expr} {
			for part := range e.All() {
				if part.Op != Load || p.Vars[part.Var].Preset || isInput[part.Var] {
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
func (p *Program) unassignedBefore(bit func(VarID) uint64) []uint64 {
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
		if n.Action == Assign || n.Action == Read {
			set &^= bit(n.Var)
		}
		reach(n.Next, set)
		if n.Action == Branch {
			reach(n.Else, set)
		}
	}
	return before
}
