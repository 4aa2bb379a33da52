package ir

import (
	"math/big"

	"github.com/sempath/sempath/lts"
)

// Relevance knows, before each node, the variables whose value can still steer
// a run: by flowing into a branch, an assertion, or a step that has a
// Fault label. An engine may forget the others. The program that is left has
// every word of the real one, and more only past undefined behaviour or the
// limit on the size of integers.
type Relevance struct {
	before []*big.Int // a bit for each variable; nil if everything counts
}

// maxRelevanceBits bounds nodes times variables, and so the analysis's memory.
const maxRelevanceBits = 1 << 31

// Relevance analyses p.
func (p *Program) Relevance() Relevance {
	if int64(len(p.Nodes))*int64(len(p.Vars)) > maxRelevanceBits {
		return Relevance{}
	}
	before := make([]*big.Int, len(p.Nodes))
	predecessors := make([][]lts.Node, len(p.Nodes))
	queued := make([]bool, len(p.Nodes))
	var todo []lts.Node
	for i := range p.Nodes {
		at := lts.Node(i)
		before[at] = new(big.Int)
		for e := range p.Edges(at) {
			predecessors[e.To] = append(predecessors[e.To], at)
		}
		if at != lts.Exit {
			todo, queued[at] = append(todo, at), true
		}
	}
	// Sweeping backwards suits programs that mostly run forwards.
	for len(todo) > 0 {
		var again []lts.Node
		for i := len(todo) - 1; i >= 0; i-- {
			at := todo[i]
			queued[at] = false
			set := relevantBefore(&p.Nodes[at], before)
			if set.Cmp(before[at]) == 0 {
				continue
			}
			before[at] = set
			for _, from := range predecessors[at] {
				if !queued[from] {
					again, queued[from] = append(again, from), true
				}
			}
		}
		todo = again
	}
	return Relevance{before}
}

func relevantBefore(n *Node, before []*big.Int) *big.Int {
	set := new(big.Int).Set(before[n.Next])
	used := n.Fault != lts.Silent
	switch n.Action {
	case Branch:
		set.Or(set, before[n.Else])
		used = true
	case Assert:
		used = true
	case Assign, Read:
		used = used || set.Bit(int(n.Var)) == 1
		set.SetBit(set, int(n.Var), 0)
	case Store:
		for i := range int(n.Len) {
			used = used || set.Bit(int(n.Var)+i) == 1
		}
	case Skip, Print:
	}
	if used {
		for _, e := range []*Expr{n.Index, n.Expr} {
			for v := range e.Vars() {
				set.SetBit(set, int(v), 1)
			}
		}
	}
	return set
}

// Has reports whether v is relevant before the node at.
func (r Relevance) Has(at lts.Node, v VarID) bool {
	return r.before == nil || r.before[at].Bit(int(v)) == 1
}
