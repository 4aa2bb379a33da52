package mutate

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/setcover"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

type judge struct {
	Options
	program *ir.Program
	source  *source
	tests   []given
	trials  []*trial
	// found holds killing tests of survivors, which are tried on the next ones before any analysis.
	found []equiv.Result
	// same remembers, by their text, whether reductions are proved to do what the program does.
	same sync.Map
}

// given is a test that the program takes.
type given struct {
	lts.Test
	decoded ir.Test
	steps   int64 // the program's own
}

// trial is the judging of one mutant.
type trial struct {
	script  script
	killers []int32
	pending []int32 // tests that are neither known to kill it nor at their limit
	limited int
	// result compares it with the program on all tests.
	result    equiv.Result
	fresh     bool // the analysis has just found its killing test
	embedding bool
}

// Judge measures the d-adequacy of tests for a While program. If ctx ends, the
// report holds what was known by then.
func Judge(ctx context.Context, p *sos.Program, tests []lts.Test, opts Options) (*Report, error) {
	j, err := newJudge((*while.Lowered)(p), opts)
	if err != nil {
		return nil, err
	}
	report := &Report{Name: j.program.Name, Options: j.Options}
	var domain []ir.Test
	if j.Critical {
		if domain, err = j.domain(); err != nil {
			return nil, err
		}
	}
	if report.Runs, err = j.runOriginal(ctx, tests); err != nil {
		return nil, err
	}
	j.Deadline = cmp.Or(j.Deadline, limit.Deadline(j.Timeout))
	analysis, cancel := limit.Analysis(ctx, j.Timeout, j.Deadline)
	defer cancel()
	j.Progress("listing the mutants")
	mutants := findMutants(analysis, j.source, j.Options)
	report.Whole = mutants.whole
	for _, s := range mutants.scripts {
		j.trials = append(j.trials, &trial{script: s})
	}
	j.each(analysis, "running the tests", j.trials, j.begin)
	j.decide(analysis)
	report.TimedOut = analysis.Err() != nil
	if j.Critical {
		search, cancel := limit.Analysis(ctx, j.Timeout, j.Deadline)
		defer cancel()
		report.Critical = j.critical(search, domain)
		report.Critical.Complete = report.Critical.Complete && !report.Sampled()
		report.TimedOut = report.TimedOut || search.Err() != nil
	}
	if j.Minimal {
		report.Minimal = j.minimal()
	}
	j.tally(report)
	report.Interrupted = ctx.Err() != nil
	report.TimedOut = report.TimedOut && !report.Interrupted
	return report, nil
}

func newJudge(p *while.Lowered, opts Options) (*judge, error) {
	j := &judge{program: p.IR(), source: newSource(p.Tree(), p.IR().Inputs)}
	j.Options = opts.resolve(j.source)
	if j.pair(j.source.tokens) == nil {
		return nil, lts.Pos{File: j.program.Name}.Errorf("with braces round each body, this passes the limit of 10,000 levels of nesting, and cannot be mutated")
	}
	return j, nil
}

func (j *judge) runOriginal(ctx context.Context, tests []lts.Test) (runs []lts.Run, err error) {
	subject, err := program.New(j.program, program.Options{Solver: j.Solver})
	if err != nil {
		return nil, err
	}
	err = coverage.Observe(ctx, subject, tests, coverage.Options{K: 1, Steps: j.Steps, Progress: j.Progress}, func(run lts.Run, _ *kwords.Set) {
		if runs = append(runs, run); !run.Rejected {
			decoded, _ := j.program.Decode(run.Test) // Observe has checked it
			j.tests = append(j.tests, given{run.Test, decoded, run.Steps})
		}
	})
	return runs, err
}

// pair pairs the program with a changed one, or returns nil if that passes a
// limit of the parser. Going by way of its text makes sure that what is run is what is shown.
func (j *judge) pair(tokens []token) *equiv.Pair {
	tree, err := while.Parse(j.program.Name, spellProgram(tokens))
	if err != nil {
		return nil
	}
	pair, _ := equiv.NewPair(j.program, while.LowerWith(tree, tree.Inputs)) // the inputs are the same
	return pair
}

// each works on trials, on all cores.
func (j *judge) each(ctx context.Context, doing string, trials []*trial, work func(context.Context, *trial)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(trials)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if i%64 == 63 {
					j.Progress(fmt.Sprintf("%s: mutant %s of %s", doing, text.Number(i+1), text.Number(len(trials))))
				}
				work(ctx, trials[i])
			}
		})
	}
	workers.Wait()
}

// begin gives each test a moment, since one that kills mostly does so at once,
// and then about as many steps as the program took.
func (j *judge) begin(ctx context.Context, t *trial) {
	tokens := t.script.apply(j.source.tokens)
	pair := j.pair(tokens)
	if pair == nil {
		t.result = equiv.Result{Verdict: equiv.Unknown, Reason: "it is nested too deeply to be run", Final: true}
		return
	}
	t.pending = make([]int32, len(j.tests))
	for i := range t.pending {
		t.pending[i] = int32(i)
	}
	j.test(ctx, t, pair, func(given) int64 { return equiv.QuickSteps })
	j.test(ctx, t, pair, func(test given) int64 { return 2 * test.steps })
	if len(t.killers) > 0 {
		t.embedding = j.embedsPlainly(ctx, tokens, t.script)
	}
}

// test runs the pending tests for so many steps.
func (j *judge) test(ctx context.Context, t *trial, pair *equiv.Pair, steps func(given) int64) {
	t.pending = slices.DeleteFunc(t.pending, func(i int32) bool {
		if len(t.killers) > 0 && !j.Minimal {
			return true
		}
		test := j.tests[i]
		bound := lts.RunOptions{Steps: j.Steps}.Bound(test.Test)
		result := pair.Run(ctx, test.decoded, min(steps(test), bound))
		switch {
		case result.Verdict == equiv.Differs:
			t.killers = append(t.killers, i)
		case result.Verdict == equiv.Equivalent:
		case ctx.Err() == nil && (result.Final || steps(test) >= bound):
			t.limited++
		default:
			return false
		}
		return true
	})
	if len(t.pending) == 0 {
		t.pending = nil
	}
}

func (j *judge) minimal() *Minimal {
	kills := make([][]int32, len(j.tests))
	for i := range j.trials {
		for _, test := range j.trials[i].killers {
			if !j.trials[i].embedding {
				kills[test] = append(kills[test], int32(i))
			}
		}
	}
	chosen, smallest := setcover.Smallest(kills)
	m := &Minimal{Smallest: smallest && !slices.ContainsFunc(j.trials, func(t *trial) bool { return !t.embedding && len(t.pending) > 0 })}
	for _, i := range chosen {
		m.Tests = append(m.Tests, j.tests[i].Test)
	}
	return m
}

func (j *judge) tally(r *Report) {
	for _, t := range j.trials {
		s := Survivor{Mutant: Mutant{j.source, t.script}, Reason: t.result.Reason, Limited: t.limited}
		switch {
		case t.embedding:
			r.Counts.Embedding++
			continue
		case len(t.killers) > 0:
			r.Counts.Killed++
			continue
		case t.result.Verdict == equiv.Equivalent:
			s.Status = Equivalent
			r.Counts.Equivalent++
		case t.result.Verdict == equiv.Differs && len(t.pending) == 0:
			s.Status, s.Test = Survived, new(j.program.Encode(t.result.Test))
			r.Counts.Survived++
		default:
			if s.Status = Unknown; !t.result.Final {
				s.Reason = "time ran out"
			}
			r.Counts.Unknown++
		}
		r.Survivors = append(r.Survivors, s)
	}
}
