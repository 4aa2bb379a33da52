package cli

import (
	"fmt"
	"time"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/internal/text"
)

// scoreInterval spaces the lines of a live score that goes to a file.
const scoreInterval = time.Second

// watcher shows how far the logs are read, and says when to stop following.
type watcher struct {
	*invocation
	follows    bool
	untilQuiet time.Duration

	lastEvent int64 // the one that brought the last new word
	lastNew   time.Time
	printed   string
	printedAt time.Time
}

func (l *logFlags) newWatcher(inv *invocation) *watcher {
	return &watcher{invocation: inv, follows: l.Follow, untilQuiet: l.untilQuiet, lastNew: time.Now()}
}

func (w *watcher) watchScore(p fsm.Progress) bool {
	score := fmt.Sprintf("%g%%, %s of %s", p.Counts.Score(), text.Number(p.Counts.Covered), text.Count(p.Counts.Obligations(), "word"))
	if p.Failures > 0 {
		score += ", " + text.Count(p.Failures, "failed run")
	}
	return w.watch(score, p.Novelty)
}

// watch keeps a terminal's line up to date, and elsewhere writes a line when the
// score of a followed log changes. It reports whether to go on.
func (w *watcher) watch(score string, novelty eventlog.Novelty) bool {
	if novelty.Event != w.lastEvent {
		w.lastEvent, w.lastNew = novelty.Event, time.Now()
	}
	quiet := time.Since(w.lastNew)
	switch {
	case isTerminal(w.stderr):
		w.progress.show(fmt.Sprintf("%s; %s; no new word for %s", score, text.Count(novelty.Events, "event"), quiet.Truncate(time.Second)))
	case !w.follows:
		w.progress.show("reading the logs") // for the message of a limit
	case score != w.printed && time.Since(w.printedAt) >= scoreInterval:
		w.notify("%s; %s", score, novelty)
		w.printed, w.printedAt = score, time.Now()
	}
	return w.untilQuiet == 0 || quiet < w.untilQuiet
}
