package paths

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/lts"
)

const (
	// A part is set aside after this many steps or forks, so that none starves the rest.
	sliceSteps, sliceForks = 4096, 64
	// maxEndlessTries bounds how often one kind of turn is tried as an endless one.
	maxEndlessTries = 8
	// entryBytes is what a table spends on an entry besides its key.
	entryBytes = 48
)

// part is a part of the input space: the tests that have emitted the same labels so far: either a
// state, or a single test whose run was set aside as long.
type part struct {
	*concolic.State
	long longRun

	labels   int64
	history  int32      // names the labels so far, or is untracked
	reads    []lts.Node // shared, so never changed in place
	lastRead int64      // the labels up to the last of them
	revised  int        // the first read whose value changed since its cycles were offered
	mark     *concolic.Mark
	untried  bool  // the state's test has changed since it was last run
	slices   int64 // how often it was set aside for taking many steps
	bytes    int64
}

// history is a sequence of labels: a shorter one, by its number, and one more.
type history struct {
	before int32
	label  lts.Label
}

const (
	untracked = -1
	unrevised = math.MaxInt
)

func (l *Lister) push(t *part) {
	l.x.Work += 16
	if t.bytes = int64(24*t.long.test.NumEvents() + 256); t.State != nil {
		t.bytes += 2*t.Bytes() + int64(4*len(t.reads))
	}
	if t.bytes > l.room {
		l.lost = true
		return
	}
	l.room -= t.bytes
	l.queue.Push(t, l.flow.rank(t), -t.labels)
	if t.State != nil {
		l.states++
	}
}

func (l *Lister) pop() *part {
	t, _ := l.queue.Pop()
	l.room += t.bytes
	if t.State != nil {
		l.states--
	}
	return t
}

// follow runs a part up to its next read or its end, or until it has had its share.
func (l *Lister) follow(ctx context.Context, t *part) {
	for steps, forks := 0, 0; forks < sliceForks && ctx.Err() == nil; steps++ {
		if steps == sliceSteps {
			t.slices++
			break
		}
		if t.At == lts.Exit { // of a program with no step
			l.end(ctx, t)
			return
		}
		at := t.At
		outcome := l.x.Step(t.State)
		forks += len(outcome.Forks)
		for _, state := range outcome.Forks {
			fork := *t
			fork.State, fork.untried = state, true
			fork.revised = min(t.revised, l.x.SameReads(state, t.State))
			l.push(&fork)
		}
		l.emit(ctx, t, outcome.Label)
		if l.flow.reads(at) {
			t.reads, t.lastRead, t.untried = append(slices.Clip(t.reads), at), t.labels, true
		}
		if outcome.End != "" {
			l.end(ctx, t)
			return
		}
		if !l.arrive(ctx, t) {
			return
		}
		if l.flow.reads(t.At) && len(t.reads) > 0 {
			l.offerCycles(ctx, t)
			break
		}
	}
	l.push(t)
}

// offerCycles is for a part that has come to a read. A value often steers the
// turn after its own, so the cycles of one turn ago are offered again if their
// values have changed since.
func (l *Lister) offerCycles(ctx context.Context, t *part) {
	test, steps := l.x.Test(t.State)
	l.closeCycles(ctx, test, steps, t.reads, t.At)
	for i, at := range slices.Backward(t.reads) {
		if at != t.At {
			continue
		}
		if i > 0 && t.revised < i {
			test.Stream = test.Stream[:i]
			l.closeCycles(ctx, test, steps, t.reads[:i], t.At)
			t.revised = unrevised
		}
		return
	}
}

// end lists the path of a part whose tests cannot part any more.
func (l *Lister) end(ctx context.Context, t *part) {
	test, steps := l.x.Test(t.State)
	l.deepen(ctx, longRun{l.program.Encode(test), boundAfter(steps), true})
}

func (l *Lister) emit(ctx context.Context, t *part, label lts.Label) {
	if label == lts.Silent {
		return
	}
	if t.labels++; t.labels == lts.MaxKept {
		test, steps := l.x.Test(t.State) // it may never end, nor be proved not to
		l.deepen(ctx, longRun{test: l.program.Encode(test), bound: boundAfter(steps)})
	}
	if t.history == untracked {
		return
	}
	l.x.Work += 2
	longer, known := l.histories[history{t.history, label}]
	switch {
	case known:
	case t.labels >= lts.MaxKept || l.room < entryBytes:
		longer = untracked
	default:
		longer = int32(len(l.histories) + 1)
		l.histories[history{t.history, label}] = longer
		l.room -= entryBytes
	}
	t.history = longer
}

// arrive reports whether a part that has come to a node is to be followed further.
func (l *Lister) arrive(ctx context.Context, t *part) bool {
	head := l.flow.LoopHead[t.At]
	if (head || l.flow.Joins(t.At) || l.flow.reads(t.At)) && l.metBefore(t) {
		// Round a silent loop it has met itself, and no other part stands in for it.
		l.lost = l.lost || l.flow.silentLoop
		return false
	}
	if !head {
		return true
	}
	if l.flow.toRead[t.At] == analysis.Unreachable && l.x.Concrete(t.State) {
		l.end(ctx, t)
		return false
	}
	if t.untried {
		t.untried = false
		test, steps := l.x.Test(t.State)
		l.guess(ctx, test, steps)
	}
	if t.history != untracked || t.mark == nil {
		l.tryForever(ctx, t)
		t.mark = l.x.Mark(t.State)
	}
	return true
}

// metBefore reports whether a part with the same labels has been in the same state.
func (l *Lister) metBefore(t *part) bool {
	if t.history == untracked {
		return false
	}
	l.key = l.x.AppendKey(binary.AppendUvarint(l.key[:0], uint64(t.history)), t.State)
	_, met := l.seen[string(l.key)]
	if bytes := int64(len(l.key) + entryBytes); !met && bytes < l.room {
		l.seen[string(l.key)] = struct{}{}
		l.room -= bytes
	}
	return met
}

// tryForever looks for a test that repeats the part's last turn without end.
// It may be far from the small values that the part would try first.
func (l *Lister) tryForever(ctx context.Context, t *part) {
	if t.mark == nil || t.mark.At != t.At || l.room < entryBytes {
		return
	}
	turn, ok := l.x.TurnSince(t.mark, t.State)
	if !ok {
		return
	}
	kind := turn.Kind(t.At)
	if l.turns[kind] == maxEndlessTries {
		return
	}
	l.turns[kind]++
	l.room -= entryBytes
	if test, found := l.x.Forever(t.State, turn); found {
		l.probe(ctx, l.program.Encode(test), boundAfter(t.labels))
	}
}
