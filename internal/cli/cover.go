package cli

import (
	"cmp"
	"errors"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/text"
)

var coverCommand = command{
	name: "cover", operands: "SUBJECT [TESTS] [FLAGS]", setup: setupCover,
	summary: "Judge tests by All-k-words, with a witness for each word that they miss",
	details: "With no test, it lists the feasible words. With --log and no subject, it lists the words seen.",
	examples: []string{
		"sempath cover examples/vending.while -s examples/vending.yaml --labels decisions -k 3",
		"sempath cover examples/vending.while -t '1 2 0' -t '(1 0)*' --all",
		"sempath cover examples/vending.while -s examples/vending.yaml -k 1 --fail-under 100 -o report.json",
		"sempath cover examples/spool/spool.mmd --log examples/spool/spool.jsonl --run job --output reply",
	},
}

// cover is one call of the cover command.
type cover struct {
	*job
	out *output

	all, watch   bool
	failUnder    float64
	revision     string
	root         string
	baselineFile string
	baseline     *baseline.Baseline
}

func setupCover(inv *invocation) func([]string) error {
	c, f := &cover{job: newJob(inv).withPassingOnly().withNotes(), out: newReportOutput(inv)}, inv.flags
	f.BoolVar(&c.all, "all", false, "list every word and run, with nothing folded")
	f.Var(percentFlag(&c.failUnder), "fail-under", "exit with 1 if the score is lower than this, or if there is nothing to show for it")
	f.StringVar(&c.revision, "diff", "", "score only the words that touch lines changed since the git revision `REV`, or since the merge base of A...B")
	f.StringVar(&c.baselineFile, "baseline", "", "list the words gained and lost since the JSON report `FILE`, and exit with 1 on a loss")
	f.StringVar(&c.root, "root", "", "make the paths in lcov, cobertura, sarif and coverprofile relative to `DIR`")
	f.BoolVar(&c.watch, "watch", false, "show the score of a running Go program's recordings until Ctrl-C")
	return c.run
}

func (c *cover) run(operands []string) (err error) {
	if err := c.out.settle(c.sources(operands)...); err != nil {
		return err
	}
	if logs := logFlagsOf(c.invocation); len(operands) == 0 && len(logs.Names) > 0 {
		return c.listWords(logs)
	}
	if err := c.checkRoot(); err != nil {
		return err
	}
	if c.flags.Changed("baseline") {
		if c.baselineFile == "" { // as from a variable that is not set, which must not open the gate
			return c.usageError("--baseline needs the name of a JSON report")
		}
		if c.baseline, err = baseline.Read(c.baselineFile); err != nil {
			return err
		}
		c.opts.K = cmp.Or(c.opts.K, c.baseline.K())
	}
	measure := c.measure
	if c.watch {
		measure = c.measureLive
	}
	report, err := measure(operands)
	if err != nil {
		return err
	}
	opts := native.Options{Options: c.out.textOptions(c.all)}
	opts.Interruptible = c.interruptible()
	if c.baseline != nil {
		opts.Change = c.baseline.Against(report, c.opts.Exclude)
	}
	if err := c.writeReport(report, opts, operands); err != nil {
		return err
	}
	score := report.Counts(report.K).Score()
	return cmp.Or(errors.Join(c.gateOnScore(score, c.failUnder, c.lackOfEvidence(report)), c.gateOnLoss(opts.Change), c.gateOnAbsence(operands)), statusOf(report.Runs))
}

func (c *cover) measure(operands []string) (*coverage.Report, error) {
	if err := c.load(operands); err != nil {
		return nil, err
	}
	if c.baseline != nil {
		if err := c.baseline.Fits(c.opts.K, c.subject.Describe()); err != nil {
			return nil, err
		}
	}
	if c.flags.Changed("diff") {
		return c.measureChanges(operands)
	}
	return coverage.Measure(c.ctx, c.subject, c.tests, c.opts)
}

// lackOfEvidence lets a diff pass that touches no word, if nothing else is wrong with it.
func (c *cover) lackOfEvidence(report *coverage.Report) string {
	switch {
	case len(report.Unmeasured) > 0:
		return "changed source was not: " + text.Some(report.Unmeasured)
	case c.flags.Changed("diff") && len(report.Subject.Unread) == 0:
		return ""
	}
	return lackOfEvidence(report)
}

func (c *cover) gateOnLoss(change *baseline.Change) error {
	switch {
	case change != nil && change.Unrelated:
		c.notify("%s is of other code, with none of these files and few of these labels; give this subject's baseline, or make a new one", c.baselineFile)
	case change != nil && len(change.Lost) > 0:
		c.notify("%s lost since %s", text.Count(len(change.Lost), "word"), c.baselineFile)
	default:
		return nil
	}
	return exitFailed
}
