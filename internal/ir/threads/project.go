package threads

import (
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Project returns the system with the labels outside the alphabet silent.
func (s *System) Project(a lts.Alphabet) *System {
	projected := *s
	projected.Program, projected.Sites = s.Program.Project(a), slices.Clone(s.Sites)
	if a == lts.Shared {
		projected.fuseLocalSteps()
	}
	return &projected
}

// accesses yields each variable that a step may touch, and whether it writes it.
func (s *System) accesses(at lts.Node) iter.Seq2[ir.VarID, bool] {
	n := &s.Nodes[at]
	return func(yield func(ir.VarID, bool) bool) {
		for _, e := range [...]*ir.Expr{s.Sites[at].Guard, n.Index, n.Expr} {
			for v := range e.Vars() {
				if !yield(v, false) {
					return
				}
			}
		}
		for i := ir.VarID(0); n.Action.Writes() && i < ir.VarID(max(n.Len, 1)) && yield(n.Var+i, true); i++ {
		}
	}
}

// shared marks the variables that one thread writes and another uses. The main one is not counted.
func (s *System) shared() []bool {
	users, written := make([]uint64, len(s.Vars)), make([]bool, len(s.Vars))
	for at, site := range s.Sites {
		for v, writes := range s.accesses(lts.Node(at)) {
			if site.Thread != 0 {
				users[v], written[v] = users[v]|1<<site.Thread, written[v] || writes
			}
		}
	}
	for v, set := range users {
		written[v] = written[v] && set&(set-1) != 0
	}
	return written
}

// fuseLocalSteps is Lipton's reduction. A step that touches nothing shared
// commutes with those of other threads, so it can be silent and follow its own
// thread's last step at once. That does not hold of one that may block or fail,
// or start an atomic region, and a loop of such steps must let the others move.
func (s *System) fuseLocalSteps() {
	shared, local := s.shared(), lts.NewGraph()
	for at := lts.Node(1); int(at) < len(s.Nodes); at++ {
		local.AddNode("")
		n, site, touches := &s.Nodes[at], &s.Sites[at], false
		for v := range s.accesses(at) {
			touches = touches || shared[v]
		}
		if !touches {
			n.Label, n.ElseLabel = lts.Silent, lts.Silent
			site.fused = s.isStep(at) && site.Guard == nil && site.Atomic == 0 && n.Fault == lts.Silent
		}
	}
	for at, site := range s.Sites {
		for e := range s.Edges(lts.Node(at)) {
			if site.fused {
				local.AddEdge(e)
			}
		}
	}
	endless := cycles.SilentlyEndless(local)
	for e := range local.Edges() {
		if e.To <= e.From && endless[e.To] { // every cycle has such an edge
			s.Sites[e.To].fused = false
		}
	}
}
