package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// terminal is the name of both the start and the end, in Mermaid and PlantUML.
const terminal = "[*]"

// maxDepth bounds the nesting of states, along which every step walks.
const maxDepth = 200

// nesting follows the braces and regions of Mermaid and PlantUML, which share their marks.
type nesting struct {
	*builder
	open    []body
	regions map[*chart.State][]*chart.State // of the parallel states
	marks   map[mark]*chart.State
	starts  map[*chart.State]bool // states that stand for the start mark
	// outer holds the history states that were named from outside, which belong to no one region.
	outer map[*chart.State]bool
}

// body is what stands between the braces of a composite state.
type body struct {
	state  *chart.State
	region int
	pos    lts.Pos
}

// mark is an end or a history state, of which each region has its own.
type mark struct {
	within *chart.State
	name   string
}

func newNesting(b *builder) nesting {
	return nesting{
		builder: b, open: []body{{state: b.Root}}, regions: map[*chart.State][]*chart.State{},
		marks: map[mark]*chart.State{}, starts: map[*chart.State]bool{}, outer: map[*chart.State]bool{},
	}
}

// scope returns the state or region that holds what is being read.
func (n *nesting) scope() *chart.State {
	b := n.open[len(n.open)-1]
	if regions := n.regions[b.state]; regions != nil {
		return regions[b.region]
	}
	return b.state
}

func (n *nesting) enter(s *chart.State, pos lts.Pos) {
	if n.open = append(n.open, body{state: s, pos: pos}); len(n.open) > maxDepth {
		n.fail(pos, "states are nested beyond the limit of %d levels", maxDepth)
	}
}

func (n *nesting) leave(pos lts.Pos) {
	if len(n.open) == 1 {
		n.fail(pos, "this } closes nothing; remove it")
		return
	}
	n.open = n.open[:len(n.open)-1]
}

// divide begins the next region. The first divider moves all before it into a region too.
func (n *nesting) divide(pos lts.Pos) {
	b := &n.open[len(n.open)-1]
	s := b.state
	if n.regions[s] == nil {
		first := n.add("", s, pos)
		for _, child := range n.States {
			if child.Parent == s && child != first && !n.outer[child] {
				child.Parent = first
			}
		}
		for i, a := range n.arrows {
			if a.initial && a.from == s {
				n.arrows[i].from = first
			}
		}
		s.Kind, n.regions[s] = chart.Parallel, []*chart.State{first}
	}
	if b.region++; b.region == len(n.regions[s]) {
		n.regions[s] = append(n.regions[s], n.add("", s, pos))
	}
}

// moveHere puts a state in the present scope, unless it holds that.
func (n *nesting) moveHere(s *chart.State) {
	if !s.Contains(n.scope()) {
		s.Parent = n.scope()
	}
}

var historyName = text.Pattern(`(?i)^(.*)(\[H\*?\])$`)

// endpoint returns the end mark or history state that an id names, or else what plain does.
func (n *nesting) endpoint(id string, pos lts.Pos, plain func(id string) *chart.State) *chart.State {
	within, name := n.scope(), terminal
	m := historyName().FindStringSubmatch(id)
	switch {
	case m != nil && m[1] != "":
		within, name = n.state(m[1], within, pos), strings.ToUpper(m[2])
	case m != nil:
		name = strings.ToUpper(m[2])
	case id != terminal:
		return plain(id)
	}
	key := mark{within, name}
	if n.marks[key] == nil {
		s := n.add(within.Named().ID+name, within, pos)
		if n.marks[key], s.Kind, n.outer[s] = s, historyKinds[name], m != nil && m[1] != ""; name == terminal {
			n.roles[s] = endMark
			if within.Named() != n.Root {
				s.ID = within.Named().ID + "." + terminal
			}
		}
	}
	return n.marks[key]
}

// connect adds an arrow between two ids.
func (n *nesting) connect(from, to string, a arrow, plain func(id string) *chart.State) {
	if a.initial = from == terminal; a.initial {
		a.from = n.scope()
	} else {
		a.from = n.endpoint(from, a.pos, plain)
	}
	a.to = n.endpoint(to, a.pos, plain)
	n.arrows = append(n.arrows, a)
}

// stereotype gives a state the meaning of a <<name>>, if that has one.
func (n *nesting) stereotype(s *chart.State, name string) {
	switch strings.ToLower(name) {
	case "choice", "junction", "entrypoint", "exitpoint", "inputpin", "outputpin", "expansioninput", "expansionoutput":
		s.Kind = chart.Choice
	case "fork":
		n.roles[s] = fork
	case "join":
		n.roles[s] = join
	case "end":
		n.roles[s] = endMark
	case "start":
		n.starts[s] = true
	case "history", "shallowhistory":
		s.Kind = chart.ShallowHistory
	case "history*", "deephistory":
		s.Kind = chart.DeepHistory
	}
}

func (n *nesting) describe(s *chart.State, d description) {
	d.state = s
	n.descriptions = append(n.descriptions, d)
}

// finish checks the braces, and settles what depends on the whole diagram.
func (n *nesting) finish() error {
	if last := n.open[len(n.open)-1]; len(n.open) > 1 {
		n.fail(last.pos, "the { of %s is never closed; add }", safe(last.state.ID))
	}
	hasInitial := map[*chart.State]bool{}
	for i := range n.arrows {
		a := &n.arrows[i]
		if n.starts[a.from] && !a.initial {
			a.from, a.initial = a.from.Parent, true
		}
		hasInitial[a.from] = hasInitial[a.from] || a.initial
	}
	children := map[*chart.State][]*chart.State{}
	for _, s := range n.States {
		children[s.Parent] = append(children[s.Parent], s)
	}
	n.States = slices.DeleteFunc(n.States, func(s *chart.State) bool { return s.ID == "" && children[s] == nil && !hasInitial[s] }) // empty regions
	for _, s := range n.States {
		// A region with one state can begin nowhere else.
		if only := children[s]; s.ID == "" && len(only) == 1 && !hasInitial[s] {
			n.arrows = append(n.arrows, arrow{from: s, to: only[0], initial: true, pos: only[0].Pos})
		}
	}
	return n.err
}

// caption returns the first line of a state's text, unless that is an action.
func caption(s string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	if entryOrExit().MatchString(first) {
		return ""
	}
	return strings.Join(strings.Fields(first), " ")
}

func setCaption(s *chart.State, shown string) { s.Caption = cmp.Or(s.Caption, caption(shown)) }
