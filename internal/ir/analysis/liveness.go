package analysis

import (
	"math/big"
	"math/bits"
	"sync/atomic"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Liveness is strong liveness, by backward dataflow: before each node, the
// variables whose value may yet flow into a branch, an assertion, or a step with a
// Fault label. An engine may forget the others. The slice that is left has every
// word of the program, and more only past undefined behaviour or the limit on
// the size of integers.
type Liveness struct {
	before []*big.Int                   // a bit for each variable; nil if everything counts
	lists  []atomic.Pointer[[]ir.VarID] // by node, as they are asked for
	count  ir.VarID
}

// maxLivenessBits bounds nodes times variables, and so the analysis's memory.
const maxLivenessBits = 1 << 31

// Live analyses p.
func Live(p *ir.Program) Liveness {
	r := Liveness{lists: make([]atomic.Pointer[[]ir.VarID], len(p.Nodes)), count: ir.VarID(len(p.Vars))}
	if int64(len(p.Nodes))*int64(len(p.Vars)) > maxLivenessBits {
		return r
	}
	before := make([]*big.Int, len(p.Nodes))
	into := NewCFG(p).Into
	queued := make([]bool, len(p.Nodes))
	var todo []lts.Node
	for i := range p.Nodes {
		at := lts.Node(i)
		before[at] = new(big.Int)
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
			set := liveBefore(&p.Nodes[at], before)
			if set.Cmp(before[at]) == 0 {
				continue
			}
			if after := before[p.Nodes[at].Next]; set.Cmp(after) == 0 {
				set = after // most steps change nothing, and a shared set stays in the cache
			}
			before[at] = set
			for _, e := range into[at] {
				if !queued[e.From] {
					again, queued[e.From] = append(again, e.From), true
				}
			}
		}
		todo = again
	}
	r.before = before
	return r
}

func liveBefore(n *ir.Node, before []*big.Int) *big.Int {
	set := new(big.Int).Set(before[n.Next])
	used := n.Fault != lts.Silent
	switch n.Action {
	case ir.Branch:
		set.Or(set, before[n.Else])
		used = true
	case ir.Assert:
		used = true
	case ir.Assign, ir.Read:
		used = used || set.Bit(int(n.Var)) == 1
		set.SetBit(set, int(n.Var), 0)
	case ir.Store:
		for i := range int(n.Len) {
			used = used || set.Bit(int(n.Var)+i) == 1
		}
	case ir.Skip, ir.Print:
	}
	if used {
		for _, e := range []*ir.Expr{n.Index, n.Expr} {
			for v := range e.Vars() {
				set.SetBit(set, int(v), 1)
			}
		}
	}
	return set
}

// InSlice reports whether a node decides a label, or writes what is live after it.
func (r Liveness) InSlice(n *ir.Node) bool {
	for v := n.Var; n.Action.Writes() && v < n.Var+ir.VarID(max(n.Len, 1)); v++ {
		if r.Has(n.Next, v) {
			return true
		}
	}
	return n.Fault != lts.Silent || n.Action == ir.Branch || n.Action == ir.Assert
}

// Dead reports whether a node only writes what is not live after it, and has no Fault label.
func (r Liveness) Dead(n *ir.Node) bool { return n.Action.Writes() && !r.InSlice(n) }

// Vars lists the variables that are live before a node. It may be called from many goroutines.
func (r Liveness) Vars(at lts.Node) (vars []ir.VarID) {
	if known := r.lists[at].Load(); known != nil {
		return *known
	}
	for v := range r.count {
		if r.Has(at, v) {
			vars = append(vars, v)
		}
	}
	r.lists[at].Store(new(vars))
	return vars
}

// Has reports whether v is live before the node at.
func (r Liveness) Has(at lts.Node, v ir.VarID) bool {
	if r.before == nil {
		return true
	}
	words, i := r.before[at].Bits(), uint(v)/bits.UintSize // Bit is not inlined, and engines ask this most of all
	return i < uint(len(words)) && words[i]>>(uint(v)%bits.UintSize)&1 == 1
}
