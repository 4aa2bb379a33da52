package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
)

// minWatchPause is the least time between two readings. After a slow reading
// the pause is as long as it was, so that the watched program keeps its cores.
const minWatchPause = 500 * time.Millisecond

// Escapes for a terminal's second screen, with no wrapping and no cursor.
const (
	enterScreen = "\x1b[?1049h\x1b[?7l\x1b[?25l"
	leaveScreen = "\x1b[?25h\x1b[?7h\x1b[?1049l"
)

// measureLive measures again and again until Ctrl-C, and then once more.
func (c *cover) measureLive(operands []string) (*coverage.Report, error) {
	notYetMade := func() bool { return claimant(operands) < 0 && slices.ContainsFunc(operands, isMissing) }
	if i := claimant(operands); len(operands) > 0 && !notYetMade() && (i < 0 || !frontEnds[i].grows) {
		return nil, c.usageError("--watch is for the folders that a Go program records to; for a log use --follow")
	}
	read := func() (*coverage.Report, error) {
		if notYetMade() {
			return nil, fmt.Errorf("%s: %w", operands[0], record.ErrEmpty)
		}
		return c.measure(operands)
	}
	report, err := read()
	for waited := false; errors.Is(err, record.ErrEmpty) && c.ctx.Err() == nil; waited = true {
		if !waited {
			c.notify("waiting for recordings in %s", strings.Join(operands, ", "))
		}
		time.Sleep(minWatchPause)
		report, err = read()
	}
	if err != nil {
		return nil, err
	}
	// Later readings would only repeat the first one's warnings, and are not to be cut short.
	watching := *c.invocation
	c.progress.clear()
	c.opts.Progress, c.progress, c.stderr, c.ctx = nil, &progress{}, io.Discard, context.WithoutCancel(c.ctx)
	defer func() { *c.invocation = watching }()

	view := liveView{invocation: &watching, covered: -1}
	if isTerminal(view.stderr) {
		fmt.Fprint(view.stderr, enterScreen)
		defer fmt.Fprint(view.stderr, leaveScreen)
	}
	for pause := minWatchPause; watching.ctx.Err() == nil; {
		view.show(report, err)
		select {
		case <-watching.ctx.Done():
		case <-time.After(pause):
		}
		started := time.Now()
		var latest *coverage.Report
		if latest, err = c.measure(operands); err == nil { // it fails while the folder is started afresh
			report = latest
		}
		pause = max(minWatchPause, time.Since(started))
	}
	report.Interrupted = true
	return report, nil
}

func isMissing(name string) bool {
	_, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// liveView fills a terminal with the report, and elsewhere writes a line for each change.
type liveView struct {
	*invocation
	covered int
	changed time.Time
}

func (v *liveView) show(r *coverage.Report, trouble error) {
	counts := r.Counts(r.K)
	news := counts.Covered != v.covered
	if news {
		v.covered, v.changed = counts.Covered, time.Now()
	}
	terminal, _ := v.stderr.(*os.File)
	if !isTerminal(v.stderr) {
		if news {
			v.notify("%s; %s of %s", native.Headline(r), text.Number(counts.Covered), text.Count(counts.Obligations(), "word"))
		}
		return
	}
	var screen strings.Builder
	status := fmt.Sprintf("no new word for %s", time.Since(v.changed).Truncate(time.Second))
	if trouble != nil {
		status = text.Safe(trouble.Error())
	}
	fmt.Fprintf(&screen, "Watching; %s. Ctrl-C ends it.\n\n", status)
	_ = native.CoverText(&screen, r, native.Options{Options: render.Options{Color: colorWanted()}}) // a Builder takes everything
	lines := strings.Split(screen.String(), "\n")
	if _, height, err := term.GetSize(int(terminal.Fd())); err == nil && height > 0 {
		lines = lines[:min(len(lines), height)]
	}
	fmt.Fprint(terminal, "\x1b[H", strings.Join(lines, "\x1b[K\n"), "\x1b[J")
}
