package diagram

import (
	"slices"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

func safe(id string) string { return text.Safe(text.Shorten(id, 80)) }

// settlePseudostates finds the end marks, and the history states that are only
// drawn as such. It makes a plain state of each choice, fork or join that
// leads nowhere.
func (l *lowering) settlePseudostates() {
	holdsStates := map[*chart.State]bool{}
	for _, s := range l.States {
		holdsStates[s.Parent] = true
	}
	for _, s := range l.States {
		kind, drawnAsHistory := historyKinds[s.Caption]
		switch {
		case holdsStates[s] && l.isPseudo(s):
			l.fail(s.Pos, "%s is a choice, fork, join or history, so it cannot hold states; give the composite state its own id", safe(s.ID))
		case l.roles[s] == endMark && s.Parent.Named() != l.Root:
			l.endMarks[s.Parent.Named()] = append(l.endMarks[s.Parent.Named()], s)
		case drawnAsHistory && s.Kind == chart.Plain && s.Parent != l.Root && !holdsStates[s] && !slices.ContainsFunc(l.out[s], func(a *arrow) bool { return !a.isBare() }):
			s.Kind = kind
			l.note("these are read as history states", s.ID, s.Pos)
		case anyState().MatchString(s.ID) && len(l.out[s]) > 0 && !holdsStates[s]:
			l.leaveOut("these seem to stand for other states, but are read as states of their own; draw a composite state around those instead", s.ID, s.Pos)
		case l.isPseudo(s) && !s.IsHistory() && len(l.out[s]) == 0:
			s.Kind = chart.Plain
			delete(l.roles, s)
		}
	}
}

var anyState = text.Pattern(`(?i)^(?:\*|any|any[\w ]*states?)$`)

var historyKinds = map[string]chart.Kind{"H": chart.ShallowHistory, "H*": chart.DeepHistory, "[H]": chart.ShallowHistory, "[H*]": chart.DeepHistory}

// targets returns the states that an arrow to s enters, which for a fork are its branches.
func (l *lowering) targets(s *chart.State, pos lts.Pos) []*chart.State {
	if l.roles[s] != fork {
		return []*chart.State{s}
	}
	var targets []*chart.State
	seen := map[*chart.State]bool{s: true}
	for forks := []*chart.State{s}; len(forks) > 0; forks = forks[1:] {
		for _, a := range l.out[forks[0]] {
			switch {
			case seen[a.to]:
			case l.roles[a.to] == fork:
				forks = append(forks, a.to)
			default:
				targets = append(targets, a.to)
			}
			seen[a.to] = true
		}
	}
	if len(targets) == 0 {
		l.fail(pos, "the fork %s leads only to forks; give it branches", safe(s.ID))
		return []*chart.State{s}
	}
	return targets
}

// wrapForks gives regions to each fork whose branches are not drawn in any.
func (l *lowering) wrapForks() {
	for _, s := range l.States {
		if l.roles[s] == fork && l.err == nil {
			l.wrapFork(s)
		}
	}
}

// wrapFork makes a region of each branch: the states that it alone leads to.
func (l *lowering) wrapFork(f *chart.State) {
	targets := slices.DeleteFunc(l.targets(f, f.Pos), func(s *chart.State) bool { return l.roles[s] == join || l.roles[s] == endMark })
	if len(targets) == 0 {
		return
	}
	scope := chart.CommonAncestor(targets...)
	var heads []*chart.State
	for _, target := range targets {
		if head := scope.ChildToward(target); head != nil && !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	if scope.Kind != chart.Parallel && len(heads) > 1 {
		owners := l.branchOwners(scope, heads)
		parallel := l.add("", scope, f.Pos)
		parallel.Kind = chart.Parallel
		regions := map[*chart.State]*chart.State{}
		for _, head := range heads {
			region := l.add("", parallel, f.Pos)
			region.Initial, regions[head] = []*chart.Transition{{Source: region, Targets: []*chart.State{head}, Pos: f.Pos}}, region
		}
		for s, head := range owners {
			if head != nil && l.roles[s] != endMark && !s.IsHistory() {
				s.Parent = regions[head]
			}
		}
	}
	all := l.targets(f, f.Pos)
	for i, a := range all {
		for _, b := range all[:i] {
			if !chart.Orthogonal(a, b) && !a.Contains(b) && !b.Contains(a) {
				l.fail(f.Pos, "the fork %s enters %s and %s, which cannot be active together; give each branch a state in a region of its own, or draw a choice", safe(f.ID), safe(b.ID), safe(a.ID))
			}
		}
	}
}

// branchOwners maps each child of scope that is reached to the one head that
// reaches it, or to nil if several do, or an arrow from outside.
func (l *lowering) branchOwners(scope *chart.State, heads []*chart.State) map[*chart.State]*chart.State {
	next := map[*chart.State][]*chart.State{} // with nil for the outside
	for _, a := range l.arrows {
		if to := scope.ChildToward(a.to); to != nil && !slices.Contains(heads, to) {
			from := scope.ChildToward(a.from)
			next[from] = append(next[from], to)
		}
	}
	owners := map[*chart.State]*chart.State{}
	for _, head := range append([]*chart.State{nil}, heads...) {
		seen := map[*chart.State]bool{}
		for todo := []*chart.State{head}; len(todo) > 0; todo = todo[1:] {
			if s := todo[0]; !seen[s] {
				seen[s], todo = true, append(todo, next[s]...)
				if _, shared := owners[s]; shared {
					owners[s] = nil
				} else {
					owners[s] = head
				}
			}
		}
	}
	return owners
}

// lowerJoins makes the arrows out of each join wait for one state of each region
// that leads into it. A region waits where its arrow begins if that names no
// event, and otherwise at the join.
func (l *lowering) lowerJoins() {
	type waiting struct {
		join   *chart.State
		needs  [][]*chart.State
		atOnce bool
	}
	var joins []waiting
	dropped := map[*arrow]bool{}
	for _, j := range l.States {
		if l.roles[j] != join {
			continue
		}
		w, groups := waiting{join: j}, byRegion(l.in[j])
		for _, group := range groups {
			var states []*chart.State
			var atJoin *chart.State
			for _, a := range group {
				if a.isBare() && !a.initial && !l.isPseudo(a.from) {
					states, dropped[a] = append(states, l.lastStates(a.from)...), true
					continue
				}
				if atJoin == nil {
					atJoin = l.add(j.ID, regionOf(a, groups, j), j.Pos)
					atJoin.Caption, states = j.Caption, append(states, atJoin)
				}
				a.to = atJoin
			}
			w.needs = append(w.needs, states)
			w.atOnce = w.atOnce || !slices.ContainsFunc(states, func(s *chart.State) bool { return s != atJoin && !l.isEnteredByEvents(s) })
		}
		if len(groups) == 1 && len(groups[0]) > 1 {
			l.note("the arrows into these joins come from no parallel regions, so any one of them is enough", j.ID, j.Pos)
		}
		joins = append(joins, w)
	}
	for _, w := range joins {
		if len(w.needs) == 0 {
			continue
		}
		for _, a := range l.out[w.join] {
			a.from, a.needs, a.atOnce = chart.CommonAncestor(slices.Concat(w.needs...)...), w.needs, w.atOnce && len(l.out[w.join]) == 1
		}
	}
	l.drop(dropped)
}

func (l *lowering) drop(arrows map[*arrow]bool) {
	if len(arrows) == 0 {
		return
	}
	var kept []arrow
	for i := range l.arrows {
		if !arrows[&l.arrows[i]] {
			kept = append(kept, l.arrows[i])
		}
	}
	l.arrows = kept
	l.index()
}

// byRegion groups arrows whose sources cannot be active together.
func byRegion(arrows []*arrow) (groups [][]*arrow) {
	for _, a := range arrows {
		i := slices.IndexFunc(groups, func(group []*arrow) bool {
			return !slices.ContainsFunc(group, func(other *arrow) bool { return chart.Orthogonal(other.from, a.from) })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], a)
	}
	return groups
}

// regionOf returns the widest state that holds an arrow's source and that of no other group.
func regionOf(a *arrow, groups [][]*arrow, j *chart.State) *chart.State {
	if len(groups) == 1 {
		return j.Parent
	}
	region := a.from
	for region.Parent != nil && !slices.ContainsFunc(groups, func(group []*arrow) bool {
		return !slices.Contains(group, a) && region.Parent.Contains(group[0].from)
	}) {
		region = region.Parent
	}
	return region
}

func (l *lowering) isEnteredByEvents(s *chart.State) bool {
	return !slices.ContainsFunc(l.in[s], func(a *arrow) bool { return a.initial || l.roles[a.from] == fork || a.isBare() && !l.isPseudo(a.from) })
}

// ends lists, for each region of s that has an end mark, the states at which it is complete.
func (l *lowering) ends(s *chart.State) (regions [][]*chart.State) {
	for _, mark := range l.endMarks[s] {
		states := []*chart.State{mark}
		for _, a := range l.in[mark] {
			if a.isBare() && !a.initial && !l.isPseudo(a.from) && s.ChildToward(a.from) != nil {
				states = append(states, l.lastStates(a.from)...)
			}
		}
		i := slices.IndexFunc(regions, func(other []*chart.State) bool { return other[0].Parent == mark.Parent })
		if i < 0 {
			i, regions = len(regions), append(regions, nil)
		}
		regions[i] = append(regions[i], states...)
	}
	return regions
}

// lastStates lists the states from which an arrow with no event leaves s.
func (l *lowering) lastStates(s *chart.State) []*chart.State {
	if regions := l.ends(s); len(regions) == 1 {
		return regions[0]
	}
	return []*chart.State{s}
}

// lowerCompletions makes an arrow with no event leave a composite state only
// when that is complete: at once from its end marks, and as a step from a state
// whose own arrow to the end has no event.
func (l *lowering) lowerCompletions() {
	var arrows []arrow
	for _, a := range l.arrows {
		if !a.initial && !a.internal && a.needs == nil && l.endMarks[a.from] != nil && l.namesNoEvent(&a) {
			marks, atStates := l.ends(a.from), false
			for i, states := range marks {
				marks[i] = slices.DeleteFunc(states, func(s *chart.State) bool {
					atStates = atStates || l.roles[s] != endMark
					return l.roles[s] != endMark
				})
			}
			rivals := slices.ContainsFunc(l.out[a.from], func(other *arrow) bool {
				return other.to != a.to && l.namesNoEvent(other) && !l.mentionsVariable(other.label)
			})
			if !rivals && !slices.ContainsFunc(marks, l.areBypassed) {
				completion := a
				completion.needs, completion.atOnce = marks, true
				if arrows = append(arrows, completion); !atStates {
					continue
				}
			}
			a.needs = l.ends(a.from)
		}
		if l.roles[a.to] != endMark || !a.isBare() || a.initial || a.atOnce || l.isPseudo(a.from) {
			arrows = append(arrows, a)
		} else if a.to.Parent == l.Root && slices.ContainsFunc(l.out[a.from], func(other *arrow) bool { return l.roles[other.to] != endMark || !other.isBare() }) {
			l.note("a run ends only in a state with no way out, so these arrows to an end are left out", a.String(), a.pos)
		}
	}
	l.arrows = arrows
	l.index()
}

// areBypassed reports whether no transition enters any of some end marks.
func (l *lowering) areBypassed(marks []*chart.State) bool {
	return !slices.ContainsFunc(marks, func(mark *chart.State) bool {
		return slices.ContainsFunc(l.in[mark], func(a *arrow) bool {
			return !a.isBare() || a.initial || a.atOnce || l.isPseudo(a.from) || l.endMarks[a.from] != nil
		})
	})
}

func (l *lowering) namesNoEvent(a *arrow) bool {
	triggers := l.parseLabel(*a, l.spaced).triggers
	return len(triggers) == 1 && triggers[0].input == ""
}
