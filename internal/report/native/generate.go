package native

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxLeftShown is how many of the words that stayed unknown are named.
const maxLeftShown = 5

// GenerateSummary says, line by line, what the new tests add and what they leave.
func GenerateSummary(g *coverage.Generated) []string {
	r := g.Report
	lines := slices.Concat(r.Subject.Notes, g.Notes)
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	counts := r.Counts(r.K)
	say("added %s with %s, for %s; the suite covers %s of %s at k=%d",
		text.Count(len(g.Tests), "test"), text.Count(countEvents(g.Tests), "event"), text.Count(g.Gained, "word"),
		text.Number(counts.Covered+g.Gained), text.Number(counts.Obligations()), r.K)
	faults := slices.DeleteFunc(slices.Clone(g.Tests), func(t lts.Test) bool { return t.Expect == nil || t.Expect.End != lts.Faulted })
	if len(faults) > 0 {
		say("a fault is reached, and expected, by %s; the first is %q", text.Count(len(faults), "new test"), faults[0].Name)
	}
	switch {
	case r.Interrupted:
		say("interrupted, so the suite is partial")
	case r.TimedOut:
		say("time ran out; a longer --timeout may find more")
	}
	if g.TooLong > 0 {
		say("no test within --max-length was found for %s; --max-length %d takes them all", text.Count(g.TooLong, "feasible word"), g.Longest)
	}
	if len(g.Left) > 0 {
		say("%s stayed unknown, with neither a test nor a proof:", text.Count(len(g.Left), "word"))
	}
	for _, w := range g.Left[:min(len(g.Left), maxLeftShown)] {
		say("  %s", r.Graph.Format(w))
	}
	if len(g.Left) > maxLeftShown {
		say("  and %s more, which `sempath cover --all` lists", text.Number(len(g.Left)-maxLeftShown))
	}
	return lines
}

func countEvents(tests []lts.Test) (events int) {
	for _, t := range tests {
		events += t.NumEvents()
	}
	return events
}
