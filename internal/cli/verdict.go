package cli

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

func wentWrong(run lts.Run) bool {
	outcome, _ := coverage.Judge(run)
	return outcome == coverage.Fail || outcome == coverage.Error
}

// statusOf is exitFailed if a run's verdict is fail or error, and otherwise nil.
func statusOf(runs []lts.Run) error {
	if slices.ContainsFunc(runs, wentWrong) {
		return exitFailed
	}
	return nil
}

// reportFailures is statusOf for a command whose result does not show the runs.
func (inv *invocation) reportFailures(runs []lts.Run) error {
	if i := slices.IndexFunc(runs, wentWrong); i >= 0 {
		failed := slices.DeleteFunc(slices.Clone(runs), func(r lts.Run) bool { return !wentWrong(r) })
		_, why := coverage.Judge(runs[i])
		inv.notify("%s did not pass; the first is %q: %s",
			text.Count(len(failed), "given test"), text.Shorten(cmp.Or(runs[i].Test.Title(), "the empty test"), 60), why)
	}
	return statusOf(runs)
}

// lackOfEvidence says why a report's score shows nothing, or is "".
func lackOfEvidence(report *coverage.Report) string {
	switch counts := report.Counts(report.K); {
	case len(report.Subject.Unread) > 0:
		return "a package may be missing with these damaged files; record it again, and delete them: " + text.Some(report.Subject.Unread)
	case counts.Obligations() > 0:
		return ""
	case counts.Excluded > 0:
		return "every word is excluded"
	}
	return "the subject has no word to cover"
}

// gateOnScore applies --fail-under, which no score passes if there is a lack of evidence.
func (inv *invocation) gateOnScore(score, failUnder float64, lack string) error {
	switch {
	case !inv.flags.Changed("fail-under"):
		return nil
	case lack != "":
		inv.notify("--fail-under passes only on what was measured, and %s", lack)
	case score < failUnder:
		inv.notify("the score of %g%% is below --fail-under %g", score, failUnder)
	default:
		return nil
	}
	return exitFailed
}
