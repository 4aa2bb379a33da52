package symbolic

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

const (
	// A path is set aside after this many steps or forks, so that none starves the rest.
	sliceSteps, sliceForks = 1024, 8
	// maxRefixed bounds the values tried for an operand that is not linear.
	maxRefixed = 256
	// A path's first joins after a fork are where it may meet another. After
	// that it can only meet itself, which an occasional look finds in the end.
	eagerJoins, eagerTurns, lookEvery = 2, 16, 256
	// maxMarks is how many loops, nested or in a row, a path remembers.
	maxMarks = 3
	// maxAccelerations bounds the accelerations on one path, each of which adds an unknown.
	maxAccelerations = 3
	// keyBytes is what the table of states spends on an entry besides its key.
	keyBytes = 48
)

func (e *explorer) push(t *path) {
	e.Executor.Work += 16
	t.depth++
	if t.Refixed > maxRefixed || !e.frontier.push(t, e.distances[t.At]) {
		e.Drop(t.State)
	}
}

// follow runs a path up to its next read, or until it has had its share.
func (e *explorer) follow(ctx context.Context, t *path, deadline int64) {
	var newWords newWords
	defer func() { e.witness(ctx, t, newWords) }()
	for steps, forks := 0, 0; e.distances[t.At] != analysis.Unreachable; steps++ {
		reads := e.program.Nodes[t.At].Action == ir.Read
		if steps > 0 && (reads || steps >= sliceSteps || forks >= sliceForks || e.Executor.Work > deadline) {
			e.push(t)
			return
		}
		outcome := e.Step(t.State)
		if forks += len(outcome.Forks); reads || len(outcome.Forks) > 0 {
			t.joins = 0
		}
		for _, state := range outcome.Forks {
			fork := *t
			fork.State = state
			e.push(&fork)
		}
		e.emit(t, outcome.Label, &newWords)
		if outcome.End == lts.Terminated || outcome.End == lts.Faulted && outcome.Label != lts.Silent {
			for range e.words.K() - 1 {
				e.emit(t, lts.Epsilon, &newWords)
			}
		}
		if outcome.End != "" || !e.arrive(t) {
			return
		}
	}
}

// arrive reports whether a path that has come to a node is worth following.
func (e *explorer) arrive(t *path) bool {
	head := e.cfg.LoopHead[t.At]
	if !head && !e.cfg.Joins(t.At) {
		return true
	}
	if head || t.joins < eagerJoins {
		t.joins++
	} else {
		return true
	}
	if t.joins > eagerTurns && t.joins%lookEvery != 0 {
		return true
	}
	e.key = binary.AppendUvarint(append(e.key[:0], byte(t.Accelerations)), uint64(t.window))
	e.key = e.AppendKey(e.key, t.State)
	if _, met := e.seen[string(e.key)]; met {
		return false
	}
	if bytes := int64(len(e.key) + keyBytes); bytes < e.frontier.room {
		e.seen[string(e.key)] = struct{}{}
		e.frontier.room -= bytes
	}
	if head {
		e.mark(t)
	}
	return true
}

// mark remembers a path at the head of a loop, and accelerates the loop if it was there before.
func (e *explorer) mark(t *path) {
	marks := []*concolic.Mark{e.Mark(t.State)}
	for _, m := range t.marks {
		if m.At == t.At {
			e.accelerate(t, m)
		} else if len(marks) < maxMarks {
			marks = append(marks, m)
		}
	}
	t.marks = slices.Clip(marks)
}

// accelerate adds a path that has repeated the last turn any number of times. Each
// kind of turn is tried only a few times an effort, or these paths would swamp the rest.
func (e *explorer) accelerate(t *path, since *concolic.Mark) {
	if t.Accelerations == maxAccelerations {
		return
	}
	turn, ok := e.TurnSince(since, t.State)
	if !ok {
		return
	}
	kind := turn.Kind(t.At)
	tried := t.accelerated + "/" + kind
	if kind == t.accelerated || e.turns[tried] >= 2<<e.effort || e.frontier.room < 0 {
		return
	}
	if e.turns[tried]++; e.turns[tried] == 1 {
		e.frontier.room -= int64(len(tried) + keyBytes)
	}
	state, labels := e.Accelerate(t.State, turn, e.maxWitnessSteps())
	if state == nil {
		return
	}
	accelerated := &path{State: state, window: t.window, depth: t.depth, accelerated: kind}
	for _, label := range labels {
		accelerated.window = e.words.Slide(accelerated.window, label)
	}
	e.push(accelerated)
}
