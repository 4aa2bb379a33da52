package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
	"github.com/sempath/sempath/internal/record/golang/explore/search"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/text"
)

// printed is a test as Go source.
type printed struct {
	source.Test
	name, decl string
	crash      *search.Crash // if it is the witness of one
}

const witnessFile = "zz_sempath_witness_test.go"

// replay prints what was found, compiles it, and runs it behind the guard. It
// gives the findings the witnesses and the crashes that hold, and returns the tests for the suite that pass.
func (p *subject) replay(ctx context.Context, found *search.Found, findings *record.Findings) ([]*printed, error) {
	names := p.namer()
	suite := p.printSuite(found.Suite, names)
	var shown []*printed
	for i, c := range found.Crashes {
		shown = append(shown, p.print("Crash", source.Title(p.model, c.Test), c.Test, names))
		shown[len(shown)-1].crash = &found.Crashes[i]
		if c.RealTime = strings.HasPrefix(c.What, "panic") && p.model.Sleep != nil; c.RealTime {
			shown = append(shown, p.print("RealTimeCrash", source.Title(p.model, c.Test), c.Test, names))
			shown[len(shown)-1].crash = &found.Crashes[i]
		}
	}
	for _, w := range found.Witnesses {
		shown = append(shown, p.print("Witness", source.Title(p.model, w.Test), w.Test, names))
	}
	if len(suite)+len(shown) == 0 {
		return nil, nil
	}
	binary, broken, err := p.compile(ctx, &suite, &shown)
	if err != nil {
		return nil, err
	}
	if broken != "" {
		findings.Notes = append(findings.Notes, "SEMPATH HAS A BUG: some tests that it printed do not compile, and are left out. Please report it: "+broken)
	}
	confirmed := make([]*record.Generated, len(shown))
	var group errgroup.Group
	group.SetLimit(p.workers())
	for i, t := range shown {
		if t.RealTime && i > 0 && shown[i-1].crash == t.crash {
			continue
		}
		group.Go(func() (err error) {
			confirmed[i], err = p.confirm(ctx, binary, t)
			// The search lets a clock that stands still drift, and synctest does not.
			if err == nil && confirmed[i] == nil && t.crash != nil && i+1 < len(shown) && shown[i+1].crash == t.crash {
				confirmed[i], err = p.confirm(ctx, binary, shown[i+1])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, g := range confirmed {
		if g != nil && shown[i].crash != nil {
			findings.Crashes = append(findings.Crashes, *g)
		} else if g != nil {
			findings.Witnesses = append(findings.Witnesses, *g)
		}
	}
	return p.passing(ctx, binary, suite, findings)
}

// compile builds a worker with the tests. It drops any that the compiler refuses, and says why.
func (p *subject) compile(ctx context.Context, suite, shown *[]*printed) (binary pool.Binary, broken string, err error) {
	witnessPath := filepath.Join(p.target.Dir, witnessFile)
	for {
		files := map[string][]byte{}
		if files[p.suitePath()], err = p.suiteText(*suite); err != nil {
			return binary, "", err
		}
		parsed, err := p.parse(p.suitePath(), files[p.suitePath()])
		if err != nil {
			return binary, "", err
		}
		if files[witnessPath], err = source.File(p.model, nil, declsOf(*shown), source.Declared(parsed.Syntax)); err != nil {
			return binary, "", err
		}
		if p.suite == nil && len(*suite) == 0 {
			delete(files, p.suitePath()) // there may be a file of the user's by that name
		}
		var link source.Link
		for _, t := range slices.Concat(*suite, *shown) {
			link.Tests = append(link.Tests, t.name)
		}
		binary, err = p.build(ctx, link, files)
		complaint, ok := errors.AsType[gocmd.Complaint](err)
		if !ok {
			return binary, broken, err
		}
		broken = cmp.Or(broken, text.Shorten(complaint.Error(), 400))
		*suite, *shown = p.unblamed(*suite, complaint, p.suitePath(), files[p.suitePath()]), p.unblamed(*shown, complaint, witnessPath, files[witnessPath])
		if len(*suite)+len(*shown) == len(link.Tests) {
			return binary, "", skip("SEMPATH HAS A BUG: the tests that it printed do not compile. Please report it. " + broken)
		}
	}
}

// confirm runs a witness in a new process. It returns nil if that does not do what it is meant to.
func (p *subject) confirm(ctx context.Context, binary pool.Binary, t *printed) (*record.Generated, error) {
	w := binary.Worker(trial.Early, 0)
	defer w.Close()
	request := trial.Request{Mode: trial.Observe, Patience: search.Patience, Trials: []trial.Trial{{Compiled: t.name}}}
	if t.crash != nil {
		request.Trials[0].Seed = t.crash.Seed
	} else if t.Repeat {
		request.Trials = append(request.Trials, trial.Trial{Compiled: t.name, Seed: 6}, trial.Trial{Compiled: t.name, Seed: 12})
	}
	outcomes, err := w.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	g := &record.Generated{Name: t.name}
	if c := t.crash; c != nil && p.crashesAs(&outcomes[0].Outcome, c) {
		g.What, g.File, g.Line = c.What, c.At.File, c.At.Line
	} else if g.Cells = p.steadyCells(t, outcomes); c != nil || len(g.Cells) == 0 {
		return nil, nil
	}
	var elsewhere map[string]bool
	if p.suite != nil {
		elsewhere = source.Declared(p.suite.Syntax)
	}
	file, err := source.File(p.model, nil, []string{t.decl}, elsewhere)
	g.Source = string(file)
	return g, err
}

func (p *subject) crashesAs(o *trial.Outcome, c *search.Crash) bool {
	if !strings.HasPrefix(c.What, "panic") {
		return search.Describe(o) != "" && (o.End == trial.Failed) == (c.Outcome.End == trial.Failed)
	}
	return o.End == trial.Died && slices.ContainsFunc(o.Stack, func(f trial.Frame) bool {
		at, ok := p.place(f)
		return at == c.At || !ok && filepath.Base(f.File) == filepath.Base(c.At.File)
	})
}

// steadyCells returns the cells that a witness set in every replay and, unless it repeats itself, in every rerun before that.
func (p *subject) steadyCells(t *printed, replays []pool.Outcome) (cells []int) {
	layout := p.layout()
	has := func(o *trial.Outcome, cell int) bool { return o.Has(trial.Feature(cell)) || o.Has(layout.Unfit(cell)) }
	for _, f := range replays[0].Features {
		cell := int(f) % layout.Cells
		lacks := func(o pool.Outcome) bool { return o.End != trial.Done || !has(&o.Outcome, cell) }
		if f < layout.Outcome(0) && (t.Repeat || has(&t.Outcome, cell)) && !slices.ContainsFunc(replays, lacks) {
			cells = append(cells, cell)
		}
	}
	return cells
}

// passing keeps the tests that pass under the package's TestMain, both alone and in the state that its own tests leave.
func (p *subject) passing(ctx context.Context, binary pool.Binary, suite []*printed, findings *record.Findings) ([]*printed, error) {
	suite, content, err := passingAfter(ctx, binary, suite, []string{"-test.run=^$"})
	if _, ok := errors.AsType[pool.StartError](err); ok {
		findings.Notes = append(findings.Notes, fmt.Sprintf("no test is written for %s, as its TestMain runs none", p.target.Path))
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !content { // a TestMain may look for goroutines that are left
		suite = slices.DeleteFunc(suite, func(t *printed) bool { return t.Outcome.Traits&trial.Leaks != 0 })
	}
	if flags, ok := p.stage.TestFlags(); ok && (len(p.tests) > 0 || p.suite != nil) {
		// Its tests may end the process, and have been reported if they do.
		if fewer, _, err := passingAfter(ctx, binary, slices.Clone(suite), flags); err == nil {
			return fewer, nil
		}
	}
	return suite, ctx.Err()
}

// passingAfter runs some of the package's tests, and then the suite, on several processors and
// with nothing seeded. It returns what passes, and whether the process then ended well.
func passingAfter(ctx context.Context, binary pool.Binary, suite []*printed, flags []string) (_ []*printed, content bool, _ error) {
	const passes = 4
	for len(suite) > 0 {
		request := trial.Request{Mode: trial.Observe, Patience: search.Patience}
		for range passes {
			for _, t := range suite {
				request.Trials = append(request.Trials, trial.Trial{Compiled: t.name})
			}
			slices.Reverse(request.Trials)
		}
		w := binary.Worker(trial.Late, 0)
		w.TestFlags = flags
		outcomes, err := w.Do(ctx, request)
		if content = w.Finish(); err != nil {
			return nil, false, err
		}
		failed := map[string]bool{}
		for _, o := range outcomes {
			if o.End != trial.Done {
				failed[request.Trials[o.Trial].Compiled] = true
			}
		}
		if len(failed) == 0 {
			break
		}
		suite = slices.DeleteFunc(suite, func(t *printed) bool { return failed[t.name] })
	}
	return suite, content, nil
}

// namer returns the names that the package's tests have taken.
func (p *subject) namer() map[string]bool {
	names := source.Declared(p.tests...)
	if p.suite != nil {
		maps.Copy(names, source.Declared(p.suite.Syntax))
	}
	names["TestMain"] = true
	return names
}
