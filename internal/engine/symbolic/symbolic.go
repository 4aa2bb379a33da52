// Package symbolic finds witnesses by symbolic execution: it solves the linear
// conditions along paths.
//
// It follows the states of package concolic, taking by turns the one that has
// branched least, whose witnesses are short, and the one at the least visited
// place nearest an open word. It drops a state that it has met before or that can
// come to no open word, and it accelerates counting loops.
//
// If no state is left and none was lost, every word that a run can show has been
// met, and the open ones are refuted. Accelerated states take no part in that.
package symbolic

import (
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const (
	// The engine gives up after two efforts without gain, but not before this one.
	// A program without loops is given longer, since there it may yet finish.
	leastEffort, leastEffortWithoutLoops = 4, 6
	// maxMemory is as much as the engine can put to use in the time that it takes.
	maxMemory = 256 << 20
)

type explorer struct {
	program *ir.Program
	*concolic.Executor
	cfg *analysis.CFG

	ledger   *coverage.Ledger
	frontier frontier
	seen     map[string]struct{}
	key      []byte
	turns    map[string]int // how often each kind of turn was tried
	effort   int
	gainedAt int // the last effort that found a word

	words     *kwords.Set // the windows of all states
	notes     []note      // by ID in words
	wanted    []bool      // the labels that end open words; nil until known
	distances []int32     // to the nodes that emit those
}

// New returns the engine for p.
func New(p *ir.Program) engine.Engine { return &explorer{program: p} }

func (e *explorer) Work(ctx context.Context, ledger *coverage.Ledger, effort int) bool {
	first := e.Executor == nil
	if first {
		e.Executor, e.cfg = concolic.New(e.program), analysis.NewCFG(e.program)
		e.ledger, e.words = ledger, kwords.NewSet(ledger.Options().K)
		e.seen, e.turns = map[string]struct{}{}, map[string]int{}
		e.frontier = newFrontier(min(ledger.Options().Memory/4, maxMemory))
	}
	e.effort = effort
	e.aim()
	if first && e.program.Entry != lts.Exit {
		e.push(&path{State: e.Start()})
	}
	deadline := e.Executor.Work + concolic.WorkPerMillisecond<<(2*min(effort, 16))
	for e.Executor.Work < deadline && ctx.Err() == nil {
		if e.frontier.plain == 0 && e.Exact() {
			e.refuteOpenWords()
			return e.release()
		}
		t := e.frontier.pop()
		if t == nil {
			return e.release()
		}
		e.follow(ctx, t, deadline)
	}
	least := leastEffort
	if !slices.Contains(e.cfg.LoopHead, true) && e.Exact() {
		least = leastEffortWithoutLoops
	}
	return effort < max(least, e.gainedAt+2) || e.release()
}

// release frees the memory of a search that is over, and says that there is no more.
func (e *explorer) release() bool {
	*e = explorer{program: e.program}
	return false
}
