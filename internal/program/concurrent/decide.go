package concurrent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/limit"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/program/chain"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// longSchedule is the length from which a witness is folded into a cycle, if it can be.
const longSchedule = 48

// maxAfterwards is how many steps after its last word a generated test has to end, or to show that it diverges.
const maxAfterwards = 2000

// question is the search, asked about the words that a ledger has open.
type question struct {
	*program.Subject
	graph *lts.Graph
	asker *coverage.Ledger
}

func (q question) Graph() *lts.Graph { return q.graph }

// Decide first takes over what the user's tests have run, which the engines might never find.
func (q question) Decide(ctx context.Context, ledger *coverage.Ledger) {
	run := kwords.NewSet(ledger.Options().K)
	for w := range ledger.Open() {
		if q.asker.Feasible(w) {
			run.Add(w)
		}
	}
	standIn := lts.Test{Inputs: map[string]lts.Value{}}
	for _, input := range q.Describe().Inputs {
		standIn.Inputs[input.Name] = "0"
	}
	ledger.WitnessBy(ctx, standIn, func(context.Context, lts.Test, lts.RunOptions) (lts.Run, *kwords.Set) { return lts.Run{}, run })
	q.Subject.Decide(ctx, ledger)
}

// Decide has the engines decide the search, and then converts and replays their witnesses.
func (s *subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	if ledger.Settled() {
		return
	}
	opts := ledger.Options()
	opts.PassingOnly = false
	report, err := coverage.Measure(ctx, question{s.searched, s.graph, ledger}, nil, opts)
	if err != nil { // too many words, which the caller then finds too
		return
	}
	for _, note := range report.Subject.Notes[len(s.searched.Describe().Notes):] {
		ledger.Note(note)
	}
	var found []*lts.Test
	shows := map[*lts.Test][]kwords.Word{}
	for length := 1; length <= report.K; length++ {
		for e := range report.Level(length) {
			if e.Status == coverage.Infeasible {
				ledger.Refute(e.Word, s.reword(e))
			} else if e.Status == coverage.Missing && !ledger.Feasible(e.Word) {
				if shows[e.Witness] = append(shows[e.Witness], e.Word); len(shows[e.Witness]) == 1 {
					found = append(found, e.Witness)
				}
			}
		}
	}
	for _, w := range report.Contradictions {
		ledger.Refute(w, "an engine has refuted it")
	}

	opts.Progress("replaying the schedules")
	replays, cancel := overtime(ctx, opts)
	defer cancel()
	var tests []lts.Test
	for i := 0; i < len(found) && replays.Err() == nil; i++ {
		tests = append(tests, s.witnesses(replays, *found[i], shows[found[i]], report.K)...)
	}
	slices.SortStableFunc(tests, func(a, b lts.Test) int { return cmp.Compare(a.NumEvents(), b.NumEvents()) })
	for i := 0; i < len(tests) && replays.Err() == nil; i++ {
		s.offer(replays, ledger, tests[i])
	}
}

// overtime returns the context for converting what the search has found, which may have taken all the time.
func overtime(ctx context.Context, opts coverage.Options) (context.Context, context.CancelFunc) {
	extra := cmp.Or(opts.Timeout, coverage.DefaultTimeout) / 4
	if end, timed := ctx.Deadline(); timed && !opts.Deadline.IsZero() {
		extra = min(extra, opts.Deadline.Sub(end)/2) // the rest is for what comes next
	}
	return limit.Overtime(ctx, extra)
}

// offer gives the ledger a test. One that comes to a fault after its schedule has run out gets
// the rest of that spelled, since the ledger would not count the switches of threads that take turns.
func (s *subject) offer(ctx context.Context, ledger *coverage.Ledger, test lts.Test) {
	var spelled *lts.Test
	ledger.WitnessBy(ctx, test, func(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
		run, words := s.Run(ctx, test, opts)
		if run.End == lts.Faulted && run.Steps <= maxConverted {
			spelled = s.spelledOut(test)
			run.Rejected = spelled != nil
		}
		return run, words
	})
	if spelled != nil {
		ledger.Witness(ctx, *spelled)
	}
}

// unreachedNode is how the prover speaks of a node. Many of the search's stand for one statement.
var unreachedNode = text.Pattern(`no run gets to this statement at line \d+: `)

// reword makes a reason one about the program, and not about its lowering.
func (s *subject) reword(e coverage.Entry) string {
	if len(e.Word) == 1 && e.Word[0] == s.system.Deadlock && strings.Contains(e.Reason, ";") {
		return "wherever every thread is at an await, the invariants there show that one of the conditions holds"
	}
	return unreachedNode().ReplaceAllString(e.Reason, "")
}

// witnesses converts a test of the search, as far as it takes to show some words.
func (s *subject) witnesses(ctx context.Context, found lts.Test, words []kwords.Word, k int) (tests []lts.Test) {
	run, shown := s.searched.Run(ctx, found, lts.RunOptions{K: k, WordsOnly: true})
	steps := int64(0)
	for _, w := range words {
		if id, ok := shown.Find(w); ok {
			steps = max(steps, shown.Arrival(id))
		}
	}
	test, moves := s.fromSearch(found, steps)
	test.Steps = int64(len(moves)) + 1 // a deadlock is a step, and no move
	tests = append(tests, test)
	if folded := fold(test); test.NumEvents() >= longSchedule && 2*folded.NumEvents() < test.NumEvents() {
		if steps > maxFollowed {
			folded.Steps = test.Steps * (steps/maxFollowed + 2)
		}
		tests = append(tests, folded)
	}
	if decoded, _ := s.search.Decode(found); run.End == lts.Faulted && steps == run.Steps && steps <= maxFollowed {
		reordered := s.system.Test(decoded.Inputs, s.system.FewerSwitches(decoded.Inputs, moves))
		reordered.Steps = test.Steps
		tests = append(tests, reordered)
	}
	return tests
}

// Generate chains words in the search, led by the witnesses.
func (s *subject) Generate(ctx context.Context, report *coverage.Report, opts coverage.Options) (tests []lts.Test, notes []string) {
	var targets []chain.Target
	converted := map[*lts.Test]*lts.Test{}
	for e := range report.Words(report.K) {
		if e.Status == coverage.Missing && converted[e.Witness] == nil && ctx.Err() == nil {
			moves := 0
			converted[e.Witness] = new(s.toSearch(*e.Witness, func(unscheduled bool) bool {
				moves++
				return !unscheduled && moves <= min(maxConverted, 8*e.Witness.NumEvents()+len(s.system.Nodes))
			}))
		}
		if e.Status == coverage.Missing && converted[e.Witness] != nil {
			targets = append(targets, chain.Target{Word: e.Word, Witness: converted[e.Witness]})
		}
	}
	chains, notes := s.searched.Chain(ctx, report.K, targets, opts)
	converting, cancel := overtime(ctx, opts)
	defer cancel()
	for i := 0; i < len(chains) && converting.Err() == nil; i++ {
		// The last thread may go on for ever, with no word left to show.
		run, _ := s.searched.Run(converting, chains[i], lts.RunOptions{K: report.K, Steps: maxFollowed, WordsOnly: true})
		test, moves := s.fromSearch(chains[i], run.LastNewWordAt)
		// Threads that count for ever would take each test to the bound on steps.
		needed := int64(len(moves)) + 1
		if run, _ = s.Run(converting, test, lts.RunOptions{Steps: needed + maxAfterwards}); run.End == lts.Truncated {
			test.Steps = needed
		}
		tests = append(tests, test)
	}
	return tests, notes
}
