package paths

import (
	"slices"

	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

// flow is what the control flow says of the paths through each node.
type flow struct {
	*analysis.CFG
	nodes []ir.Node
	// The fewest labels up to a loop, a read, and a loop or the exit.
	toLoop, toRead, toEnd []int32
	// silentLoop says that a run might go on for ever without a label.
	silentLoop bool
}

func flowOf(p *ir.Program) flow {
	f := flow{CFG: analysis.NewCFG(p), nodes: p.Nodes, silentLoop: slices.Contains(cycles.SilentlyEndless(p.Graph), true)}
	f.toLoop = f.Distances(func(at lts.Node) bool { return f.LoopHead[at] })
	f.toRead = f.Distances(f.reads)
	f.toEnd = f.Distances(func(at lts.Node) bool { return at == lts.Exit || f.LoopHead[at] })
	return f
}

func (f *flow) reads(at lts.Node) bool { return f.nodes[at].Action == ir.Read }

// rank estimates the length of a part's shortest path. A run that is set aside
// as long must not wait for ever behind a loop that gives nothing.
func (f *flow) rank(t *part) int64 {
	if t.State == nil {
		return min(t.labels, lts.MaxKept)
	}
	return t.labels + int64(f.toEnd[t.At]) + t.slices
}

// shortest is a length below which a part is not expected to give a new path.
// A cycle shows only after it has been run, so a lasso may be shorter than the
// labels behind its part. But it is offered as soon as its first read comes
// again, which is after its last read and within twice its length.
func (f *flow) shortest(t *part) int64 {
	if t.State != nil && (t.mark == nil || f.toLoop[t.At] == analysis.Unreachable) {
		return t.labels + int64(f.toEnd[t.At])
	}
	return max(t.lastRead, t.labels/2)
}
