package rank

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// path is the segments of a word.
type path []*segment

// path returns nil for a word of one label, and for one that the flow cannot spell.
func (g *cfg) path(w kwords.Word) (p path) {
	for i := 1; i < len(w); i++ {
		s := g.segment(w[i-1], w[i])
		if s == nil {
			return nil
		}
		p = append(p, s)
	}
	return p
}

func (p path) last() arc { return p[len(p)-1].last }

// turns reports whether the path goes round a loop within one call.
func (p path) turns() bool {
	return slices.ContainsFunc(p, func(s *segment) bool { return s.loop >= 0 && !s.reenters })
}

// spansEvents reports whether a path runs from one event into the next: into
// a new call of a handler, or round a loop in which it waits.
func (g *cfg) spansEvents(p path) bool {
	waits := func(at int) bool { return g.Steps[at].Role == Waits }
	return slices.ContainsFunc(p, func(s *segment) bool {
		return s.reenters || p.turns() && (waits(s.first.from) || waits(s.last.from) || slices.ContainsFunc(s.steps, waits))
	})
}

// writing is how much a write has to do with the order of a word's labels.
type writing int

const (
	always   writing = iota + 1 // it updates shared state on every way to the last step
	optional                    // some other way to the last step lacks it
	chosen                      // and the first label chose it, or it is the index of a new turn
)

// definition is a write on a path.
type definition struct {
	step, variable int
	how            writing
	byCallee       bool
}

// dependence is a def-use pair: a write on a word's path, and a read of it at or after the last step.
type dependence struct {
	definition
	use
	read int // the variable, which may have been computed from the one written
}

var useWeights = [...]int{printed: 0, updated: 0, usedByCallee: 1, used: 2, testedByCallee: 2, tested: 3}

// weight is from 1 to 6, or 0 for no dependence.
func (d dependence) weight() int { return int(d.definition.how) + useWeights[d.use.how] }

// reaching is reaching definitions along one path. It maps each variable to
// the most telling write from which its value at the last step comes.
func (g *cfg) reaching(p path) map[int]definition {
	reach := map[int]definition{}
	first, last, turns := p[0].first, p.last().from, p.turns()
	isStatement := len(g.Steps[first.from].Writes) > 0 && len(g.Steps[first.from].Out) == 1
	run := func(at int, surely, isFirst bool) {
		s := &g.Steps[at]
		if s.Role == Reenters {
			maps.DeleteFunc(reach, func(v int, _ definition) bool { return !g.Vars[v].Shared })
		}
		var from definition
		for _, v := range s.Reads {
			if reach[v].how > from.how {
				from = reach[v]
			}
		}
		write := func(v int, byCallee bool) {
			d := definition{at, v, 0, byCallee}
			switch {
			case g.Vars[v].Name == "", s.Role == Advances && !turns:
			case s.Role == Advances:
				d.how = chosen
			case !g.dominates(at, last) && isFirst && (isStatement || slices.Contains(g.branch(first).steps, at)):
				d.how = chosen
			case !g.dominates(at, last), at == first.from && isFirst && isStatement:
				d.how = optional
			case g.Vars[v].Shared && (byCallee || slices.Contains(s.Reads, v)):
				d.how = always
			}
			if !byCallee && from.how > d.how {
				d = from
			}
			if d.how > reach[v].how || surely && !byCallee {
				reach[v] = d
			}
		}
		for _, v := range s.MayWrite {
			write(v, true)
		}
		for _, v := range s.Writes {
			write(v, false)
		}
	}
	for i, s := range p {
		run(s.first.from, true, i == 0)
		for _, at := range s.steps {
			run(at, !s.forks, i == 0)
		}
	}
	return reach
}

// strongest returns the dependence with the greatest weight, which is 0 if there is none.
func (g *cfg) strongest(p path) (best dependence) {
	reach, last := g.reaching(p), p.last()
	s, uses := &g.Steps[last.from], g.branch(last).uses
	isLoopHead := g.isLoopHead(last.from)
	if g.leavesLoop(last) {
		uses = nil // all ways through a loop come to what follows it
	}
	for _, v := range slices.Sorted(maps.Keys(reach)) {
		d := dependence{reach[v], uses[v], v}
		switch {
		case d.definition.how == 0, isLoopHead && g.Steps[d.definition.step].Role == Advances:
			continue // a loop that tests its own index only counts turns
		case isLoopHead && p[len(p)-1].loop == last.from && !g.dominates(last.from, d.definition.step):
			continue // the first turn has seen what was written before the loop
		case slices.Contains(s.Reads, v):
			d.use = use{last.from, tested}
		case slices.Contains(s.MayRead, v):
			d.use = use{last.from, testedByCallee}
		case d.use.how == 0:
			continue
		}
		if d.weight() > best.weight() || d.weight() == best.weight() && best.byCallee && !d.byCallee {
			best = d
		}
	}
	return best
}

// isDoubtful reports whether a dependence is of a kind whose words are mostly infeasible or dull.
func (g *cfg) isDoubtful(d dependence, p path) bool {
	return d.read != d.variable && g.Vars[d.read].Status || // a call seldom fails for where its operand came from
		g.leavesLoop(p.last()) && !p.turns() || // the value only makes a loop empty
		d.use.how != tested && !p.turns() && !g.spansEvents(p) && g.commonInput(p) != "" // the first outcome may settle the last
}

// commonInput names a variable that the first step of a path tests, and from
// whose value the last step's operands come too. It returns "" if there is none.
func (g *cfg) commonInput(p path) string {
	origins, first := map[int]string{}, &g.Steps[p[0].first.from]
	originOf := func(s *Step) string {
		for _, v := range s.Reads {
			if origins[v] != "" {
				return origins[v]
			}
		}
		return ""
	}
	for _, v := range first.Reads {
		if len(first.Out) > 1 && !g.Vars[v].Holder {
			origins[v] = g.Vars[v].Name
		}
	}
	for _, s := range p {
		for _, at := range s.steps {
			origin := originOf(&g.Steps[at])
			for _, v := range g.Steps[at].Writes {
				origins[v] = origin
			}
		}
	}
	if last := &g.Steps[p.last().from]; len(last.Out) > 1 {
		return originOf(last)
	}
	return ""
}

var useVerbs = [...]string{printed: "prints", updated: "updates", usedByCallee: "may use", used: "uses", testedByCallee: "may test", tested: "tests"}

// explain says "line 31 writes c.credit, which line 40 tests".
func (g *cfg) explain(d dependence, last lts.LabelInfo) string {
	at, verb := last.Pos, useVerbs[d.use.how]
	if d.use.how == tested {
		verb = readVerb(last)
	}
	writer, reader := &g.Steps[d.definition.step], &g.Steps[d.use.step]
	who, writes, what, whom := place(writer, at), "writes", g.Vars[d.variable].Name, place(reader, at)
	switch {
	case d.byCallee:
		who, writes = writer.Call+" at "+who, "may write"
	case writer.Role == Advances:
		writes = "advances"
	}
	if name := g.Vars[d.read].Name; d.read != d.variable && name != "" {
		what += " and so " + name
	}
	switch {
	case d.byCallee && writer == reader && d.use.how != tested:
		whom, verb = "it", verb+" the next time"
	case d.use.how == usedByCallee || d.use.how == testedByCallee:
		whom = reader.Call + " at " + whom
	}
	return fmt.Sprintf("%s %s %s, which %s %s", who, writes, what, whom, verb)
}

// readVerb says what the step of a label does with a value: only a decision tests it.
func readVerb(label lts.LabelInfo) string {
	if label.Kind == lts.Statement {
		return useVerbs[used]
	}
	return useVerbs[tested]
}

// place names a step's line, and its file if that is not the one in which the reader is.
func place(s *Step, at lts.Pos) string {
	if s.File != "" && s.File != at.File {
		return lts.Pos{File: s.File, Line: s.Line}.String()
	}
	return fmt.Sprintf("line %d", s.Line)
}
