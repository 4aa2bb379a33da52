package absint

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// way is one of the ways out of a node.
type way uint8

const (
	onward way = iota
	otherwise
	faulting
	numWays
)

type edge struct {
	from lts.Node
	way  way
}

func (l *layout) target(e edge) lts.Node {
	n := &l.Nodes[e.from]
	return [...]lts.Node{n.Next, n.Else, lts.Exit}[e.way]
}

func (l *layout) label(e edge) lts.Label {
	n := &l.Nodes[e.from]
	return [...]lts.Label{n.Label, n.ElseLabel, n.Fault}[e.way]
}

// edgesFrom lists the ways out of a node that the control flow has.
func (l *layout) edgesFrom(at lts.Node) []edge {
	if at == lts.Exit {
		return nil
	}
	edges := append(make([]edge, 0, numWays), edge{at, onward})
	if l.Nodes[at].Action == ir.Branch {
		edges = append(edges, edge{at, otherwise})
	}
	if l.Nodes[at].Fault != lts.Silent {
		edges = append(edges, edge{at, faulting})
	}
	return edges
}

func (l *layout) edgesInto(at lts.Node) (edges []edge) {
	for _, in := range l.Into[at] {
		for _, e := range l.edgesFrom(in.From) {
			if l.target(e) == at && !slices.Contains(edges, e) {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// emitters lists the edges of each label.
func (l *layout) emitters() map[lts.Label][]edge {
	emitters := map[lts.Label][]edge{}
	for at := range l.Nodes {
		for _, e := range l.edgesFrom(lts.Node(at)) {
			if label := l.label(e); label != lts.Silent {
				emitters[label] = append(emitters[label], e)
			}
		}
	}
	return emitters
}
