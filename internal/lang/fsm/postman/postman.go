// Package postman finds the shortest walks that cover chosen arcs of a graph.
//
// Every walk begins at node 0 and may stop anywhere. The aim is the fewest arcs
// in all, and then the fewest walks. With an arc back from every node to the
// beginning, that is the directed Chinese postman problem: a flow of least cost
// says how often to repeat each arc, and an Euler tour puts the arcs in order.
//
// The flow is a lower bound, and is the answer whenever it is connected. If
// it is not, the problem is the rural postman's, which is NP-hard. A few arcs
// are then put in their best order. More are joined by short paths, and the
// result says that it may not be best.
package postman

import (
	"context"
	"slices"
)

// Arc is an arc of length 1 between nodes that are numbered from 0.
type Arc struct {
	From, To int32
	Required bool
}

// Tour is a set of walks from node 0 that covers the required arcs.
type Tour struct {
	Walks    [][]int32 // of indices of arcs
	Length   int64
	AtLeast  int64 // no tour is shorter
	Shortest bool  // none is shorter, nor as short with fewer walks
	WasSplit bool
}

// Solve returns a tour of a graph in which node 0 reaches every node. If ctx
// ends first the tour is complete all the same, though longer.
func Solve(ctx context.Context, nodes int, arcs []Arc) Tour {
	return solve(ctx, nodes, arcs, maxExact)
}

// solve searches for the best order of at most few arcs.
func solve(ctx context.Context, nodes int, arcs []Arc, few int) Tour {
	required := make([]bool, len(arcs))
	var listed []int32
	for i, a := range arcs {
		if required[i] = a.Required; a.Required {
			listed = append(listed, int32(i))
		}
	}
	if len(listed) == 0 {
		return Tour{Shortest: true}
	}
	g := newGraph(nodes, arcs)
	bound := g.cheapestPlan(ctx, required)
	walks, whole := g.walks(bound)
	exact := !whole && len(listed) <= few
	if exact {
		walks = g.bestOrder(listed)
	} else if !whole {
		walks, _ = g.walks(g.cheapestPlan(ctx, g.connect(required)))
	}
	tour := Tour{Walks: walks, AtLeast: int64(len(listed))}
	for _, walk := range walks {
		tour.Length += int64(len(walk))
	}
	if exact {
		tour.AtLeast, tour.Shortest = tour.Length, true
	} else if bound.cheapest {
		tour.AtLeast = sum(bound.times)
		tour.Shortest = tour.Length == tour.AtLeast && int64(len(walks)) <= sum(bound.stops)
	}
	return tour
}

func sum(counts []int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}

type graph struct {
	arcs []Arc
	out  [][]int32
}

func newGraph(nodes int, arcs []Arc) *graph {
	g := &graph{arcs: arcs, out: make([][]int32, nodes)}
	for i, a := range arcs {
		g.out[a.From] = append(g.out[a.From], int32(i))
	}
	return g
}

// plan is a balanced use of the graph: but for the walks that begin at node 0,
// each node is entered as often as it is left or stopped at.
type plan struct {
	times    []int64 // by arc
	stops    []int64 // by node
	cheapest bool
}

func (g *graph) cheapestPlan(ctx context.Context, required []bool) plan {
	nodes := len(g.out)
	between := int32(nodes) // where the postman is between two walks
	net := newNetwork(nodes + 1)
	arcCost := int64(len(g.arcs)) + 2 // more than all the stops together, at 1 each
	mayStop := make([]bool, nodes)
	for i, a := range g.arcs {
		net.add(a.From, a.To, arcCost)
		if required[i] {
			net.excess[a.From]--
			net.excess[a.To]++
			mayStop[a.To] = true
		}
	}
	stopArc := map[int]int{}
	for node, may := range mayStop {
		if may {
			stopArc[node] = net.add(int32(node), between, 1)
		}
	}
	net.add(between, 0, 0)
	net.excess[between]-- // there is at least one walk
	net.excess[0]++

	p := plan{times: make([]int64, len(g.arcs)), stops: make([]int64, nodes), cheapest: net.balance(ctx)}
	for i := range g.arcs {
		if p.times[i] = net.flow(i); required[i] {
			p.times[i]++
		}
	}
	for node, arc := range stopArc {
		p.stops[node] = net.flow(arc)
	}
	if !p.cheapest {
		g.balanceCrudely(p, net.excess[:nodes])
	}
	return p
}

// balanceCrudely stops a walk wherever one too many arrives, and begins a new
// one wherever one too few does.
func (g *graph) balanceCrudely(p plan, excess []int64) {
	start, wanted := g.treeFrom(0), make([]int64, len(g.out))
	for _, node := range slices.Backward(start.order) {
		p.stops[node] += max(excess[node], 0)
		if wanted[node] += max(-excess[node], 0); node != 0 {
			p.times[start.via[node]] += wanted[node]
			wanted[g.arcs[start.via[node]].From] += wanted[node]
		}
	}
}

// walks orders a plan by Hierholzer's method, and reports whether node 0
// reaches all of it.
func (g *graph) walks(p plan) (walks [][]int32, whole bool) {
	const stop = -1
	times, stops := slices.Clone(p.times), slices.Clone(p.stops)
	tried := make([]int, len(g.out))
	var trail, circuit []int32
	for at := int32(0); ; {
		out := g.out[at]
		for tried[at] < len(out) && times[out[tried[at]]] == 0 {
			tried[at]++
		}
		if tried[at] < len(out) {
			arc := out[tried[at]]
			times[arc]--
			trail, at = append(trail, arc), g.arcs[arc].To
			continue
		}
		if stops[at] > 0 {
			stops[at]--
			trail, at = append(trail, stop), 0
			continue
		}
		if len(trail) == 0 {
			break
		}
		circuit, trail = append(circuit, trail[len(trail)-1]), trail[:len(trail)-1]
		if at = 0; len(trail) > 0 && trail[len(trail)-1] != stop {
			at = g.arcs[trail[len(trail)-1]].To
		}
	}
	slices.Reverse(circuit)
	// What follows the last stop leads back to node 0, so it can come first.
	tail := len(circuit)
	for tail > 0 && circuit[tail-1] != stop {
		tail--
	}
	for rest := slices.Concat(circuit[tail:], circuit[:tail], []int32{stop}); len(rest) > 0; {
		end := slices.Index(rest, stop)
		if end > 0 {
			walks = append(walks, rest[:end:end])
		}
		rest = rest[end+1:]
	}
	return walks, sum(times) == 0
}

// connect returns the required arcs and enough others to join them all to
// node 0, each piece by a short path from those joined before it.
func (g *graph) connect(required []bool) []bool {
	required = slices.Clone(required)
	neighbours := make([][]int32, len(g.out))
	for i, a := range g.arcs {
		if required[i] {
			neighbours[a.From] = append(neighbours[a.From], a.To)
			neighbours[a.To] = append(neighbours[a.To], a.From)
		}
	}
	joined, seen := make([]bool, len(g.out)), make([]bool, len(g.out))
	via := make([]int32, len(g.out))
	var fresh, frontier []int32 // the search goes on from newly joined nodes first
	join := func(node int32) {
		joined[node], seen[node], fresh = true, true, append(fresh, node)
		for i := len(fresh) - 1; i < len(fresh); i++ {
			for _, n := range neighbours[fresh[i]] {
				if !joined[n] {
					joined[n], seen[n], fresh = true, true, append(fresh, n)
				}
			}
		}
	}
	join(0)
	for len(fresh)+len(frontier) > 0 {
		var at int32
		if len(fresh) > 0 {
			at, fresh = fresh[0], fresh[1:]
		} else {
			at, frontier = frontier[0], frontier[1:]
		}
		for _, arc := range g.out[at] {
			to := g.arcs[arc].To
			if !seen[to] || joined[at] && !joined[to] {
				via[to] = arc
			}
			if seen[to] {
				continue
			}
			if seen[to] = true; len(neighbours[to]) == 0 {
				frontier = append(frontier, to)
				continue
			}
			for node := to; !joined[node]; node = g.arcs[via[node]].From {
				required[via[node]] = true
				join(node)
			}
		}
	}
	return required
}
