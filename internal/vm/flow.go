package vm

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// maxBlock bounds the steps between two probes, and so how many steps before
// a bound have to be taken one at a time.
const maxBlock = 32

// breaks marks the nodes before which a block, a run of steps with no decision, ends
// though no decision ends
// it: the exit, reads, and enough others to keep every block short.
func breaks(p *ir.Program) []bool {
	const onChain = -1
	marked := make([]bool, len(p.Nodes))
	length := make([]int8, len(p.Nodes)) // of the block from each node; 0 until known
	for at := range p.Nodes {
		marked[at] = at == int(lts.Exit) || p.Nodes[at].Action == ir.Read
		if at == int(lts.Exit) || p.Nodes[at].Action == ir.Branch {
			length[at] = 1
		}
	}
	var chain []lts.Node
	for start := range p.Nodes {
		chain = chain[:0]
		for at := lts.Node(start); length[at] == 0; at = p.Nodes[at].Next {
			chain, length[at] = append(chain, at), onChain
		}
		for i := len(chain) - 1; i >= 0; i-- {
			next := p.Nodes[chain[i]].Next
			if length[next] == onChain || length[next] == maxBlock {
				marked[next] = true
			}
			if marked[next] {
				length[chain[i]] = 1
			} else {
				length[chain[i]] = length[next] + 1
			}
		}
	}
	return marked
}
