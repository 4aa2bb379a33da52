package cli

import (
	"io"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/text"
)

// listWords is the cover command for logs that have no model.
func (c *cover) listWords(l *logFlags) error {
	for _, name := range []string{"test", "suite", "start", "output", "ignore-unknown", "fail-under", "diff", "baseline", "exclude", "watch", "passing-only"} {
		if c.flags.Changed(name) {
			return c.usageError("--%s needs a model; with none, cover only lists the words of the logs", name)
		}
	}
	if c.out.format != textFormat.name && !c.out.isJSON() {
		return c.usageError("--format %s needs a model; with none, cover lists the words as text or json", c.out.format)
	}
	if err := l.check(c.job); err != nil {
		return err
	}
	measuring, err := c.opts.Resolve()
	if err != nil {
		return err
	}
	tally, watcher, opts := eventlog.NewTally(measuring.K), l.newWatcher(c.invocation), l.Options
	opts.Tick = func() bool { return watcher.watch(text.Count(tally.Distinct(), "word")+" seen", tally.Novelty) }
	for i, name := range l.Names {
		opts.Follow = l.Follow && i == len(l.Names)-1
		if err := tally.Add(c.ctx, name, opts); err != nil {
			return err
		}
	}
	listing := native.Listing{Logs: l.Names, Tally: tally, Interrupted: c.ctx.Err() != nil}
	return c.out.write(func(w io.Writer) error {
		if c.out.isJSON() {
			return listing.WriteJSON(w)
		}
		return listing.WriteText(w, c.out.textOptions(c.all))
	})
}
