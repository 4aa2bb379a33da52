package postman

import "slices"

// Split returns a tour with no walk longer than limit. It keeps the order of the
// required arcs, and goes to each by the shortest way from the start when the
// walk is full or that is shorter. Arcs too far from the start are left out.
func (t Tour) Split(nodes int, arcs []Arc, limit int) Tour {
	if !slices.ContainsFunc(t.Walks, func(walk []int32) bool { return len(walk) > limit }) {
		return t
	}
	g, split := newGraph(nodes, arcs), Tour{AtLeast: t.AtLeast, WasSplit: true}
	start, done := g.treeFrom(0), make([]bool, len(arcs))
	for _, walk := range t.Walks {
		last := -1 // the place in walk at which the last new walk ends, if it does so in this one
		for i, arc := range walk {
			anew := int(start.depth[arcs[arc].From]) + 1
			if !arcs[arc].Required || done[arc] || anew > limit {
				continue
			}
			more := walk[last+1 : i+1]
			if last < 0 || len(more) > anew || len(split.Walks[len(split.Walks)-1])+len(more) > limit {
				split.Walks, more = append(split.Walks, nil), g.hopOver(start, arc, true).arcs
			}
			for _, taken := range more {
				done[taken] = true
			}
			current := &split.Walks[len(split.Walks)-1]
			*current, last, split.Length = append(*current, more...), i, split.Length+int64(len(more))
		}
	}
	return split
}
