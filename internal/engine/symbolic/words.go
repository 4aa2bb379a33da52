package symbolic

import (
	"context"
	"fmt"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const (
	// maxTargets bounds the open words that are looked at in order to direct the search.
	maxTargets = 20_000
	// maxAttempts bounds the witnesses offered for one word. A witness can miss
	// its word through undefined behaviour, or after an acceleration.
	maxAttempts = 4
)

// note is what is known of a window.
type note struct {
	met      bool // by a path that has no acceleration, as its window or the end of it
	done     bool // no further witness is wanted
	attempts uint8
	depth    int64 // of the path that last offered one
}

// newWords lists the windows of a path that want a witness.
type newWords []kwords.ID

func (e *explorer) note(id kwords.ID) *note {
	if lacking := e.words.NumIDs() - len(e.notes); lacking > 0 {
		e.notes = append(e.notes, make([]note, lacking)...)
		e.frontier.room -= int64(lacking) * 2 * keyBytes
	}
	return &e.notes[id]
}

// emit moves a path's window on, and notes if its witness would be the first or shorter.
func (e *explorer) emit(t *path, label lts.Label, found *newWords) {
	if label == lts.Silent {
		return
	}
	e.Executor.Work++
	t.window = e.words.Slide(t.window, label)
	for id := t.window; t.Accelerations == 0 && !e.note(id).met; id = e.words.Suffix(id) {
		e.note(id).met = true
	}
	n := e.note(t.window)
	if n.done {
		return
	}
	e.Executor.Work += int64(2 * e.words.K())
	if n.attempts > 0 && t.depth >= n.depth && n.depth > 0 {
		return
	}
	if n.attempts == 0 && (!e.words.IsWord(t.window) || e.ledger.Feasible(e.words.Word(t.window))) {
		n.done = true
		return
	}
	n.attempts++
	n.depth, n.done = t.depth, n.attempts == maxAttempts
	*found = append(*found, t.window)
}

// witness offers a path's test to the ledger.
func (e *explorer) witness(ctx context.Context, t *path, found newWords) {
	if len(found) == 0 {
		return
	}
	decoded, steps := e.Test(t.State)
	test := e.program.Encode(decoded)
	test.Steps = steps
	if e.ledger.Witness(ctx, test) > 0 {
		e.gainedAt = e.effort
	}
	// Such a replay is charged little, lest one deep witness end the search.
	e.Executor.Work += 200 + min(steps, 10_000)/2
	for _, id := range found {
		if !e.ledger.Feasible(e.words.Word(id)) {
			e.note(id).depth = 0 // any path may try again
		}
	}
}

// maxWitnessSteps lets a witness pass the bound on runs, since it can carry its own.
func (e *explorer) maxWitnessSteps() int64 {
	return 5 * min(e.ledger.Options().Steps, 100*lts.DefaultSteps)
}

// aim measures the way to the labels that end open words. Once a label is not
// wanted it never is again, because paths that lead only to it are dropped.
func (e *explorer) aim() {
	wanted, count := make([]bool, e.program.Graph.NumLabels()), 0
	for w := range e.ledger.Open() {
		wanted[w[len(w)-1]] = true
		if count++; count == maxTargets {
			break
		}
	}
	for label := range wanted {
		wanted[label] = (wanted[label] || count == maxTargets) && (e.wanted == nil || e.wanted[label])
	}
	e.wanted = wanted
	e.distances = e.cfg.Distances(func(at lts.Node) bool {
		for _, edge := range e.program.Graph.Out(at) {
			if edge.Label != lts.Silent && wanted[edge.Label] {
				return true
			}
		}
		return at == lts.Exit && wanted[lts.Epsilon]
	})
}

// refuteOpenWords is called when every state that leads to a wanted label was followed.
func (e *explorer) refuteOpenWords() {
	for w := range e.ledger.Open() {
		if id, known := e.words.Find(w); e.wanted[w[len(w)-1]] && (!known || !e.note(id).met) {
			e.ledger.Refute(w, e.reason(w))
		}
	}
}

// reason explains a word whose every shorter part may be feasible.
func (e *explorer) reason(w kwords.Word) string {
	const method = "with the conditions of every path solved, "
	g, last := e.program.Graph, w[len(w)-1]
	after := ""
	if len(w) > 1 {
		after = " after " + g.Format(w[:len(w)-1])
	}
	if last == lts.Epsilon {
		return method + "no run ends" + after
	}
	info := g.Info(last)
	never := "is never reached"
	switch info.Kind {
	case lts.True:
		never = "is never true"
	case lts.False:
		never = "is never false"
	case lts.Fault:
		never = "never faults"
	case lts.Statement, lts.Case, lts.None, lts.Entry:
	}
	return fmt.Sprintf(`%s"%s" at line %d %s%s`, method, info.Text, info.Pos.Line, never, after)
}
