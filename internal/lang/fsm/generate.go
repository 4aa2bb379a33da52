package fsm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm/postman"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Generate returns a postman's tour of the words that are not covered: the
// fewest events, and then the fewest tests. Its note says whether that is proved.
func (s *Subject) Generate(ctx context.Context, report *coverage.Report, opts coverage.Options) ([]lts.Test, []string) {
	if !s.isDeterministic() {
		return s.chooseWitnesses(ctx, report, opts), []string{
			"the model is nondeterministic, so these tests are not shown to be the shortest, and a system may go another way than they foresee",
		}
	}
	g := s.newWordGraph(report)
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, coverage.DefaultTimeout))
	defer cancel()
	tour := postman.Solve(ctx, g.nodes, g.arcs)
	if opts.MaxLength > 0 {
		tour = tour.Split(g.nodes, g.arcs, opts.MaxLength)
	}
	var tests []lts.Test
	for _, walk := range tour.Walks {
		events := make([]event, len(walk))
		for i, step := range walk {
			events[i] = s.eventFor(g.taken[step])
		}
		tests = append(tests, s.test(events, opts))
	}
	if len(tests) == 0 {
		return nil, nil
	}
	notes := []string{describeTour(tour, g.narrowed, ctx.Err() != nil)}
	if s.sharesInputs {
		notes = append(notes, "only outputs tell some transitions apart, so the tests name those outputs, and a system may go another way than they foresee")
	}
	return tests, notes
}

func describeTour(tour postman.Tour, narrowed, timedOut bool) string {
	size := text.Count(tour.Length, "event") + " in " + text.Count(len(tour.Walks), "test")
	why := "the words that are left lie apart"
	switch {
	case tour.WasSplit:
		return "the tour is split by --max-length into " + size
	case narrowed:
		return "the tour has " + size + ", and is not shown to be the shortest"
	case tour.Shortest:
		return "the tour is the shortest there is: " + size
	case timedOut:
		why = "time ran out"
	}
	return fmt.Sprintf("the tour has %s, and is not shown to be the shortest, since %s; none has fewer than %s",
		size, why, text.Count(tour.AtLeast, "event"))
}

// wordGraph has a node for each state with the k-1 labels before it, or all of
// them in a run that is younger. So each k-word is one arc, or one for each
// hidden state in which it can run.
type wordGraph struct {
	nodes int
	arcs  []postman.Arc
	taken []arc // the transition of each
	// narrowed says that several arcs would do for some word, and one was picked.
	narrowed bool
}

func (a *automaton) newWordGraph(report *coverage.Report) *wordGraph {
	words := kwords.NewSet(report.K)
	wanted := map[kwords.ID]bool{} // without their padding
	for entry := range report.Words(report.K) {
		if entry.Status == coverage.Missing || entry.Status == coverage.Unknown {
			wanted[words.Add(entry.Word.Unpadded())] = true
		}
	}
	// A padded word comes free with any longer one that ends in it.
	free := map[kwords.ID]bool{}
	for id := range wanted {
		free[words.Suffix(id)] = true
	}
	type node struct {
		window kwords.ID
		state  lts.Node
	}
	g, nodes := &wordGraph{}, []node{{kwords.Empty, a.starts[0]}}
	index, placed := map[node]int32{nodes[0]: 0}, map[kwords.ID]bool{}
	for from := 0; from < len(nodes); from++ {
		for _, id := range a.out[nodes[from].state] {
			word := words.Slide(nodes[from].window, a.transitions[id].label)
			next := node{word, a.transitions[id].to}
			required := false
			place := func(word kwords.ID) {
				g.narrowed = g.narrowed || placed[word]
				required, placed[word] = required || !placed[word], true
			}
			if words.Len(word) == report.K {
				if next.window = words.Suffix(word); wanted[word] {
					place(word)
				}
			}
			for last := next.window; a.isDeadEnd(next.state) && last != kwords.Empty; last = words.Suffix(last) {
				if wanted[last] && !free[last] {
					place(last)
				}
			}
			to, known := index[next]
			if !known {
				to = int32(len(nodes))
				index[next], nodes = to, append(nodes, next)
			}
			g.arcs = append(g.arcs, postman.Arc{From: int32(from), To: to, Required: required})
			g.taken = append(g.taken, id)
		}
	}
	g.nodes = len(nodes)
	return g
}

// chooseWitnesses takes the witnesses, longest first, whose words are not yet shown.
func (s *Subject) chooseWitnesses(ctx context.Context, report *coverage.Report, opts coverage.Options) []lts.Test {
	var missing []coverage.Entry
	for entry := range report.Words(report.K) {
		if entry.Status == coverage.Missing && (opts.MaxLength == 0 || entry.Witness.NumEvents() <= opts.MaxLength) {
			missing = append(missing, entry)
		}
	}
	slices.SortStableFunc(missing, func(a, b coverage.Entry) int { return b.Witness.NumEvents() - a.Witness.NumEvents() })
	var tests []lts.Test
	shown := kwords.NewSet(report.K)
	for _, entry := range missing {
		if !shown.Has(entry.Word) {
			_, words := s.Run(ctx, *entry.Witness, lts.RunOptions{K: report.K})
			shown.Merge(words, nil)
			tests = append(tests, *entry.Witness)
		}
	}
	return tests
}
