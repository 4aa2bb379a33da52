package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/viz"
)

const (
	// maxWitnesses bounds the witnesses that are run again for their paths.
	maxWitnesses = 1000
	// maxBounds bounds the smallest covering sets, whose number can be exponential.
	maxBounds = 10_000
)

var posetCommand = command{
	name: "poset", operands: "SUBJECT [TESTS] [FLAGS]", setup: setupPoset,
	summary: "Draw the words of each length under the paths that cover them",
	details: "It draws the paths of the tests. With no test, it draws all paths, or if they are many, the witnesses'.\nSVG and PNG need Graphviz. JSON gives the smallest sets of paths that cover the --bounds words.",
	examples: []string{
		"sempath poset examples/vending.while -s examples/vending.yaml --labels decisions -k 3 -o poset.svg",
		"sempath poset examples/beacon.while --bounds power.F --bounds 'show power.T' --format json",
	},
}

// poset is one call of the poset command.
type poset struct {
	*job
	viz.PosetOptions
	few    int // with no test, so many paths are still all drawn from
	report *coverage.Report
	among  native.Among
	whole  bool // no smallest covering set is left out
}

func setupPoset(inv *invocation) func([]string) error {
	p := &poset{job: newJob(inv).withPassingOnly(), few: defaultMaxPaths}
	out := newCanvas(inv, "--width", jsonFormat)
	bounds := inv.flags.StringArray("bounds", nil, "add a `WORD` to the set whose smallest covering sets of paths are shown; may be repeated")
	inv.flags.Var(wholeFlag(&p.Width, 2, 10_000), "width", fmt.Sprintf("trim each rank to this many words, and the paths to a third of it (default %d, or fewer long words)", viz.DefaultWidth))
	inv.flags.Var(wholeFlag(&p.few, 1, 1_000_000), "max-paths", fmt.Sprintf("with no test, use all paths if there are at most this many (default %d)", p.few))

	return func(operands []string) (err error) {
		if err := out.settle(p.sources(operands)...); err != nil {
			return err
		}
		if out.isJSON() && len(*bounds) == 0 {
			return inv.usageError("poset's JSON holds the bounds of some words, so it needs --bounds 'WORD'")
		}
		if err := p.load(operands); err != nil {
			return err
		}
		if err := p.readWords(*bounds); err != nil {
			return err
		}
		p.opts.WholePaths = true
		if p.report, err = coverage.Measure(inv.ctx, p.subject, p.tests, p.opts); err != nil {
			return err
		}
		if err := p.findPaths(); err != nil {
			return err
		}
		p.findPathWords()
		p.findBounds()
		p.report.Interrupted = inv.ctx.Err() != nil
		if out.isJSON() {
			err = out.write(native.Bounds{Report: p.report, Paths: p.Paths, Among: p.among, Sets: p.Bounds, Complete: p.whole}.WriteJSON)
		} else {
			err = out.draw(viz.Poset(p.report, p.PosetOptions))
		}
		return cmp.Or(err, inv.reportFailures(p.report.Runs))
	}
}

func (p *poset) readWords(lines []string) error {
	g, subject := p.subject.Graph(), p.subject.Describe()
	if len(lines) > 0 && !subject.KeepsPaths() {
		return lts.Pos{File: subject.Name}.Errorf("recordings keep words but no paths, and --bounds chooses among paths; leave it out to draw the words")
	}
	for _, line := range lines {
		w, err := suite.ParseWord("--bounds", line, g)
		if err != nil {
			return err
		}
		for _, label := range w.Unpadded() {
			if info := g.Info(label); !subject.Alphabet.Keeps(info.Kind) {
				return p.usageError("--bounds: %q is a statement, and words are of decisions only; add --labels all", info.Name())
			}
		}
		p.Words = append(p.Words, w)
	}
	return nil
}

func (p *poset) findPaths() error {
	switch {
	case !p.report.Subject.KeepsPaths():
		return nil
	case len(p.report.Runs) > 0:
		p.Paths, p.among = lts.Partition(p.opts.Counted(p.report.Runs)), native.AmongTests
		return nil
	}
	opts, err := p.opts.Resolve()
	if err != nil {
		return err
	}
	if finder, ok := p.subject.(coverage.PathFinder); ok {
		complete := false
		p.timed(func(ctx context.Context) { p.Paths, complete = finder.Paths(ctx, p.few, opts) })
		if p.among = native.AmongAll; complete {
			return nil
		}
	}
	var runs []lts.Run
	p.timed(func(ctx context.Context) {
		err = coverage.Observe(ctx, p.subject, p.witnesses(), opts, func(run lts.Run, _ *kwords.Set) {
			if ctx.Err() == nil {
				runs = append(runs, run)
			}
		})
	})
	p.Paths, p.among = lts.Partition(runs), native.AmongWitnesses
	return err
}

// timed gives work the time for analysis, and records if that ran out.
func (p *poset) timed(work func(context.Context)) {
	ctx, cancel := p.limits.analysis(p.ctx)
	defer cancel()
	work(ctx)
	p.report.TimedOut = p.report.TimedOut || ctx.Err() != nil && p.ctx.Err() == nil
}

// witnesses lists each witness once, starting with those of the words to cover.
func (p *poset) witnesses() []lts.Test {
	var tests []lts.Test
	seen := map[*lts.Test]bool{nil: true}
	add := func(e coverage.Entry) {
		if !seen[e.Witness] {
			seen[e.Witness], tests = true, append(tests, *e.Witness)
		}
	}
	for _, w := range p.Words {
		e, _ := p.report.Lookup(w)
		add(e)
	}
	for length := p.report.K; length > 0; length-- {
		for e := range p.report.Level(length) {
			add(e)
		}
	}
	if len(tests) > maxWitnesses {
		p.notify("the paths are those of %s of the %s witnesses; give tests to choose others", text.Number(maxWitnesses), text.Number(len(tests)))
	}
	return tests[:min(len(tests), maxWitnesses)]
}

// findPathWords takes a path's words from its labels or, if it is too long to
// have kept them all, from its run.
func (p *poset) findPathWords() {
	longest := p.report.K
	for _, w := range p.Words {
		longest = max(longest, len(w))
	}
	for _, class := range p.Paths {
		words := kwords.OfPath(class, longest)
		if class.Path.Cut && len(class.Tests) > 0 {
			p.addWordsOfRun(words, class.Tests[0])
		}
		p.PathWords = append(p.PathWords, words)
	}
}

func (p *poset) addWordsOfRun(words *kwords.Set, test lts.Test) {
	index := slices.IndexFunc(p.report.Runs, func(run lts.Run) bool { return run.Test.Name == test.Name && run.Test.String() == test.String() })
	recorded := index >= len(p.tests)
	switch {
	case index < 0, !recorded && words.K() > p.report.K:
		_, ran := p.subject.Run(p.ctx, test, lts.RunOptions{K: words.K(), Steps: p.opts.Steps})
		words.Merge(ran, nil)
		return
	case words.K() > p.report.K:
		p.notify("words longer than k are sought only in the first %s labels of %s; -k %d searches it all", text.Number(lts.MaxKept), test.Title(), words.K())
	}
	for e := range p.report.Level(p.report.K) {
		if slices.Contains(e.Runs, index) {
			words.Add(e.Word)
		}
	}
}

var noPath = map[native.Among]string{
	native.AmongTests:     "none of the tests' paths",
	native.AmongAll:       "no path of the subject",
	native.AmongWitnesses: "none of the witnesses' paths",
}

func (p *poset) findBounds() {
	if len(p.Words) == 0 {
		return
	}
	if p.Bounds, p.whole = kwords.Bounds(p.Words, p.PathWords, maxBounds); !p.whole {
		p.notify("the search for covering sets stopped at %s; there may be more, or smaller ones", text.Count(len(p.Bounds), "set"))
	}
	for _, w := range p.Words {
		if slices.ContainsFunc(p.PathWords, func(words *kwords.Set) bool { return words.Has(w) }) {
			continue
		}
		hint := ""
		if e, _ := p.report.Lookup(w); e.Witness != nil {
			hint = fmt.Sprintf("; the test %q runs it", e.Witness.String())
		} else if len(w) > p.report.K && p.among != native.AmongAll {
			hint = fmt.Sprintf("; -k %d looks for a test that runs it", len(w))
		}
		p.notify("%s is on %s%s", p.report.Graph.Format(w), noPath[p.among], hint)
	}
}
