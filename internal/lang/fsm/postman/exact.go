package postman

import (
	"math"
	"slices"
)

// maxExact is the most required arcs whose best order is searched for. That
// takes 2^n * n^2 steps, here some tens of milliseconds.
const maxExact = 16

// unreached is further than any node, and safe to add to itself.
const unreached = math.MaxInt64 / 4

// tree holds a shortest way from its root to every node that the root reaches.
type tree struct {
	depth []int64
	via   []int32 // by node: the last arc of the way to it
	order []int32 // the nodes, nearest first
}

func (g *graph) treeFrom(root int32) tree {
	t := tree{depth: slices.Repeat([]int64{unreached}, len(g.out)), via: make([]int32, len(g.out)), order: []int32{root}}
	t.depth[root] = 0
	for i := 0; i < len(t.order); i++ {
		for _, arc := range g.out[t.order[i]] {
			if to := g.arcs[arc].To; t.depth[to] == unreached {
				t.depth[to], t.via[to], t.order = t.depth[t.order[i]]+1, arc, append(t.order, to)
			}
		}
	}
	return t
}

// hop is a shortest way to a required arc and over it, in a new walk if that is shorter.
type hop struct {
	arcs []int32
	anew bool
}

// cost puts length before the number of walks, of which there are at most maxExact.
func (h hop) cost() int64 {
	cost := int64(len(h.arcs)) * (maxExact + 1)
	if h.anew {
		cost++
	}
	return cost
}

func (g *graph) hopOver(t tree, arc int32, anew bool) hop {
	arcs := []int32{arc}
	for at := g.arcs[arc].From; t.depth[at] > 0; at = g.arcs[t.via[at]].From {
		arcs = append(arcs, t.via[at])
	}
	slices.Reverse(arcs)
	return hop{arcs, anew}
}

// hops returns the hop to each required arc from the start, and from the end of each.
func (g *graph) hops(required []int32) (first []hop, next [][]hop) {
	start := g.treeFrom(0)
	for _, arc := range required {
		first = append(first, g.hopOver(start, arc, true))
	}
	for _, last := range required {
		onward, hops := g.treeFrom(g.arcs[last].To), slices.Clone(first)
		for i, arc := range required {
			if from := g.arcs[arc].From; onward.depth[from] <= start.depth[from] {
				hops[i] = g.hopOver(onward, arc, false)
			}
		}
		next = append(next, hops)
	}
	return first, next
}

// bestOrder returns a shortest tour of a few required arcs, by dynamic
// programming over the sets of them that are done.
func (g *graph) bestOrder(required []int32) (walks [][]int32) {
	first, next := g.hops(required)
	n := len(required)
	// rest[done*n+last] is the least that the arcs not in done cost after the arc last.
	rest := make([]int64, n<<n)
	choose := func(done int, hops []hop) (best int, least int64) {
		least = unreached
		for i, h := range hops {
			if cost := h.cost() + rest[(done|1<<i)*n+i]; done&(1<<i) == 0 && cost < least {
				best, least = i, cost
			}
		}
		return best, least
	}
	all := 1<<n - 1
	for done := all - 1; done > 0; done-- {
		for last := range n {
			if done&(1<<last) != 0 {
				_, rest[done*n+last] = choose(done, next[last])
			}
		}
	}
	for done, hops := 0, first; done != all; {
		i, _ := choose(done, hops)
		if hops[i].anew {
			walks = append(walks, nil)
		}
		walks[len(walks)-1] = append(walks[len(walks)-1], hops[i].arcs...)
		done, hops = done|1<<i, next[i]
	}
	return walks
}
