package concolic

import (
	"math"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Shape is what a search needs to know of a program's control flow.
type Shape struct {
	// Heads marks nodes of which every loop passes one.
	Heads   []bool
	Looping bool
	into    [][]arc
}

type arc struct {
	from   lts.Node
	silent bool
}

// Unreachable is the distance of a node that has no way to a goal.
const Unreachable = math.MaxInt32

// ShapeOf analyses the part of p that its entry leads to.
func ShapeOf(p *ir.Program) Shape {
	shape := Shape{Heads: make([]bool, len(p.Nodes)), into: make([][]arc, len(p.Nodes))}
	type frame struct {
		at    lts.Node
		edges []lts.Edge
	}
	visited, open := make([]bool, len(p.Nodes)), make([]bool, len(p.Nodes))
	visited[p.Entry], open[p.Entry] = true, true
	for stack := []frame{{p.Entry, p.Graph.Out(p.Entry)}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.edges) == 0 {
			open[top.at], stack = false, stack[:len(stack)-1]
			continue
		}
		e := top.edges[0]
		top.edges = top.edges[1:]
		shape.into[e.To] = append(shape.into[e.To], arc{e.From, e.Label == lts.Silent})
		if open[e.To] {
			shape.Heads[e.To], shape.Looping = true, true
		} else if !visited[e.To] {
			visited[e.To], open[e.To] = true, true
			stack = append(stack, frame{e.To, p.Graph.Out(e.To)})
		}
	}
	return shape
}

// Joins reports whether several edges lead to a node.
func (s Shape) Joins(at lts.Node) bool { return len(s.into[at]) > 1 }

// Distances returns, for each node, the fewest labels on a way to a goal.
func (s Shape) Distances(isGoal func(lts.Node) bool) []int32 {
	distances := make([]int32, len(s.into))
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
			for _, a := range s.into[level[i]] {
				if a.silent {
					level = append(level, a.from)
				} else {
					next = append(next, a.from)
				}
			}
		}
		level = next
	}
	return distances
}
