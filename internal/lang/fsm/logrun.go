package fsm

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxRecentlyEnded is how many ended runs are remembered, so that an event which comes
// too late is blamed on its own run. It is a failure either way.
const maxRecentlyEnded = 10_000

// logRun is a run of a log that is under way, or lately was.
type logRun struct {
	id         string
	start      lts.Pos    // of its first event
	position              // where it is
	candidates candidates // if not nil, it has no one state and no row
	steps      int64
	lastNew    int64
	seen       *windowSet // its own if it is listed, and otherwise the one that the rest share
	listed     *listedRun
	stage      stage
}

type stage uint8

const (
	running stage = iota
	ended         // at a dead end
	failed
	closed // and given to the recorder
)

func (r *reading) begin(record *eventlog.Record, starts []lts.Node) *logRun {
	run := &logRun{id: string(record.Run), start: record.Pos(), position: position{state: starts[0]}}
	if len(starts) > 1 {
		run.candidates = newCandidates(starts, kwords.Empty)
	}
	run.listed, run.seen = r.recorder.enter(starts)
	r.open[run.id] = run
	return run
}

func (run *logRun) states() []lts.Node {
	if run.candidates != nil {
		return run.candidates.states()
	}
	return []lts.Node{run.state}
}

// advance moves a run on by one event, unless no transition matches it.
func (r *reading) advance(run *logRun, e event, line int) bool {
	next := r.stepCache.cells[int(run.row)+int(e)]
	sure := next.row != noRow
	if !sure && run.candidates == nil {
		next, sure = r.stepFrom(run.position, e)
	}
	if sure {
		run.steps++
		run.position = next
		if !run.seen.has(run.window) {
			r.note(run, run.window, line)
		}
	} else if !r.advanceCandidates(run, e, line) {
		return false
	}
	if run.listed != nil {
		r.recorder.keep(run.listed, e)
	}
	if run.candidates == nil && r.isDeadEnd(run.state) || run.candidates != nil && run.candidates.allAre(r.isDeadEnd) {
		r.end(run, line)
	}
	return true
}

func (r *reading) advanceCandidates(run *logRun, e event, line int) bool {
	d := run.candidates
	if d == nil {
		d = newCandidates([]lts.Node{run.state}, run.window)
	}
	d, resolved := r.step(d, e)
	if len(d) == 0 {
		return false
	}
	run.steps++
	run.window = r.agreed(d)
	for _, window := range append(resolved, run.window) {
		if window != kwords.Empty && !run.seen.has(window) {
			r.note(run, window, line)
		}
	}
	if run.candidates, run.row = d, noRow; len(d) == 1 {
		run.state, run.candidates = d[0].state, nil
	}
	return true
}

// note records a window that is new to a run.
func (r *reading) note(run *logRun, window kwords.ID, line int) {
	run.seen.add(window)
	run.lastNew = run.steps
	r.recorder.time(run.listed, window, run.steps)
	r.score(window, line)
}

func (r *reading) score(window kwords.ID, line int) {
	if r.seen.has(window) {
		return
	}
	if r.seen.add(window); r.windows.Len(window) == r.windows.K() {
		r.covered++
		r.novelty.Event, r.novelty.At = r.novelty.Events, lts.Pos{File: r.file, Line: line}
	}
}

// pad calls each with the windows that follow a run's end.
func (r *reading) pad(run *logRun, each func(kwords.ID)) {
	if window := run.window; window != kwords.Empty {
		for range r.windows.K() - 1 {
			window = r.windows.Slide(window, lts.Epsilon)
			each(window)
		}
	}
}

// end marks a run at a dead end. It gets its padded words when it is closed,
// since one more event would fail it, but the live score does not wait for that.
func (r *reading) end(run *logRun, line int) {
	run.stage = ended
	r.pad(run, func(window kwords.ID) { r.score(window, line) })
	if run.id != "" {
		r.rest(run)
	}
}

func (r *reading) rest(run *logRun) {
	if r.recentlyEnded = append(r.recentlyEnded, run); len(r.recentlyEnded) <= maxRecentlyEnded {
		return
	}
	oldest := r.recentlyEnded[0]
	r.recentlyEnded[0], r.recentlyEnded = nil, r.recentlyEnded[1:]
	if oldest.stage != failed && r.open[oldest.id] == oldest {
		r.close(oldest)
		delete(r.open, oldest.id)
	}
}

func (r *reading) fail(run *logRun, e event, record *eventlog.Record) {
	run.stage = failed
	r.recorder.fail(run.listed, func() lts.Run {
		said := string(record.Event)
		if len(record.Output) > 0 && e != unknownEvent {
			said += "/" + string(record.Output)
		}
		result := r.result(run, lts.Faulted)
		result.At = record.Pos()
		result.Reason = r.whyNot(run.states(), e, said)
		if e == unknownEvent {
			result.Reason += "; --ignore-unknown passes over such events"
			if strings.Count(said, "=") > 1 {
				result.Reason += ", and --log-format logfmt reads lines of key=value"
			}
		} else if run.steps == 0 && !r.midway && len(record.Output) == 0 {
			result.Reason += "; if the log begins midway, give --start any"
		}
		if e != unknownEvent && len(r.logs.Time) == 0 {
			result.Reason += "; the order is the file's, unless --time FIELD sorts and joins the logs"
		}
		return result
	}, r.automaton)
	run.candidates, run.listed = nil, nil
}

func (r *reading) close(run *logRun) {
	if run.stage == running || run.stage == ended {
		end := lts.Waiting
		if run.stage == ended {
			end = lts.Terminated
			r.pad(run, func(window kwords.ID) {
				run.seen.add(window)
				r.recorder.time(run.listed, window, run.steps)
			})
		}
		r.count(run)
		if run.listed != nil {
			run.listed.finish(r.result(run, end), r.automaton)
		} else {
			r.recorder.fold(end, run.steps)
		}
		if run.candidates != nil && run.window == kwords.Empty {
			r.recorder.unresolved++
		}
	}
	run.stage = closed
}

func (r *reading) closeAll() {
	for _, run := range r.open {
		r.close(run)
	}
	clear(r.open)
	r.current, r.recentlyEnded = nil, nil
}

func (r *reading) result(run *logRun, end lts.End) lts.Run {
	pos, name := run.start, run.start.File
	switch {
	case run.id != "":
		name = fmt.Sprintf("%s (run %s)", pos, text.Shorten(run.id, 80))
	case r.logs.Reset != "":
		name = pos.String()
	}
	return lts.Run{Test: lts.Test{Name: name, Pos: pos}, End: end, Steps: run.steps, Reads: run.steps, LastNewWordAt: run.lastNew}
}
