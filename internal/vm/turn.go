package vm

import (
	"github.com/sempath/sempath/internal/cycles"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// move is a step to come. It holds the position on the tape, so that moves
// repeat only after whole turns of the test's cycle.
type move struct {
	at       lts.Node
	position int
}

// proveTurn asks the prover about the moves ahead of c, if they repeat at least twice.
func (r *runner) proveTurn(c *core, moves []move) (lasso, bool) {
	if len(moves) == 0 {
		return lasso{}, false
	}
	period := len(moves) - cycles.Borders(moves, func(a, b move) bool { return a == b })[len(moves)-1]
	if 2*period > len(moves) {
		return lasso{}, false
	}
	turn := make([]ir.Move, period)
	for i, m := range moves[:period] {
		turn[i].At = m.at
		if r.program.Nodes[m.at].Action == ir.Read {
			turn[i].Event = r.tape.events[m.position]
		}
	}
	reason, ok := r.prove(r.ctx, c.state(), turn)
	return lasso{c.steps, int64(period), reason}, ok
}
