package cli

import (
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/report/html"
)

var locateCommand = command{
	name: "locate", operands: "SUBJECT TESTS [FLAGS]", setup: setupLocate,
	summary: "Rank words by how well they separate failing runs from passing ones",
	details: "A fault in the order of events has no suspicious line, but it has a suspicious word.\n" +
		"For Go, record with `sempath go --per-test test ./...` and give the folder of recordings.",
	examples: []string{
		"sempath locate examples/vending.while -s examples/vending.yaml -s examples/refund.yaml --labels decisions -k 3  # exits 1",
		"sempath locate examples/vending.while -s examples/vending.yaml -s examples/refund.yaml -k 6 -o suspects.html  # exits 1",
	},
}

func setupLocate(inv *invocation) func([]string) error {
	j, out := newJob(inv).withNotes(), newOutput(inv, textFormat, jsonFormat, htmlFormat)
	all := inv.flags.Bool("all", false, "list every suspect, also one that scores no better than a shorter word within it")

	return j.action(out, j.loadWithTests, func() error {
		measure := j.measureRuns
		if out.format == htmlFormat.name { // the page is a whole coverage report
			measure = func() (*coverage.Report, error) { return coverage.Measure(inv.ctx, j.subject, j.tests, j.opts) }
		}
		report, err := measure()
		if err != nil {
			return err
		}
		ranking := locate.Rank(report)
		if out.format == htmlFormat.name {
			ctx, cancel := inv.limits.layout(inv.ctx)
			defer cancel()
			err = out.write(func(w io.Writer) error { return html.Write(ctx, w, report, html.Options{Ranking: ranking}) })
		} else {
			err = out.writeResult(ranking, *all)
		}
		if err == nil && out.file != "" {
			inv.notify("%s; wrote %s", ranking.Evidence(), out.file)
		}
		return cmp.Or(err, statusOf(report.Runs))
	})
}

// measureRuns gives no time to deciding what is feasible, unless it takes
// proofs to bring the words of the report within their limit.
func (j *job) measureRuns() (*coverage.Report, error) {
	hasty := j.opts
	hasty.Timeout = time.Nanosecond
	report, err := coverage.Measure(j.ctx, j.subject, j.tests, hasty)
	if _, tooMany := errors.AsType[*coverage.TooManyWordsError](err); tooMany {
		report, err = coverage.Measure(j.ctx, j.subject, j.tests, j.opts)
	}
	if err == nil {
		report.TimedOut = false // which cost no run a word
	}
	return report, err
}
