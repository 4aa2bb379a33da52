package postman

import (
	"context"
	"math"
	"slices"

	"github.com/sempath/sempath/internal/pqueue"
)

// network moves excess along arcs of unbounded capacity at the least cost, by
// the primal-dual method: Dijkstra's search sets potentials under which the cheapest
// paths cost nothing, and Dinic's blocking flows then fill all of those at once.
// Paths have few distinct costs here, so there are few rounds.
type network struct {
	links     []link // arc i is links[2i], and its way back links[2i+1]
	out       [][]int32
	excess    []int64
	potential []int64
}

type link struct {
	to             int32
	cost, residual int64
}

const unbounded = math.MaxInt64 / 2

func newNetwork(nodes int) *network {
	return &network{out: make([][]int32, nodes), excess: make([]int64, nodes), potential: make([]int64, nodes)}
}

func (n *network) add(from, to int32, cost int64) (arc int) {
	i := int32(len(n.links))
	n.links = append(n.links, link{to, cost, unbounded}, link{from, -cost, 0})
	n.out[from] = append(n.out[from], i)
	n.out[to] = append(n.out[to], i+1)
	return int(i / 2)
}

func (n *network) flow(arc int) int64 { return n.links[2*arc+1].residual }

// balance moves all excess to where it is lacking, unless ctx ends first.
func (n *network) balance(ctx context.Context) bool {
	for slices.Max(n.excess) > 0 {
		if ctx.Err() != nil {
			return false
		}
		n.updatePotentials()
		admissible := n.admissibleLinks()
		for ctx.Err() == nil && n.fill(admissible) {
		}
	}
	return true
}

func (n *network) reducedCost(from int32, l link) int64 {
	return l.cost + n.potential[from] - n.potential[l.to]
}

// updatePotentials raises each potential by the node's distance from the nearest excess.
func (n *network) updatePotentials() {
	distance := make([]int64, len(n.out))
	var todo pqueue.Queue[int32]
	for node, excess := range n.excess {
		if distance[node] = unbounded; excess > 0 {
			distance[node] = 0
			todo.Push(int32(node), 0, 0)
		}
	}
	var farthest int64
	for todo.Len() > 0 {
		node, far := todo.Pop()
		if far > distance[node] {
			continue
		}
		farthest = far
		for _, i := range n.out[node] {
			l := n.links[i]
			if d := far + n.reducedCost(node, l); l.residual > 0 && d < distance[l.to] {
				distance[l.to] = d
				todo.Push(l.to, d, 0)
			}
		}
	}
	for node, d := range distance {
		n.potential[node] += min(d, farthest)
	}
}

// admissibleLinks lists for each node the links that cost nothing at the current potentials.
func (n *network) admissibleLinks() [][]int32 {
	admissible := make([][]int32, len(n.out))
	var all []int32
	for node, out := range n.out {
		first := len(all)
		for _, i := range out {
			if n.reducedCost(int32(node), n.links[i]) == 0 {
				all = append(all, i)
			}
		}
		admissible[node] = all[first:]
	}
	return admissible
}

// fill sends one blocking flow along admissible links, and reports whether any moved.
func (n *network) fill(admissible [][]int32) (moved bool) {
	level := make([]int32, len(n.out))
	var order []int32
	for node, excess := range n.excess {
		if excess > 0 {
			level[node], order = 1, append(order, int32(node))
		}
	}
	sources := len(order)
	for i := 0; i < len(order); i++ {
		for _, index := range admissible[order[i]] {
			if l := n.links[index]; l.residual > 0 && level[l.to] == 0 {
				level[l.to], order = level[order[i]]+1, append(order, l.to)
			}
		}
	}
	tried := make([]int, len(n.out))
	var send func(node int32, offered int64) int64
	send = func(node int32, offered int64) int64 {
		sent := min(offered, max(-n.excess[node], 0))
		n.excess[node] += sent
		for sent < offered && tried[node] < len(admissible[node]) {
			index := admissible[node][tried[node]]
			if l := &n.links[index]; l.residual > 0 && level[l.to] == level[node]+1 {
				taken := send(l.to, min(offered-sent, l.residual))
				l.residual -= taken
				n.links[index^1].residual += taken
				sent += taken
			}
			if sent < offered {
				tried[node]++
			}
		}
		return sent
	}
	for _, source := range order[:sources] {
		sent := send(source, n.excess[source])
		n.excess[source] -= sent
		moved = moved || sent > 0
	}
	return moved
}
