package compose

import (
	"iter"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Builder builds the reachable part of a product, breadth first. A Place is a
// point of control of the product, such as a node of each of its programs.
type Builder[Place comparable] struct {
	*ir.Program
	nodes   map[Place]lts.Node
	pending []Place
}

// NewBuilder returns a builder that adds its nodes to p.
func NewBuilder[Place comparable](p *ir.Program) *Builder[Place] {
	return &Builder[Place]{Program: p, nodes: map[Place]lts.Node{}}
}

// Node returns the node of a place. A new one is a skip until the caller of Pending fills it in.
func (b *Builder[Place]) Node(place Place) lts.Node {
	at, known := b.nodes[place]
	if !known {
		at = b.AddNode(ir.Node{})
		b.nodes[place], b.pending = at, append(b.pending, place)
	}
	return at
}

// Pending yields each place that was asked for, once, with its node. The loop may ask for more.
func (b *Builder[Place]) Pending() iter.Seq2[lts.Node, Place] {
	return func(yield func(lts.Node, Place) bool) {
		for len(b.pending) > 0 {
			place := b.pending[0]
			if b.pending = b.pending[1:]; !yield(b.nodes[place], place) {
				return
			}
		}
	}
}

// Prune drops the nodes of an unlinked program that are unreachable or idle, and
// numbers the rest breadth first from 1. A loop of idle nodes becomes the exit.
func Prune(p *ir.Program, idle func(*ir.Node) bool) {
	old := p.Nodes
	p.Nodes = make([]ir.Node, 1)
	numbers, seen := make([]lts.Node, len(old)), make([]bool, len(old))
	seen[lts.Exit] = true
	number := func(start lts.Node) lts.Node {
		var passed []lts.Node
		at := start
		for ; !seen[at] && idle(&old[at]); at = old[at].Next {
			seen[at], passed = true, append(passed, at)
		}
		if !seen[at] {
			seen[at], numbers[at] = true, p.AddNode(old[at])
		}
		for _, skipped := range passed {
			numbers[skipped] = numbers[at]
		}
		return numbers[at]
	}
	p.Entry = number(p.Entry)
	for at := 1; at < len(p.Nodes); at++ {
		next, otherwise := number(p.Nodes[at].Next), number(p.Nodes[at].Else)
		p.Nodes[at].Next, p.Nodes[at].Else = next, otherwise
	}
}
