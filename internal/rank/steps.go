package rank

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Remarks gives, for each label of a word but ε, what its line of source does
// not tell: "new turn" of a loop, "new call" of a handler, "thread 2", "err from conn.Write".
func (k *Ranker) Remarks(w kwords.Word) []string {
	w = w.Unpadded()
	remarks := make([]string, len(w))
	for i, label := range w {
		g := k.cfgOf(label)
		if thread := k.report.Graph.Info(label).Thread; thread > 0 { // the loops of a product are not those of the source
			remarks[i] = "thread " + strconv.Itoa(thread)
			continue
		}
		if g == nil || len(g.arcs[label]) == 0 {
			continue
		}
		var said []string
		at, before := g.arcs[label][0], g.path(w[:i+1])
		if before != nil {
			s := before[i-1]
			switch at = s.last; {
			case s.reenters:
				said = append(said, "new call")
			case s.loop >= 0 && (k.report.Graph.Info(label).Kind != lts.False || g.staysIn(s.loop, at.To)):
				said = append(said, "new turn")
			}
		}
		for _, v := range g.Steps[at.from].Reads {
			if !g.Vars[v].Status || k.belongsToOtherCase(g.Vars[v].Name, label, g.Steps[at.from].Out) {
				continue
			}
			calls := g.callsThatSet(v, at.from, before)
			quoted := func(call string) bool { return strings.Contains(k.report.Graph.Info(label).Text, call+"(") }
			if len(calls) > 0 && len(calls) <= maxCalls && !slices.ContainsFunc(calls, quoted) {
				said = append(said, g.Vars[v].Name+" from "+strings.Join(calls, " or "))
			}
		}
		remarks[i] = strings.Join(said, ", ")
	}
	return remarks
}

// belongsToOtherCase reports whether, of the outcomes of a decision, only others than a label name a variable.
func (k *Ranker) belongsToOtherCase(name string, label lts.Label, outcomes []Edge) bool {
	names := func(e Edge) bool {
		isGap := func(r rune) bool { return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return slices.Contains(strings.FieldsFunc(k.report.Graph.Info(e.Label).Text, isGap), name)
	}
	isCase := func(e Edge) bool { return k.report.Graph.Info(e.Label).Kind == lts.Case }
	return !names(Edge{Label: label}) && slices.ContainsFunc(outcomes, func(e Edge) bool { return isCase(e) && names(e) })
}

// maxCalls is how many calls a remark names.
const maxCalls = 3

// callsThatSet names the calls from which a variable may have its value at a
// step, having come by a path that may be empty. It names none unless it can name all.
func (g *cfg) callsThatSet(v, at int, p path) (calls []string) {
	for _, s := range slices.Backward(p) {
		if s.forks {
			break
		}
		for _, step := range slices.Backward(s.steps) {
			if slices.Contains(g.Steps[step].Writes, v) {
				return slices.DeleteFunc([]string{g.Steps[step].Call}, func(call string) bool { return call == "" })
			}
		}
		at = s.first.from
	}
	seen := map[int]bool{}
	for todo := slices.Clone(g.into[at]); len(todo) > 0; todo = todo[1:] {
		switch s := &g.Steps[todo[0]]; {
		case seen[todo[0]]:
		case !slices.Contains(s.Writes, v):
			todo = append(todo, g.into[todo[0]]...)
		case s.Call == "":
			return nil
		case !slices.Contains(calls, s.Call):
			calls = append(calls, s.Call)
		}
		seen[todo[0]] = true
	}
	slices.Sort(calls)
	return calls
}
