// Package bfs is breadth-first search in a graph that is made as it is asked for.
package bfs

import (
	"iter"
	"slices"
)

// Tree is the search's queue, and remembers the way to each node. The caller
// tells which nodes it has met before.
type Tree[Node, Edge any] struct {
	entries []entry[Node, Edge]
	current int
}

type entry[Node, Edge any] struct {
	node          Node
	via           Edge
	parent, depth int32
}

// From starts a search afresh, and yields each node that is added with its depth, root first.
func (t *Tree[Node, Edge]) From(root Node) iter.Seq2[Node, int] {
	t.entries = append(t.entries[:0], entry[Node, Edge]{node: root})
	return func(yield func(Node, int) bool) {
		for t.current = 0; t.current < len(t.entries); t.current++ {
			if e := t.entries[t.current]; !yield(e.node, int(e.depth)) {
				return
			}
		}
	}
}

// Add queues a node to which an edge leads from the one last yielded.
func (t *Tree[Node, Edge]) Add(via Edge, to Node) {
	t.entries = append(t.entries, entry[Node, Edge]{to, via, int32(t.current), t.entries[t.current].depth + 1})
}

// Path returns the edges from the root to the node last yielded, and then one more.
func (t *Tree[Node, Edge]) Path(last Edge) []Edge {
	path := []Edge{last}
	for e := t.entries[t.current]; e.depth > 0; e = t.entries[e.parent] {
		path = append(path, e.via)
	}
	slices.Reverse(path)
	return path
}
