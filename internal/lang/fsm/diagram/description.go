package diagram

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// description is text within a state: prose, or UML's "entry / action" and "event [guard] / action".
type description struct {
	state *chart.State
	text  string // with \n between its lines
	pos   lts.Pos
	// isUML says that the notation writes internal transitions there.
	isUML   bool
	ignored bool
}

var (
	entryOrExit = text.Pattern(`(?i)^(?:on[ _]?)?(entry|enter|entering|exit|leaving)\s*(\[.*?\])?\s*[/:]\s*(.*)$`)
	// behaviour has the line without a leading "on", and then its event.
	behaviour = text.Pattern(`^(?i:on\s+|event\s+|internal\s*:\s*)?((?:\d+\.\s*)?(` + namePattern + `(?: ` + namePattern + `){0,2}(?:\(.*?\))?|\([\pL\d_, ]+\))` +
		`\s*(?:\[.*\])?\s*/(?:\s.*|$|` + namePattern + `\(.*))`)
	// activity is what stands before a slash and is no event.
	activity = text.Pattern(`(?i)^(?:do|activity|comment|include)$`)
	change   = text.Pattern(`(` + namePattern + `)\s*(?:\+\+|--(?:[^>]|$)|[-+:]?=[^=])`)
	deferral = text.Pattern(`(?i)/\s*defer\s*$`)
)

func (b *builder) readDescriptions() {
	for _, d := range b.noteLines {
		b.readNote(d.text, d.pos)
	}
	var internal []arrow
	for _, d := range b.descriptions {
		for _, line := range b.logicalLines(strings.ReplaceAll(d.text, "/\n", "/ ")) {
			if m := entryOrExit().FindStringSubmatch(line); m != nil {
				b.addStateActions(d, strings.EqualFold(m[1], "exit") || strings.EqualFold(m[1], "leaving"), m[2], m[3])
			} else if label := b.internalTransition(d, line); label != "" {
				internal = append(internal, arrow{from: d.state, to: d.state, label: label, pos: d.pos, internal: true, ignored: d.ignored})
			}
		}
	}
	b.arrows = append(internal, b.arrows...)
	if b.dialect == stateSmith {
		b.readBehaviourSyntax()
	}
}

// internalTransition returns the label that a line of a description is, or "".
func (b *builder) internalTransition(d description, line string) string {
	m := behaviour().FindStringSubmatch(line)
	if m == nil && (b.mentionsVariable(line) || b.dialect == stateSmith) {
		m = behaviour().FindStringSubmatch(strings.Replace(line, "/", "/ ", 1))
	}
	switch isActivity := m != nil && activity().MatchString(m[2]) && b.dialect != stateSmith; {
	case m != nil && !isActivity && (d.isUML || b.mentionsVariable(line)):
		if deferral().MatchString(line) {
			b.leaveOut("a deferred event is taken, but is not kept for later", line, d.pos)
		} else if b.dialect != stateSmith {
			b.note("these lines within states are read as internal transitions", line, d.pos)
		}
		return m[1]
	case b.mentionsVariable(line) && changeOrTest().MatchString(line):
		b.leaveOut("the text in these states names a variable, which has no effect unless it is written entry / ACTION, exit / ACTION or EVENT / ACTION", line, d.pos)
	case !isActivity && (m != nil || d.isUML && indexOutside(line, "/") >= 0) && b.dialect != stateless:
		b.note("these lines within states are read as prose, and not as internal transitions", line, d.pos).advice = "draw a loop for one that is"
	}
	return ""
}

func (b *builder) readNote(line string, pos lts.Pos) {
	for _, m := range change().FindAllStringSubmatch(line, -1) {
		if slices.Contains(b.names, m[1]) {
			b.leaveOut("these notes seem to assign a variable, which has no effect unless it is written on an arrow or in a state", line, pos)
			return
		}
	}
}

func (b *builder) addStateActions(d description, onExit bool, guard, action string) {
	actions, _ := b.actions(action, d.pos)
	if len(actions) > 0 && guard != "" {
		e := b.condition(guard)
		if e == nil {
			b.note("these guards of entry and exit actions are not modelled, so each may hold or not", guard, d.pos)
		}
		actions = []chart.Action{chart.If{Guard: &chart.Guard{Expr: e, Unknown: e == nil}, Then: actions, Pos: d.pos}}
	}
	if onExit {
		d.state.OnExit = append(d.state.OnExit, actions...)
	} else {
		d.state.OnEntry = append(d.state.OnEntry, actions...)
	}
}

var stateSmithHead = text.Pattern(`^\s*(?:(\d+)\.\s*)?(\([\pL\d_, ]+\)|` + namePattern + `)?`)

// readBehaviourSyntax sorts StateSmith's behaviours by their numbers, as in
// "1. (UP, down) / f();", and spells each event as it first was.
func (b *builder) readBehaviourSyntax() {
	type numbered struct {
		arrow
		number int
	}
	var all []numbered
	spelling := map[string]string{}
	for _, a := range b.arrows {
		m := stateSmithHead().FindStringSubmatch(a.label)
		number, err := strconv.Atoi(m[1])
		if err != nil {
			number = 1e6 // StateSmith's default
		}
		events := splitOutside(strings.Trim(m[2], "()"), ",")
		for i, event := range events {
			if spelling[strings.ToLower(event)] == "" {
				spelling[strings.ToLower(event)] = event
			}
			events[i] = spelling[strings.ToLower(event)]
		}
		a.label = strings.Join(events, ", ") + strings.ReplaceAll(a.label[len(m[0]):], "\n", " ")
		all = append(all, numbered{a, number})
	}
	slices.SortStableFunc(all, func(a, b numbered) int { return a.number - b.number })
	for i, a := range all {
		b.arrows[i] = a.arrow
	}
}

// orderBehaviours gives StateSmith's meaning to its transitions: they are tried in
// order, with [else] last, and none leaves the state that holds both its ends.
func (b *builder) orderBehaviours() {
	b.Ordered, b.RunsOn = true, true
	var ordered, last []*chart.Transition
	for _, t := range b.Transitions {
		if t.Local, t.Rises = true, true; t.Guard != nil && isElse(t.Guard.Text) {
			t.Guard, last = nil, append(last, t)
		} else {
			ordered = append(ordered, t)
		}
	}
	b.Transitions = append(ordered, last...)
}
