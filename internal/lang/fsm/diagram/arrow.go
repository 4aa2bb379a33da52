package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// arrow is an edge as it is drawn, before its label is understood.
type arrow struct {
	from, to *chart.State
	label    string // with \n between its lines
	pos      lts.Pos
	initial  bool // it leaves the start mark within from
	internal bool // it is written in its state, and leaves nothing
	stacked  bool // a second line is the output, as in learning tools' HTML labels
	ignored  bool

	// These are set for joins and for the completion of composite states.
	needs  [][]*chart.State // one state of each list must be active
	atOnce bool             // it needs no event if it names none
}

func (a arrow) isBare() bool { return strings.TrimSpace(a.label) == "" }

func (a arrow) String() string { return a.from.Named().ID + " -> " + a.to.ID }

// role marks the pseudostates that the chart has no kind for.
type role uint8

const (
	endMark role = iota + 1
	fork
	join
)

// isPseudo reports whether s is only passed through.
func (b *builder) isPseudo(s *chart.State) bool {
	return s.Kind == chart.Choice || s.IsHistory() || b.roles[s] == fork || b.roles[s] == join
}

// lowering turns arrows into transitions.
type lowering struct {
	*builder
	out, in   map[*chart.State][]*arrow       // but for initial arrows
	endMarks  map[*chart.State][]*chart.State // by the composite state that they complete
	spaced    bool                            // slashes are
	mealy     bool                            // most arrows have an output
	elses     []*chart.Transition
	guardNote []*note
}

func (b *builder) lower() {
	if b.err != nil {
		return
	}
	b.readDescriptions()
	l := &lowering{builder: b, spaced: slashesAreSpaced(b.arrows), endMarks: map[*chart.State][]*chart.State{}}
	l.index()
	l.settlePseudostates()
	if l.wrapForks(); b.err != nil {
		return
	}
	l.lowerJoins()
	l.lowerCompletions()
	withOutput := 0
	for _, a := range b.arrows {
		withOutput += min(strings.Count(a.label, "/"), 1)
	}
	l.mealy = 2*withOutput >= len(b.arrows)
	for i := 0; i < len(b.arrows) && b.err == nil && len(b.Transitions) <= chart.MaxTransitions; i++ {
		l.addArrow(b.arrows[i])
	}
	l.negateSiblings()
	l.startInOnlyComposite()
	if b.dialect == stateSmith {
		b.orderBehaviours()
	}
	for _, n := range l.guardNote {
		n.advice = b.declarationAdvice()
	}
	b.noteConstants()
}

func (l *lowering) index() {
	l.out, l.in = map[*chart.State][]*arrow{}, map[*chart.State][]*arrow{}
	for i := range l.arrows {
		a := &l.arrows[i]
		if l.in[a.to] = append(l.in[a.to], a); !a.initial {
			l.out[a.from] = append(l.out[a.from], a)
		}
	}
}

func (l *lowering) addArrow(a arrow) {
	switch {
	case l.roles[a.from] == fork && !a.initial: // its branches are the targets of the arrows into it
		const what = "a fork takes all its branches at once, so their labels are left out"
		if l.mentionsVariable(a.label) {
			l.leaveOut(what, a.label, a.pos)
		} else if !a.isBare() {
			l.note(what, a.label, a.pos)
		}
	case a.initial || a.from.IsHistory():
		l.addInitial(a)
	case a.from.Kind == chart.Choice:
		l.addBranch(a)
	default:
		if chart.Orthogonal(a.from, a.to) {
			l.note("an arrow between parallel regions leaves them all, and enters them again", a.String(), a.pos)
		}
		if l.dialect == pyTransitions && entersOneRegion(a) {
			l.leaveOut("pytransitions enters only the region that these arrows name, but they are read to enter all", a.String(), a.pos)
		}
		label := l.parseLabel(a, l.spaced)
		l.noteSplits(a, label)
		for _, t := range label.triggers {
			l.addTrigger(a, l.inDialect(a, t))
		}
	}
}

// entersOneRegion reports whether an arrow leads into a region of a parallel state from outside that.
func entersOneRegion(a arrow) bool {
	for s := a.to.Parent; s != nil && (s == a.from || !s.Contains(a.from)); s = s.Parent {
		if s.Kind == chart.Parallel {
			return true
		}
	}
	return false
}

// probability is how learning tools end the label of a stochastic transition.
var probability = text.Pattern(`:\s*(0\.\d+|1\.0+)$`)

func (l *lowering) noteSplits(a arrow, label label) {
	const advice = "--arrows whole takes each text for one event"
	if label.listed && l.dialect == handWritten {
		l.note("the text of these arrows is split into several events", a.label, a.pos).advice = advice
	}
	if label.severalLines {
		l.note("each line of these labels is read as an event", a.String(), a.pos).advice = advice
	}
	if label.runsOn {
		l.note("all that follows the first slash of these labels is read as one output; give each event its own output, or its own line", a.String(), a.pos)
	}
	// Where outputs are the rule, only text that reads like a sentence is worth a note.
	if strings.Contains(a.label, "/") && !a.stacked && !a.internal && l.dialect == handWritten && slices.ContainsFunc(label.triggers, func(t trigger) bool {
		return t.action != "" && !l.mentionsVariable(t.action) && (!l.mealy || indexOutside(t.input+t.action, " ") >= 0 || indexOutside(t.action, "/") >= 0)
	}) {
		l.note("the text of these arrows is split at a slash, into an event and an output", a.label, a.pos).advice = advice
	}
	if strings.Contains(a.label, ":") && probability().MatchString(a.label) {
		l.note("probabilities are not modelled, so each is read as a part of its label's names", a.label, a.pos)
	}
}

// inDialect reads the marks that libraries put on a transition that leaves no state, or enters its own again.
func (l *lowering) inDialect(a arrow, t trigger) trigger {
	t.internal = a.internal
	if i := slices.Index(t.guards, "[internal]"); i >= 0 && a.from == a.to { // pytransitions
		t.internal, t.guards = true, slices.Delete(slices.Clone(t.guards), i, i+1)
	}
	if mark, input, _ := strings.Cut(t.input, " "); input != "" && slices.Contains([]string{"🔒", "🚫", "🔄"}, mark) && (a.from == a.to || l.dialect == stateless) { // qmuntal/stateless
		t.input, t.internal = input, mark != "🔄"
	}
	return t
}

const openGuards = "guards are not modelled, so each is taken to be able to hold"

var changeOrTest = text.Pattern(`\+\+|--|[<>=]`)

func (l *lowering) addTrigger(a arrow, trig trigger) {
	t := l.transition(a, trig, func(guard string) *note { return l.note(openGuards, guard, a.pos) })
	if t.Event = trig.input; trig.internal {
		t.Targets = nil
	}
	if _, parameters, _ := strings.Cut(t.Event, "("); l.mentionsVariable(parameters) || l.mentionsVariable(t.Event) && changeOrTest().MatchString(t.Event) {
		l.leaveOut("these events name a variable, which has no effect unless it is written EVENT [GUARD] / ACTION", t.Event, a.pos)
	}
	switch {
	case t.Event != "", a.atOnce:
	case l.dialect == stateSmith:
		t.Event = chart.Poll
	case t.Guard != nil && t.Guard.Expr != nil && !t.Guard.Unknown:
	case slices.ContainsFunc(trig.guards, isElse) && slices.ContainsFunc(l.out[a.from], l.hasOnlyAGuard):
	default:
		l.addNamedByTargets(a, t)
		return
	}
	l.Transitions = append(l.Transitions, t)
}

func (l *lowering) hasOnlyAGuard(a *arrow) bool {
	inputs, _ := cutOutput(a.label, l.spaced)
	event, guards := cutGuards(strings.TrimSpace(inputs))
	return event == "" && len(guards) == 1 && l.condition(guards[0]) != nil
}

// addNamedByTargets gives an arrow with no event one for each state that it may lead to.
func (l *lowering) addNamedByTargets(a arrow, t *chart.Transition) {
	for _, target := range l.beyond(a.to) {
		if l.roles[target] == endMark && a.isBare() && a.needs == nil {
			continue
		}
		var ids []string
		for _, s := range l.targets(target, a.pos) {
			if s.IsHistory() && s.Parent.Named() != l.Root {
				s = s.Parent.Named()
			}
			ids = append(ids, s.ID)
		}
		named := *t
		if named.Event = strings.Join(ids, "+"); target != a.to {
			named.Goal = l.targets(target, a.pos)[0]
		}
		if named.Goal != nil && named.Goal.IsHistory() {
			named.Goal = nil
		}
		if i := len(l.elses) - 1; i >= 0 && l.elses[i].Guard == t.Guard {
			l.elses[i] = &named
		}
		l.note("an edge that names no event takes the id of its target for one", a.from.Named().ID+" -> "+named.Event, a.pos)
		l.Transitions = append(l.Transitions, &named)
	}
}

// beyond lists the states to which a choice leads, or s if it is none.
func (l *lowering) beyond(s *chart.State) (targets []*chart.State) {
	seen := map[*chart.State]bool{s: true}
	for todo := []*chart.State{s}; len(todo) > 0; todo = todo[1:] {
		if todo[0].Kind != chart.Choice {
			targets = append(targets, todo[0])
			continue
		}
		for _, a := range l.out[todo[0]] {
			if !seen[a.to] {
				seen[a.to], todo = true, append(todo, a.to)
			}
		}
	}
	return targets
}

// transition lowers all of a trigger but its event. It calls noteGuard with each guard that is not modelled.
func (l *lowering) transition(a arrow, trig trigger, noteGuard func(string) *note) *chart.Transition {
	t := &chart.Transition{Source: a.from, Targets: l.targets(a.to, a.pos), Pos: a.pos, Ignored: a.ignored, Local: a.needs != nil}
	t.Actions, t.Output = l.actions(trig.action, a.pos)
	if len(trig.guards) == 0 && a.needs == nil {
		return t
	}
	t.Guard = &chart.Guard{Text: strings.Join(trig.guards, " "), Active: a.needs}
	for _, guard := range trig.guards {
		if isElse(guard) {
			l.elses = append(l.elses, t)
		} else if e := l.condition(guard); e != nil {
			t.Guard.Expr = conjoin(t.Guard.Expr, e)
		} else {
			t.Guard.Unknown = true
			if n := noteGuard(guard); !slices.Contains(l.guardNote, n) {
				l.guardNote = append(l.guardNote, n)
			}
		}
	}
	return t
}

// addBranch adds a way out of a choice. All its text before any action is a guard.
func (l *lowering) addBranch(a arrow) {
	written := strings.Join(strings.Fields(a.label), " ")
	trig := trigger{guards: []string{cmp.Or(written, "else")}}
	if guard, action := cutOutput(written, true); l.condition(written) == nil && action != "" {
		trig = trigger{guards: []string{cmp.Or(strings.TrimSpace(guard), "else")}, action: action}
	}
	if _, guards := cutGuards(trig.guards[0]); guards != nil {
		trig.guards = guards
	}
	unknown := func(string) *note {
		return l.note("the guards of a choice are not modelled, so the event before it may lead down any branch", strings.TrimSpace(a.String()+" "+written), a.pos)
	}
	if len(l.out[a.from]) > 1 && !slices.ContainsFunc(l.out[a.from], func(other *arrow) bool { return !other.isBare() }) {
		unknown("")
	}
	t := l.transition(a, trig, unknown)
	t.Output = ""
	l.Transitions = append(l.Transitions, t)
}

// addInitial adds a default way into a state, or out of a history state with no record.
func (l *lowering) addInitial(a arrow) {
	trig := l.wholeTrigger(a.label)
	if input, guards := cutGuards(trig.input); input == "" && guards != nil {
		trig.input, trig.guards = "", guards
	} else if isElse(trig.input) {
		trig.input, trig.guards = "", []string{trig.input}
	}
	t := l.transition(a, trig, func(guard string) *note { return l.note(openGuards, guard, a.pos) })
	switch t.Output = ""; {
	case trig.input == "":
	case a.from == l.Root:
		t.Event = trig.input
		if events := l.parseLabel(a, l.spaced).triggers; len(events) == 1 {
			t.Event = events[0].input
		}
		l.note("the arrow that marks the start is no transition, so its label is in no word, though a run may begin with it", trig.input, a.pos)
	default:
		l.note("an arrow to an initial state is no transition, so its label is left out", trig.input, a.pos)
	}
	t.Shallow = l.dialect == stateless && a.from == l.Root // the library sets its first state, and does not enter it
	owner := a.from
	if owner.IsHistory() {
		owner = owner.Parent
	}
	if slices.ContainsFunc(t.Targets, func(s *chart.State) bool { return owner.ChildToward(s) == nil }) {
		if chart.Orthogonal(owner, a.to) || a.to.Contains(owner) {
			l.fail(a.pos, "%s cannot begin in %s, which is drawn elsewhere; an id names one state, so give each its own", safe(owner.Named().ID), safe(a.to.ID))
		}
		if l.roles[a.to] != fork && !l.isPseudo(a.to) && a.to.Parent != l.Root && !a.from.IsHistory() {
			l.leaveOut("these composite states begin in a state that is drawn in another", owner.Named().ID+" in "+a.to.ID, a.pos).
				advice = "an id names one state, so give each its own"
		}
		// Only a transition can leave a state, so pass through a choice within it.
		via := l.add("", owner, a.pos)
		l.Transitions = append(l.Transitions, &chart.Transition{Source: via, Targets: t.Targets, Pos: a.pos})
		via.Kind, t.Targets = chart.Choice, []*chart.State{via}
	}
	if a.from != l.Root && t.Guard == nil && slices.ContainsFunc(a.from.Initial, func(other *chart.Transition) bool { return other.Guard == nil }) {
		l.note("these composite states mark several initial states, so a run may enter any one", a.from.Named().ID, a.pos).
			advice = "if all are active at once, give each a parallel region"
	}
	a.from.Initial = append(a.from.Initial, t)
}

// negateSiblings gives each [else] its meaning: no modelled guard beside it holds.
func (l *lowering) negateSiblings() {
	if len(l.elses) == 0 {
		return
	}
	siblings := map[*chart.State][]*chart.Transition{}
	for _, t := range l.Transitions {
		siblings[t.Source] = append(siblings[t.Source], t)
	}
	negations := make([]*ir.Expr, len(l.elses))
	for i, t := range l.elses {
		group, isInitial := siblings[t.Source], slices.Contains(t.Source.Initial, t)
		if isInitial {
			group = t.Source.Initial
		}
		for _, other := range group {
			if g := other.Guard; (isInitial || other.Event == t.Event) && other != t && g != nil && g.Expr != nil && !g.Unknown {
				negations[i] = conjoin(negations[i], ir.Unary(ir.Not, g.Expr))
			}
		}
	}
	for i, t := range l.elses {
		t.Guard.Expr = conjoin(t.Guard.Expr, negations[i])
	}
}

// startInOnlyComposite lets a chart with no start begin in the one outermost state that marks its own.
func (l *lowering) startInOnlyComposite() {
	if len(l.Root.Initial) > 0 || l.Root.Kind == chart.Parallel {
		return
	}
	var marked []*chart.State
	for _, s := range l.States {
		if top := l.Root.ChildToward(s); len(s.Initial) > 0 && s.Named() == top && !slices.Contains(marked, top) {
			marked = append(marked, top)
		}
	}
	if len(marked) == 1 {
		l.Root.Initial = []*chart.Transition{{Source: l.Root, Targets: marked, Pos: marked[0].Pos}}
		alone := !slices.ContainsFunc(l.Transitions, func(t *chart.Transition) bool { return !marked[0].Contains(t.Source) })
		l.guessStart("the one composite state that marks its own", marked[0], marked[0].Pos, alone)
	}
}
