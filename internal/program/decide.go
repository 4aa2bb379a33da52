package program

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
)

// maxEffort is beyond any timeout, and keeps 4^effort times a small factor within 64 bits.
const maxEffort = 16

// Decide implements [coverage.Subject].
func (s *Subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	takeTurns(ctx, ledger, s.engines(), maxEffort)
}

// takeTurns runs the engines round robin, with efforts up to the one given. It
// reports whether that bound stopped an engine that could do more.
func takeTurns(ctx context.Context, ledger *coverage.Ledger, turns []turn, lastEffort int) (working bool) {
	defer func() {
		for _, t := range turns {
			if closer, ok := t.engine.(io.Closer); ok {
				_ = closer.Close() // its answers are in already
			}
		}
	}()
	working = true
	for effort := 0; working && effort <= lastEffort; effort++ {
		working = false
		for _, t := range inOrder(turns, effort) {
			if t.finished {
				continue
			}
			if ctx.Err() != nil || ledger.Settled() {
				return false
			}
			ledger.Options().Progress(fmt.Sprintf("%s (round %d)", t.doing, effort+1))
			if t.engine == nil {
				t.engine = t.start()
			}
			before := ledger.Findings()
			t.finished = !t.engine.Work(ctx, ledger, t.share(effort, turns))
			t.gaining = !t.finished && ledger.Findings() > before
			working = working || !t.finished
		}
	}
	return working
}

// turn is an engine's place in the round. The engine is made when first needed.
type turn struct {
	doing    string
	start    func() engine.Engine
	engine   engine.Engine
	finished bool
	gaining  bool // its last turn settled a word, and it has more to do
}

// firstUnevenEffort leaves the rounds even while they are too short to matter.
const firstUnevenEffort = 4

// inOrder puts the engines that gain first, since the clock stops most runs early in a round.
func inOrder(turns []turn, effort int) []*turn {
	var first, rest []*turn
	for i := range turns {
		if t := &turns[i]; t.gaining && effort >= firstUnevenEffort {
			first = append(first, t)
		} else {
			rest = append(rest, t)
		}
	}
	return append(first, rest...)
}

// share returns an engine's effort in a round. While others gain and it does
// not, it does a quarter of the work: never less, since a search of all states
// settles nothing until its very end.
func (t *turn) share(effort int, all []turn) int {
	if effort >= firstUnevenEffort && !t.gaining && slices.ContainsFunc(all, func(other turn) bool { return other.gaining }) {
		return effort - 1
	}
	return effort
}
