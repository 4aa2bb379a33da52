package absint

import (
	"context"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
)

// Prover refutes words of one program with a fixed, moderate effort. It serves
// one goroutine at a time, and is quickest if words with the same start come together.
type Prover struct {
	refuter *refuter
}

// NewProver analyses p for words of up to k labels. It reads p's nodes and
// never its graph, so p need not be linked. If ctx ends or p is too large, the
// prover still refutes the words that contradict themselves.
func NewProver(ctx context.Context, p *ir.Program, k int) *Prover {
	h := newHints(newLayout(p))
	allowance := int64(32*unitsPerMillisecond + 32000*len(p.Nodes))
	var sp *space
	for _, effort := range []plan{{pack: 12, width: 2 + min(k, 4), cells: 12, flags: true}, plans[0]} {
		sp = newSpace(h, effort, nil)
		if found := newSolver(sp).solve(ctx, allowance); found != nil {
			return &Prover{newRefuter(found)}
		}
	}
	return &Prover{newRefuter(trivialInvariants(sp))}
}

// Refute reports whether it can prove that no run has the word w, and why.
func (p *Prover) Refute(w kwords.Word) (reason string, ok bool) {
	if !p.refuter.refutes(w) {
		return "", false
	}
	return p.refuter.explain(w), true
}
