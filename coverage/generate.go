package coverage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Generated is the result of [Generate].
type Generated struct {
	// Report is the measurement of the given tests alone.
	Report *Report
	// Tests are the new ones. Each has a name, and expects what it did.
	Tests []lts.Test
	// Gained counts the k-words that they add. Left lists those that are still
	// neither run nor proved infeasible.
	Gained int
	Left   []kwords.Word
	// TooLong counts the words left whose witnesses pass [Options.MaxLength],
	// which are not listed. Longest is the length that would take them all.
	TooLong, Longest int
	Notes            []string
}

// Generate returns tests that, added to the given ones, run every k-word that
// is known to be feasible. It asks a [Generator] for them, if the subject is
// one, replays them, adds witnesses for any word that they lack, and drops
// every test that the others make needless.
//
// If ctx ends, the analysis stops, and the tests cover what was found by then,
// as far as they can be replayed within two more seconds. Replays also stop at
// opts.Deadline, if one is given. The words that they lack are then left.
func Generate(ctx context.Context, s Subject, given []lts.Test, opts Options) (*Generated, error) {
	opts.forSuite = true
	report, err := Measure(ctx, s, given, opts)
	if err != nil {
		return nil, err
	}
	replays, stopReplays := context.WithCancel(context.WithoutCancel(ctx))
	defer stopReplays()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(2*time.Second, stopReplays) })()
	if !opts.Deadline.IsZero() {
		defer time.AfterFunc(time.Until(opts.Deadline), stopReplays).Stop()
	}

	g := &Generated{Report: report}
	c := &candidates{subject: s, report: report, opts: report.ledger.opts, index: newWordIndex(report.Graph, report.K)}
	if generator, ok := s.(Generator); ok && report.Counts(report.K).Missing > 0 && ctx.Err() == nil {
		var tests []lts.Test
		report.analyse(ctx, func(ctx context.Context) { tests, g.Notes = generator.Generate(ctx, report, c.opts) })
		for _, test := range tests {
			c.add(replays, test)
		}
	}
	tried := map[*lts.Test]bool{}
	for e := range report.Words(report.K) {
		if replays.Err() != nil {
			break
		}
		if e.Status == Missing && !tried[e.Witness] && !c.index.words.Has(e.Word) {
			tried[e.Witness] = true
			c.add(replays, *e.Witness)
		}
	}
	for e := range report.Words(report.K) {
		switch {
		case e.Status != Missing && e.Status != Unknown:
		case c.index.words.Has(e.Word):
			g.Gained++
		case opts.MaxLength > 0 && e.Witness != nil && e.Witness.NumEvents() > opts.MaxLength:
			g.TooLong, g.Longest = g.TooLong+1, max(g.Longest, e.Witness.NumEvents())
		default:
			g.Left = append(g.Left, e.Word)
		}
	}
	report.TimedOut = report.TimedOut || replays.Err() != nil && ctx.Err() == nil
	kept, _ := fewest(c.runs, c.sets)
	for _, i := range kept {
		g.Tests = append(g.Tests, c.expecting(replays, c.runs[i]))
	}
	nameTests(g.Tests, given)
	return g, nil
}

// candidates are tests that may go into a generated suite.
type candidates struct {
	subject Subject
	report  *Report
	opts    Options
	index   *wordIndex
	wanted  []bool // by a word's number
	runs    []lts.Run
	sets    [][]int32 // by run: its wanted words
}

func (c *candidates) run(ctx context.Context, test lts.Test, k int) (lts.Run, *kwords.Set) {
	return c.subject.Run(ctx, test, lts.RunOptions{K: k, Steps: c.opts.Steps})
}

func (c *candidates) add(ctx context.Context, test lts.Test) {
	if ctx.Err() != nil || c.subject.Check(test) != nil || c.opts.MaxLength > 0 && test.NumEvents() > c.opts.MaxLength {
		return
	}
	c.opts.Progress(fmt.Sprintf("replaying new test %d", len(c.runs)+1))
	test.Expect = &lts.Expect{States: []lts.Value{}} // so that the run keeps them
	run, words := c.run(ctx, test, c.opts.K)
	if ctx.Err() != nil {
		return // a test must not expect what an interrupted run did
	}
	numbers := c.index.number(run, words)
	for _, id := range c.index.ids[len(c.wanted):] {
		known, ok := c.report.ledger.words.Find(c.index.words.Word(id))
		c.wanted = append(c.wanted, ok && slices.Contains([]Status{Missing, Unknown}, c.report.status(known)))
	}
	run.Path = lts.Path{} // not needed, and large
	c.runs, c.sets = append(c.runs, run), append(c.sets, slices.DeleteFunc(numbers, func(n int32) bool { return !c.wanted[n] }))
}

const (
	// endlessOutputs is how many outputs are expected of a run that has no last one.
	endlessOutputs = 100
	// outputsPerEvent keeps what a test expects in proportion to the test.
	outputsPerEvent = 16
)

// expecting returns the test of a run, made to expect what the run did, also
// under the default bound on steps.
func (c *candidates) expecting(ctx context.Context, run lts.Run) lts.Test {
	test, output := run.Test, run.Output
	if test.Steps == 0 && (run.Steps > lts.DefaultSteps || run.End == lts.Truncated && c.opts.Steps != lts.DefaultSteps) {
		test.Steps = c.opts.Steps
	}
	switch {
	case run.End == lts.Diverges || run.End == lts.Truncated:
		output = output[:min(len(output), endlessOutputs)]
	case int64(len(output)) == run.Outputs:
	case run.Outputs <= outputsPerEvent*int64(test.NumEvents()):
		// A run keeps as many outputs as its test expects.
		test.Expect = &lts.Expect{Output: make([]lts.Value, run.Outputs)}
		again, _ := c.run(ctx, test, 0)
		output = again.Output
	default:
		output = output[:min(len(output), endlessOutputs)]
	}
	test.Expect = &lts.Expect{Output: append([]lts.Value{}, output...), End: run.End}
	if len(run.States) > 0 {
		test.Expect.States = run.States
	}
	if run.End == lts.Truncated {
		test.Expect.End = ""
	}
	// Of a run that stops, only the whole output can be expected. Of any other, an empty prefix says nothing.
	if run.End.Stopped() && int64(len(output)) < run.Outputs || !run.End.Stopped() && len(output) == 0 {
		test.Expect.Output = nil
	}
	if test.Expect.Output == nil && test.Expect.End == "" && test.Expect.States == nil {
		test.Expect = nil
	}
	return test
}

// nameTests numbers the tests, passing over the names of the given ones.
func nameTests(tests, given []lts.Test) {
	taken := map[string]bool{"": true}
	for _, test := range given {
		taken[test.Name] = true
	}
	number := 0
	for i := range tests {
		for tests[i].Name = ""; taken[tests[i].Name]; {
			number++
			tests[i].Name = fmt.Sprintf("generated %d", number)
		}
	}
}
