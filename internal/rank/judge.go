package rank

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// history is what the runs have done, as far as ranking asks.
type history struct {
	reached  map[lts.Label]bool    // a run came to where the label is emitted
	passed   map[lts.Label]bool    // and went on from there, by some way
	called   map[int]bool          // by unit: one of its labels has run
	lacking  map[int]bool          // by unit: a branch that does more than panic has not run
	together map[[2]lts.Label]bool // the first and last labels of each covered word of three or more
}

func (k *Ranker) readHistory() *history {
	r, g := k.report, k.report.Graph
	h := &history{map[lts.Label]bool{}, map[lts.Label]bool{}, map[int]bool{}, map[int]bool{}, map[[2]lts.Label]bool{}}
	ran := make([]bool, g.NumLabels())
	for e := range r.Level(1) {
		label, unit := e.Word[0], g.Info(e.Word[0]).Unit
		ran[label] = k.ran(e.Word)
		h.called[unit] = h.called[unit] || ran[label]
		if (e.Status == coverage.Missing || e.Status == coverage.Unknown) && !k.branchOf(label).panics {
			h.lacking[unit] = true
		}
	}
	var todo []lts.Node
	for _, u := range g.Units() {
		todo = append(todo, u.Start)
	}
	for seen := map[lts.Node]bool{}; len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		waiting := len(todo)
		for _, e := range g.Out(todo[0]) {
			if h.reached[e.Label] = true; e.Label == lts.Silent || ran[e.Label] {
				todo = append(todo, e.To)
			}
		}
		for _, e := range g.Out(todo[0]) {
			h.passed[e.Label] = h.passed[e.Label] || len(todo) > waiting
		}
	}
	for length := 3; length <= r.K && k.source != nil; length++ {
		for e := range r.Level(length) {
			if e.Status == coverage.Covered {
				h.together[[2]lts.Label{e.Word[0], e.Word[length-1]}] = true
			}
		}
	}
	return h
}

func (k *Ranker) branchOf(label lts.Label) *branch {
	if g := k.cfgOf(label); g != nil && len(g.arcs[label]) > 0 {
		return g.branch(g.arcs[label][0])
	}
	return &branch{}
}

// helperFolder matches the folders that by custom hold examples, or support for tests.
var helperFolder = text.Pattern(`(^|/)(_?examples?|testdata|testing|([^/]+[-_])?tests?|e2e|test_?(util|helper)s?|mocks?|fakes?)(/|$)`)

func (k *Ranker) judge(e coverage.Entry) Item {
	w, graph := e.Word.Unpadded(), k.report.Graph
	last := w[len(w)-1]
	info, g := graph.Info(last), k.cfgOf(last)
	it := Item{Entry: e, tier: unranked, thorough: !k.lacking[info.Unit], topic: topic{label: last}}
	switch {
	case info.Kind == lts.Fault:
		it.tier, it.Why = faulting, "it ends in a fault"
	case len(w) < len(e.Word) && len(w) == 1:
		it.tier, it.Why = independent, "every run was cut short between this step and the end"
	case len(w) == 1:
		k.judgeBranch(&it, g)
	case g != nil && switchesThreads(graph, w):
		k.judgeInterleaving(&it, g, w)
	default:
		k.judgeSequence(&it, g, w)
	}
	switch b := k.branchOf(last); {
	case it.tier == faulting:
	case b.panics:
		it.tier, it.Why = cosmetic, "it only leads to a panic"
	case g != nil && g.Formats:
		it.tier, it.Why = cosmetic, "its function only formats text"
	case b.prints && (len(w) == 1 || it.Minor()):
		it.tier, it.Why = cosmetic, "it only leads to printing or logging"
	}
	if graph.Units()[info.Unit].Group != "" && (g != nil && g.Helper || helperFolder().MatchString(filepath.ToSlash(filepath.Dir(info.Pos.File)))) {
		it.tier, it.weight = serving, 100*int(serving-it.tier)+it.weight
	}
	return it
}

func (k *Ranker) judgeBranch(it *Item, g *cfg) {
	label, graph := it.Word[0], k.report.Graph
	info, b := graph.Info(label), k.branchOf(label)
	unit := graph.Units()[info.Unit]
	it.weight, it.thorough = len(b.steps), false
	switch {
	case !k.reached[label]:
		it.tier, it.Why = independent, "no test comes this far"
		return
	case !k.called[info.Unit] && unit.Group != "":
		it.tier, it.Why, it.topic = medium, "no test calls "+unit.Name, topic{unit: info.Unit}
		if info.Kind != lts.Entry { // a call that blocks or panics before its first label leaves no trace
			it.Why += ", or none gets past this decision"
		}
		if unit.Name == "main.main" { // tests seldom can
			it.tier = weak
		}
		if g != nil { // any call will do, so its first outcome stands for it
			it.weight = min(len(g.Steps), maxBranch)
		}
		return
	case info.Kind == lts.Statement:
		it.Why = "tests come this far, but none takes this step"
	case !k.passed[label]:
		it.Why = "no test gets past this decision, by any way"
	default:
		it.Why = "tests come to this decision, but none goes this way"
	}
	if g == nil || len(g.arcs[label]) == 0 {
		return
	}
	it.tier = weak
	for _, at := range b.steps {
		s := &g.Steps[at]
		if len(s.Writes) > 0 && g.Vars[s.Writes[0]].Shared && s.Role != Advances {
			it.tier, it.Why = strong, fmt.Sprintf("no test goes this way, on which %s writes %s", place(s, info.Pos), g.Vars[s.Writes[0]].Name)
			return
		}
		if len(s.Writes)+len(s.MayWrite) > 0 || len(s.Out) > 1 {
			it.tier = medium
		}
	}
}

func (k *Ranker) judgeSequence(it *Item, g *cfg, w kwords.Word) {
	graph := k.report.Graph
	it.Why = "its parts have all run, but never one after the other"
	if !k.isMinimal(it.Word) {
		it.Why = "a part of it has not run either"
	}
	var p path
	if g != nil {
		p = g.path(w)
	}
	if p == nil {
		if state, _ := graph.Caption(k.report.EdgesOf(w)[len(w)-1].From); state != "" && k.isMinimal(it.Word) {
			it.Why = "tests leave " + text.Shorten(state, 60) + " this way, but never after coming to it that way"
		}
		return
	}
	d, last := g.strongest(p), graph.Info(w[len(w)-1])
	if len(w) > 2 && len(slices.Compact(slices.Clone(w))) == 1 && !g.spansEvents(p) {
		d = dependence{} // two turns have shown what one passes to the next
	}
	if it.weight = d.weight(); it.weight == 0 {
		k.judgeWithoutFlow(it, g, w, p)
		return
	}
	it.Why, it.topic = g.explain(d, last), topic{unit: last.Unit, from: d.read, to: p.last().from}
	if g.isDoubtful(d, p) {
		it.weight = max(it.weight-2, 1)
	}
	if len(w) > 2 && k.together[[2]lts.Label{w[0], w[len(w)-1]}] {
		it.weight-- // its ends have met, by another way
	}
	switch {
	case it.weight >= 5:
		it.tier = strong
	case it.weight >= 3 && d.use.how > updated:
		it.tier = medium
	default:
		it.tier = weak
	}
}

// judgeWithoutFlow judges a sequence in which no value flows to the last step.
func (k *Ranker) judgeWithoutFlow(it *Item, g *cfg, w kwords.Word, p path) {
	graph, end := k.report.Graph, p.last()
	last := graph.Info(w[len(w)-1])
	opposite := slices.IndexFunc(w, func(l lts.Label) bool { return contradicts(graph.Info(l), last) })
	switch common := g.commonInput(p); {
	case g.spansEvents(p):
		it.tier, it.Why = unranked, "tests have each of these events, but never in this order"
	case p.turns():
		it.tier, it.Why = counting, "only the position in a loop seems new"
	case opposite >= 0 && g.Steps[end.from].Call == "":
		it.tier = counting
		it.Why = fmt.Sprintf("lines %d and %d test the same, and nothing between seems to change it, so it may be infeasible",
			graph.Info(w[opposite]).Pos.Line, last.Pos.Line)
	case common != "":
		it.tier, it.weight = independent, 1
		it.Why = fmt.Sprintf("%s and %s both depend on %s, so it is a corner case or infeasible",
			place(&g.Steps[p[0].first.from], last.Pos), place(&g.Steps[end.from], last.Pos), common)
	case g.leavesLoop(end):
		it.tier, it.Why = counting, "only a loop that makes no turn seems new"
	default:
		it.tier, it.Why = independent, "its steps seem independent: the last reads nothing that the others write"
	}
}

// contradicts reports whether two labels are opposite outcomes of conditions that are spelled alike.
func contradicts(a, b lts.LabelInfo) bool {
	return a.Text == b.Text && (a.Kind == lts.True && b.Kind == lts.False || a.Kind == lts.False && b.Kind == lts.True)
}
