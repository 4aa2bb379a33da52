package rank

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// switchesThreads reports whether a word has steps of more than one thread.
func switchesThreads(graph *lts.Graph, w kwords.Word) bool {
	return slices.ContainsFunc(w, func(l lts.Label) bool { return graph.Info(l).Thread != graph.Info(w[0]).Thread })
}

// judgeInterleaving ranks a word of several threads by its conflicts: steps of
// two threads on one variable, of which at least one writes it. Others commute.
func (k *Ranker) judgeInterleaving(it *Item, g *cfg, w kwords.Word) {
	graph := k.report.Graph
	it.tier, it.Why = independent, "its threads seem independent here: neither writes what the other touches"
	for j, second := range slices.Backward(w) {
		for i, first := range w[:j] {
			if graph.Info(first).Thread == graph.Info(second).Thread || len(g.arcs[first]) == 0 || len(g.arcs[second]) == 0 {
				continue
			}
			a, b := g.arcs[first][0].from, g.arcs[second][0].from
			why := g.conflict(a, b, graph.Info(second))
			t := medium
			if i == 0 && j == len(w)-1 {
				t = strong
			}
			if why != "" && t < it.tier {
				it.tier, it.Why, it.topic = t, why, topic{from: a, to: b}
			}
		}
	}
}

// conflict says how step b, which emits a label, conflicts with step a before it, or returns "".
func (g *cfg) conflict(a, b int, label lts.LabelInfo) string {
	first, second := &g.Steps[a], &g.Steps[b]
	for _, c := range []struct {
		before, after []int
		does, then    string
	}{
		{first.Writes, second.Reads, "writes", readVerb(label)},
		{first.Reads, second.Writes, "reads", "then changes"},
		{first.Writes, second.Writes, "writes", "overwrites"},
	} {
		for _, v := range c.before {
			if g.Vars[v].Name != "" && slices.Contains(c.after, v) {
				return fmt.Sprintf("%s %s %s, which %s %s", place(first, label.Pos), c.does, g.Vars[v].Name, place(second, label.Pos), c.then)
			}
		}
	}
	return ""
}
