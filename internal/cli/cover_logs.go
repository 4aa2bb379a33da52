package cli

import (
	"cmp"
	"io"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/text"
)

// listWords is the cover command for logs that have no model.
func (c *cover) listWords(l *logFlags) error {
	for _, name := range []string{"test", "suite", "start", "output", "ignore-unknown", "fail-under", "diff", "root", "exclude", "watch", "passing-only"} {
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
	earlier, err := c.readEarlierWords(l)
	if err != nil {
		return err
	}
	tally, err := l.tally(c.job)
	if err != nil {
		return err
	}
	listing := native.Listing{Logs: l.Names, Tally: tally, Interrupted: c.ctx.Err() != nil}
	if earlier != nil {
		listing.Change = earlier.Against(tally)
	}
	return c.out.write(func(w io.Writer) error {
		if c.out.isJSON() {
			return listing.WriteJSON(w)
		}
		return listing.WriteText(w, c.out.textOptions(c.all))
	})
}

// readEarlierWords reads --baseline, which is a stored listing or else a log like the others.
func (c *cover) readEarlierWords(l *logFlags) (*baseline.Listing, error) {
	switch file := c.baselineFile; {
	case !c.flags.Changed("baseline"):
		return nil, nil
	case file == "" || file == "-":
		return nil, c.usageError("--baseline needs the name of an earlier log, or of its listing in JSON")
	case baseline.IsReport(file):
		earlier, err := baseline.ReadListing(file, c.opts.K)
		if err == nil {
			c.opts.K = cmp.Or(c.opts.K, earlier.K)
		}
		return earlier, err
	case sameFile(file, c.out.file):
		return nil, wouldOverwrite(file, "name")
	}
	old := *l
	old.Names, old.Follow = []string{c.baselineFile}, false
	tally, err := old.tally(c.job)
	if err != nil {
		return nil, err
	}
	return baseline.OfTally(c.baselineFile, tally), nil
}

// tally counts the words of logs that have no model.
func (l *logFlags) tally(j *job) (*eventlog.Tally, error) {
	measuring, err := j.opts.Resolve()
	if err != nil {
		return nil, err
	}
	tally, watcher, opts := eventlog.NewTally(measuring.K), l.newWatcher(j.invocation), l.Options
	opts.Tick = func() bool { return watcher.watch(text.Count(tally.Distinct(), "word")+" seen", tally.Novelty) }
	return tally, tally.Add(j.ctx, l.Names, opts)
}
