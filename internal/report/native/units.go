package native

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
)

const (
	roomForGroups = 40
	roomForUnits  = 15
)

// tally is the score of a function or a package, at the report's k and at k=1.
type tally struct {
	name            string
	words, branches coverage.Counts
	units           []*tally // of a package
	hidden          bool
}

func (t *tally) uncovered() int { return t.words.Obligations() - t.words.Covered }

// tallies returns the packages, each with its functions, in the order of the graph.
func tallies(r *coverage.Report) (groups, units []*tally) {
	groupOf, byName := []*tally{}, map[string]*tally{}
	for _, u := range r.Graph.Units() {
		if u.Group == "" {
			return nil, nil
		}
		if byName[u.Group] == nil {
			byName[u.Group] = &tally{name: u.Group}
			groups = append(groups, byName[u.Group])
		}
		t := &tally{name: u.Name}
		if u.MaxK > 0 && u.MaxK < r.K {
			t.name += " (k=" + strconv.Itoa(u.MaxK) + ")"
		}
		units, groupOf = append(units, t), append(groupOf, byName[u.Group])
		byName[u.Group].units = append(byName[u.Group].units, t)
	}
	for e := range r.Words(r.K) {
		i := r.Graph.Info(e.Word[0]).Unit
		units[i].words.Add(e.Status)
		groupOf[i].words.Add(e.Status)
	}
	for e := range r.Words(1) {
		i := r.Graph.Info(e.Word[0]).Unit
		units[i].branches.Add(e.Status)
		groupOf[i].branches.Add(e.Status)
	}
	return groups, units
}

// units gives the scores by package and function. Where there is no room for
// all, it shows those with the most words left to cover.
func (p ReportPage) units() {
	groups, units := tallies(p.report)
	if !p.All { // as with --diff, which leaves most functions nothing to cover
		idle := func(t *tally) bool { t.hidden = t.words.Obligations() == 0; return t.hidden }
		groups, units = slices.DeleteFunc(groups, idle), slices.DeleteFunc(units, idle)
	}
	if len(groups) == 0 {
		return
	}
	hidden := p.hideBest(groups, roomForGroups) + p.hideBest(units, roomForUnits)
	rows := [][]string{{"", "words", "", "branches"}}
	row := func(indent string, t *tally) {
		rows = append(rows, []string{
			indent + p.Shorten(t.name, 70), scoreOf(t.words),
			text.Number(t.words.Covered) + " of " + text.Number(t.words.Obligations()), scoreOf(t.branches),
		})
	}
	for _, g := range groups {
		if g.hidden && !slices.ContainsFunc(g.units, func(u *tally) bool { return !u.hidden }) {
			continue
		}
		if row("", g); g.hidden {
			hidden--
		}
		for _, u := range g.units {
			if !u.hidden {
				row("  ", u)
			}
		}
	}
	p.Heading("By package and function")
	p.Table("  ", rows)
	p.More(hidden)
}

// scoreOf does not give 100% to a function that has nothing to cover.
func scoreOf(c coverage.Counts) string {
	if c.Obligations() == 0 {
		return "-"
	}
	return render.Percent(c.Score())
}

func (p ReportPage) hideBest(list []*tally, room int) (hidden int) {
	worstFirst := slices.SortedStableFunc(slices.Values(list), func(a, b *tally) int { return cmp.Compare(b.uncovered(), a.uncovered()) })
	for _, t := range worstFirst[p.Shown(len(list), room):] {
		t.hidden = true
		hidden++
	}
	return hidden
}

// InUnit puts a word's function before a remark on it, if the subject has functions.
func (p ReportPage) InUnit(w kwords.Word, remark string) string {
	g := p.report.Graph
	if u := g.Units()[g.Info(w[0]).Unit]; u.Group != "" {
		return strings.TrimSpace("in " + text.Safe(u.Name) + " " + remark)
	}
	return remark
}
