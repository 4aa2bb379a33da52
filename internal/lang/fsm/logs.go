package fsm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Logs says which logs hold runs, and how to read them. No run spans two logs,
// unless a time joins them.
type Logs struct {
	Names []string
	eventlog.Options
	IgnoreUnknown bool // pass over events that the model never names
	// Watch, if not nil, is told now and then how far the reading has come. If
	// it returns false, a followed log is read no further than it goes by then.
	Watch func(Progress) bool
	// Note, if not nil, is given each note on the logs as soon as they are read.
	Note func(string)
}

// Progress is what the logs have shown so far.
type Progress struct {
	Counts   coverage.Counts
	Failures int64
	eventlog.Novelty
}

// Logged is a state machine with its logs.
type Logged struct {
	*Subject
	logs     Logs
	recorded *reading // kept, since a stream cannot be read twice
}

var _ coverage.Recorded = (*Logged)(nil)

// WithLogs returns the subject with the runs of some logs.
func (s *Subject) WithLogs(logs Logs) *Logged { return &Logged{Subject: s, logs: logs} }

// Describe includes what reading the logs has shown, once they are read.
func (s *Logged) Describe() coverage.Description {
	d := s.Subject.Describe()
	if s.recorded != nil {
		d.Notes = slices.Concat(d.Notes, s.recorded.notes())
	}
	return d
}

// Decide is not put off by the interruption that ended a followed log.
func (s *Logged) Decide(ctx context.Context, ledger *coverage.Ledger) {
	if s.logs.Follow && errors.Is(ctx.Err(), context.Canceled) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), ledger.Options().Timeout)
		defer cancel()
	}
	s.Subject.Decide(ctx, ledger)
}

// reading is one pass over the logs.
type reading struct {
	resolver
	logs      Logs
	midway    bool
	recorder  runRecorder
	stepCache stepCache
	names     *eventlog.Index[event]

	seen         windowSet // by any run
	covered      int
	novelty      eventlog.Novelty
	summaries    []eventlog.Summary
	ignored      int64
	unknownNames []string // the first few events that were ignored
	unchecked    int64    // events that were logged with no output
	replied      bool     // some event was logged with one
	afterFailure int64    // events that came after their run had failed
	endings      endings

	file          string // of the last event
	open          map[string]*logRun
	current       *logRun   // the run of the last event, to save looking it up
	recentlyEnded []*logRun // ended runs that are still in open, oldest first
}

// Recordings gives the runs of the logs. Beyond the first thousand they come
// folded into one, except for some failures.
func (s *Logged) Recordings(ctx context.Context, k int, each func(lts.Run, *kwords.Set)) error {
	if s.recorded == nil || s.recorded.windows.K() < k {
		r := &reading{
			resolver: resolver{automaton: s.automaton, windows: kwords.NewSet(k), slots: make([]int, len(s.out))},
			logs:     s.logs, stepCache: newStepCache(len(s.events)), names: eventlog.NewIndex(s.byName),
		}
		if err := r.readAll(ctx, s.midway); err != nil {
			return err
		}
		if s.recorded = r; s.logs.Note != nil {
			for _, note := range r.notes() {
				s.logs.Note(note)
			}
		}
	}
	s.recorded.recorder.emit(s.recorded.windows, each)
	return nil
}

func (r *reading) readAll(ctx context.Context, midway bool) (err error) {
	words := r.countWords(r.windows.K())
	if words > coverage.MaxWords {
		fits := r.windows.K() - 1
		for fits > 1 && r.countWords(fits) > coverage.MaxWords {
			fits--
		}
		return &coverage.TooManyWordsError{K: r.windows.K(), Fits: fits}
	}
	opts := r.logs.Options
	opts.Known = func(name []byte) bool { return r.lookup(string(name)) != unknownEvent }
	if r.logs.Watch != nil {
		opts.Tick = func() bool {
			counts := coverage.Counts{Covered: r.covered, Missing: int(words) - r.covered}
			return r.logs.Watch(Progress{counts, r.recorder.failures, r.novelty})
		}
	}
	r.open, r.midway = map[string]*logRun{}, midway
	r.summaries, err = eventlog.Read(ctx, r.logs.Names, opts, eventlog.Sink{Take: r.take, EndRuns: func() {
		r.closeAll()
		r.midway = midway
	}})
	return err
}

// take gives one record to its run.
func (r *reading) take(record *eventlog.Record) error {
	e := r.names.Find(record.Event)
	if e == unknownEvent && (r.prefixes || bytes.ContainsFunc(record.Event, unicode.IsSpace)) {
		e = r.lookup(strings.Join(strings.Fields(string(record.Event)), " ")) // as a diagram's labels are read
	}
	if record.Open != eventlog.NoField && r.looksCut(record, e) {
		return eventlog.ErrHalfWritten
	}
	r.novelty.Events++
	r.file = record.Log
	resets := r.logs.Resets(record.Event)
	switch {
	case e == unknownEvent && r.logs.IgnoreUnknown && !resets:
		r.ignore(record.Event)
		return nil
	case len(record.Output) > 0:
		e, r.replied = r.withOutput(e, record.Output), true
	case r.logs.Output != "" && !resets:
		r.unchecked++
	}
	run := r.current
	if run == nil || run.id != string(record.Run) {
		run = r.open[string(record.Run)]
	}
	switch {
	case resets:
		if r.reset(run, string(record.Run)); !r.leavesStart(e) {
			return nil
		}
		run = r.begin(record, r.starts)
	case run != nil && run.stage == running:
	case (run == nil || run.stage != failed) && r.startsFor(e) != nil && (run != nil || !r.midway || len(r.after(r.reachable, e)) == 0):
		if run != nil {
			r.close(run)
		}
		r.current = r.begin(record, r.startsFor(e)) // the event on the start arrow is no step
		return nil
	case run == nil && r.midway:
		run = r.begin(record, r.reachable)
	case run == nil:
		run = r.begin(record, r.starts)
	case run.stage == failed:
		r.current = run
		r.afterFailure++
		return nil
	case run.stage == closed, run.id != "" && len(r.after(r.starts, e)) > 0: // the id is used again
		r.close(run)
		run = r.begin(record, r.starts)
	}
	r.current = run
	if !r.advance(run, e, record.Line) {
		r.fail(run, e, record)
	}
	return nil
}

// looksCut reports whether the last field of a log is only the start of a name.
func (r *reading) looksCut(record *eventlog.Record, e event) bool {
	begins := func(name string, start []byte) bool {
		return len(name) > len(start) && strings.HasPrefix(name, string(start))
	}
	run, states := r.open[string(record.Run)], r.starts
	if run != nil && run.stage != closed {
		states = run.states()
	} else if run == nil && r.midway {
		states = r.reachable
	}
	if len(record.Output) > 0 {
		e = r.withOutput(e, record.Output)
	}
	if len(r.after(states, e)) > 0 || r.logs.Resets(record.Event) {
		return false
	}
	switch record.Open {
	case eventlog.RunField:
		return slices.ContainsFunc(slices.Collect(maps.Keys(r.open)), func(id string) bool { return begins(id, record.Run) })
	case eventlog.OutputField:
		return slices.ContainsFunc(r.transitions, func(t transition) bool {
			return r.events[t.exact].bare == r.events[e].bare && slices.Contains(states, t.from) && begins(t.output, record.Output)
		})
	case eventlog.EventField, eventlog.NoField:
	}
	return begins(r.logs.Reset, record.Event) || slices.ContainsFunc(r.transitions, func(t transition) bool {
		return begins(r.events[r.events[t.exact].bare].name, record.Event) && (e == unknownEvent || slices.Contains(states, t.from))
	})
}

func (r *reading) ignore(name []byte) {
	const shown = 5
	r.ignored++
	if len(r.unknownNames) < shown && !slices.ContainsFunc(r.unknownNames, func(s string) bool { return s == string(name) }) {
		r.unknownNames = append(r.unknownNames, string(name))
	}
}

// leavesStart reports whether a reset is also the first event of its run. That
// does not depend on its output, which is then checked like any other.
func (r *reading) leavesStart(e event) bool {
	next := r.after(r.starts, r.events[e].bare)
	return len(next) > 0 && !slices.Equal(next, r.starts)
}

// hiddenByReset lists the transitions that no log can show, since their input starts a new run.
func (r *reading) hiddenByReset() (names []string) {
	reset := r.byName[r.logs.Reset]
	for _, state := range r.reachable {
		if !slices.Contains(r.starts, state) || !r.leavesStart(reset) {
			for _, id := range r.moves[move{state, reset}] {
				if name := r.graph.Format([]lts.Label{r.transitions[id].label}); !r.hides || !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (r *reading) reset(run *logRun, id string) {
	if id == "" {
		r.closeAll()
		r.midway = false // whatever comes next in this log has just begun
		return
	}
	if r.current = nil; run != nil {
		r.close(run)
		delete(r.open, id)
	}
	if r.midway { // its next run must be known to begin at the start
		r.open[id] = &logRun{id: id, stage: closed}
		r.rest(r.open[id])
	}
}

func (r *reading) notes() []string {
	var notes []string
	for _, summary := range r.summaries {
		notes = append(notes, summary.Notes()...)
	}
	if r.ignored > 0 {
		notes = append(notes, fmt.Sprintf("ignored %s that the model never names, such as %s", text.Count(r.ignored, "event"), list(r.unknownNames, "and")))
	}
	if r.afterFailure > 0 {
		notes = append(notes, "passed over "+text.Count(r.afterFailure, "event")+" of runs that were already nonconforming")
	}
	if hidden := r.hiddenByReset(); len(hidden) > 0 {
		notes = append(notes, fmt.Sprintf("--reset takes its event for the start of a run, so no log can cover %s of the model, such as %s",
			text.Count(len(hidden), "transition"), hidden[0]))
	}
	switch {
	case (r.replied || r.logs.Output != "") && !r.hasOutputs:
		notes = append(notes, "the model has no outputs, so those of the log are not checked")
	case r.unchecked > 0:
		notes = append(notes, text.Count(r.unchecked, "event")+" had no output in the log to check")
	}
	return slices.Concat(notes, r.unfinishedNote(), r.recorder.notes(), []string{r.novelty.String()})
}
