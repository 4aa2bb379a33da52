package cli

import (
	"cmp"
	"io"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
)

var compareCommand = command{
	name: "compare", operands: "SUBJECT TESTS [FLAGS]", setup: setupCompare,
	summary: "Judge tests by node, edge and path coverage, and by words of each length",
	examples: []string{
		"sempath compare examples/vending.while -s examples/vending.yaml --labels decisions -k 4",
	},
}

func setupCompare(inv *invocation) func([]string) error {
	j, out := newJob(inv).withPassingOnly().withNotes(), newOutput(inv, textFormat, jsonFormat)
	var failUnder float64
	inv.flags.Var(percentFlag(&failUnder), "fail-under", "exit with 1 if the score for All-k-words is lower than this")

	return j.action(out, j.loadWithTests, func() error {
		comparison, err := coverage.Compare(inv.ctx, j.subject, j.tests, j.opts)
		if err != nil {
			return err
		}
		err = out.write(func(w io.Writer) error {
			if out.isJSON() {
				return native.CompareJSON(w, comparison)
			}
			return native.CompareText(w, comparison, out.textOptions(false))
		})
		if err != nil {
			return err
		}
		report := comparison.Report
		return cmp.Or(inv.gateOnScore(report.Counts(report.K).Score(), failUnder, lackOfEvidence(report)), statusOf(report.Runs))
	})
}
