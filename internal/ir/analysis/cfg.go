package analysis

import (
	"math"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// CFG holds the predecessors, loop heads and depth-first order of a program's
// control-flow graph. The program need not be linked.
type CFG struct {
	// Order is the reverse postorder of the nodes that the entry leads to, with
	// lts.Exit last. An edge goes forwards in it unless it closes a loop, and the
	// body of a loop comes before what follows it.
	Order []lts.Node
	// Rank is each node's index in Order, or -1 if the entry does not lead to it.
	Rank []int32
	// LoopHead marks the targets of back edges. Every loop passes one.
	LoopHead []bool
	// Into lists the edges into each node, by their sources in ascending order.
	Into [][]InEdge
}

// InEdge is an edge, seen from its target.
type InEdge struct {
	From  lts.Node
	Label lts.Label
}

// NewCFG analyses p.
func NewCFG(p *ir.Program) *CFG {
	count := len(p.Nodes)
	g := &CFG{Rank: slices.Repeat([]int32{-1}, count), LoopHead: make([]bool, count), Into: make([][]InEdge, count)}
	for at := range lts.Node(count) {
		for e := range p.Edges(at) {
			g.Into[e.To] = append(g.Into[e.To], InEdge{at, e.Label})
		}
	}
	type visit struct {
		at      lts.Node
		leaving bool
	}
	open, seen := make([]bool, count), make([]bool, count)
	seen[lts.Exit] = true
	g.Order = append(make([]lts.Node, 0, count), lts.Exit)
	for stack := []visit{{at: p.Entry}}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch n := &p.Nodes[v.at]; {
		case v.leaving:
			open[v.at] = false
			g.Order = append(g.Order, v.at)
		case open[v.at]:
			g.LoopHead[v.at] = true
		case !seen[v.at]:
			seen[v.at], open[v.at] = true, true
			stack = append(stack, visit{v.at, true}, visit{at: n.Next})
			if n.Action == ir.Branch {
				stack = append(stack, visit{at: n.Else})
			}
		}
	}
	slices.Reverse(g.Order)
	for i, at := range g.Order {
		g.Rank[at] = int32(i)
	}
	return g
}

// Joins reports whether several edges lead to a node.
func (g *CFG) Joins(at lts.Node) bool { return len(g.Into[at]) > 1 }

// Unreachable is the distance of a node that has no way to a goal.
const Unreachable = math.MaxInt32

// Distances returns, for each node, the fewest labels on a way to a goal. It is
// a backward breadth-first search in which silent edges cost nothing.
func (g *CFG) Distances(isGoal func(lts.Node) bool) []int32 {
	distances := make([]int32, len(g.Into))
	var level []lts.Node
	for at := range lts.Node(len(distances)) {
		distances[at] = Unreachable
		if isGoal(at) {
			level = append(level, at)
		}
	}
	for distance := int32(0); len(level) > 0; distance++ {
		var next []lts.Node
		for i := 0; i < len(level); i++ {
			if distances[level[i]] != Unreachable {
				continue
			}
			distances[level[i]] = distance
			for _, e := range g.Into[level[i]] {
				if e.Label == lts.Silent {
					level = append(level, e.From)
				} else {
					next = append(next, e.From)
				}
			}
		}
		level = next
	}
	return distances
}
