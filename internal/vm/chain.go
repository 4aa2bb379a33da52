package vm

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// chain is many decisions in a row that only compare variables with constants,
// as in a switch or the rules of a state machine. The constants cut the values
// of each variable into classes, and the classes alone say which way a run
// takes. So a table can remember the way, and the next run need not take it.
type chain struct{ switches []switchVar }

// switchVar is a variable of a chain, with the least value of each of its classes.
type switchVar struct {
	v    register
	cuts []int64
}

// minChain is the least number of decisions that take longer than a lookup.
var minChain = 32

// classes numbers the combination of classes that the variables are in.
func (ch *chain) classes(registers []int64) (number uint64) {
	for _, d := range ch.switches {
		x, class := registers[d.v], 0
		for n := len(d.cuts); n > 1; n -= n / 2 {
			class += n / 2 & int((d.cuts[class+n/2]-1-x)>>63) // a branch here would often be mispredicted
		}
		number = number*uint64(len(d.cuts)) + uint64(class)
	}
	return number
}

// chainFinder cuts a program into trees of such decisions, with one way into each.
type chainFinder struct {
	program    *ir.Program
	unassigned analysis.Assignment
	ways       []int32 // into each node
}

// findChains returns the chains, the node that heads each, and for every node
// 1 + the chain that it is a part of, or else 0.
func findChains(p *ir.Program, unassigned analysis.Assignment) (chains []chain, heads []lts.Node, within []int32) {
	f := chainFinder{p, unassigned, make([]int32, len(p.Nodes))}
	f.ways[p.Entry]++
	for _, n := range p.Nodes[1:] {
		if f.ways[n.Next]++; n.Action == ir.Branch {
			f.ways[n.Else]++
		}
	}
	follows := make([]bool, len(p.Nodes))
	for at := range lts.Node(len(p.Nodes)) {
		if f.decides(at) {
			for _, next := range f.after(at) {
				follows[next] = true
			}
		}
	}
	within = make([]int32, len(p.Nodes))
	for head := range lts.Node(len(p.Nodes)) {
		if follows[head] || !f.decides(head) {
			continue
		}
		members := []lts.Node{head}
		for i := 0; i < len(members); i++ {
			if p.Nodes[members[i]].Action == ir.Branch {
				members = append(members, f.after(members[i])...)
			}
		}
		if ch, ok := f.chainOf(members); ok {
			chains, heads = append(chains, ch), append(heads, head)
			for _, at := range members {
				within[at] = int32(len(chains))
			}
		}
	}
	return chains, heads, within
}

// after returns the decisions that only this one leads to, and the skips on the way to them.
func (f *chainFinder) after(decision lts.Node) (members []lts.Node) {
	nodes := f.program.Nodes
	for _, at := range [...]lts.Node{nodes[decision].Next, nodes[decision].Else} {
		known := len(members)
		for ; at != lts.Exit && f.ways[at] == 1 && nodes[at].Action == ir.Skip; at = nodes[at].Next {
			members = append(members, at)
		}
		if members = append(members, at); f.ways[at] != 1 || !f.decides(at) {
			members = members[:known]
		}
	}
	return members
}

func (f *chainFinder) decides(at lts.Node) bool {
	n := &f.program.Nodes[at]
	return n.Action == ir.Branch && comparisons(n.Expr, func(v ir.VarID, _ int64) bool { return !f.unassigned.MayLack(at, v) })
}

func (f *chainFinder) chainOf(members []lts.Node) (ch chain, worthwhile bool) {
	if len(members) < minChain {
		return chain{}, false
	}
	index, decisions := map[ir.VarID]int{}, 0
	for _, at := range members {
		if n := &f.program.Nodes[at]; n.Action == ir.Branch {
			decisions++
			comparisons(n.Expr, func(v ir.VarID, constant int64) bool {
				if _, ok := index[v]; !ok {
					index[v], ch.switches = len(ch.switches), append(ch.switches, switchVar{register(v), []int64{minSmall}})
				}
				d := &ch.switches[index[v]]
				d.cuts = append(d.cuts, constant, constant+1)
				return true
			})
		}
	}
	combinations := uint64(1)
	for i := range ch.switches {
		d := &ch.switches[i]
		slices.Sort(d.cuts)
		d.cuts = slices.Clone(slices.Compact(d.cuts))
		if combinations > math.MaxUint64/uint64(len(d.cuts)) {
			return chain{}, false
		}
		combinations *= uint64(len(d.cuts))
	}
	return ch, decisions >= max(minChain, len(ch.switches))
}

// comparisons reports whether a condition is made of comparisons of a variable
// with a small constant, each of which is accepted.
func comparisons(e *ir.Expr, accept func(ir.VarID, int64) bool) bool {
	switch {
	case e.Op == ir.Const:
		return true
	case e.Op == ir.Load:
		return accept(e.Var, 0)
	case e.Op == ir.Not:
		return comparisons(e.X, accept)
	case e.Op == ir.And, e.Op == ir.Or:
		return comparisons(e.X, accept) && comparisons(e.Y, accept)
	case !e.Op.Compares():
		return false
	}
	x, y := e.X, e.Y
	if y.Op == ir.Load {
		x, y = y, x
	}
	constant, ok := y.Literal()
	return ok && x.Op == ir.Load && toRegister(constant) != absent && accept(x.Var, toRegister(constant))
}

// shortcut is a way through a chain whose words are in the table's set already.
type shortcut struct {
	from    *row // which implies the chain
	classes uint64
	to      *row
	end     *instr
	steps   int64
}

// shortcuts is a cache: a new one takes the place of another with the same hash.
type shortcuts struct {
	slots []shortcut
	added int
}

// maxShortcuts keeps a cache within 10 MiB.
const maxShortcuts = 1 << 18

func (s *shortcuts) slot(from *row, classes uint64) *shortcut {
	hash := (classes*golden + uint64(from.window)<<32 + uint64(from.at)) * golden
	i, _ := bits.Mul64((hash^hash>>32)*golden, uint64(len(s.slots)))
	return &s.slots[i]
}

func (s *shortcuts) find(from *row, classes uint64) *shortcut {
	if len(s.slots) > 0 {
		if found := s.slot(from, classes); found.from == from && found.classes == classes {
			return found
		}
	}
	return nil
}

func (s *shortcuts) add(way shortcut) {
	if s.added++; s.added > len(s.slots)/2 && len(s.slots) < maxShortcuts {
		s.slots, s.added = make([]shortcut, max(16, 4*len(s.slots))), 0
	}
	*s.slot(way.from, way.classes) = way
}
