package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
)

// composite is a cluster that is a state. Any other only groups the drawing.
type composite struct {
	scope *scope
	node  *dotNode // stands for it in edges, or is nil
	state *chart.State
	// initial says that a mark or an edge within it shows where it begins.
	initial bool
}

func (s *scope) isCluster() bool {
	return s.parent != nil && (s.cluster || strings.HasPrefix(strings.ToLower(s.name), "cluster"))
}

// placeNodes finds each node's cluster: of two that name it, the inner one, or else the first.
func (r *dotReader) placeNodes() {
	r.clusters = map[*dotNode]*scope{}
	nearest := map[*scope]*scope{}
	for _, s := range r.scopes {
		if nearest[s] = nearest[s.parent]; s.isCluster() {
			nearest[s] = s
		}
	}
	for _, n := range r.nodes {
		for _, s := range n.scopes {
			if known := r.clusters[n]; nearest[s] != nil && (known == nil || nearest[s].within(known)) {
				r.clusters[n] = nearest[s]
			}
		}
	}
}

// around returns the innermost composite that holds a cluster or is it, or nil.
func (r *dotReader) around(s *scope) *composite {
	for s != nil && r.composites[s] == nil {
		s = s.parent
	}
	return r.composites[s]
}

func (r *dotReader) stateOf(c *composite) *chart.State {
	if c == nil {
		return r.Root
	}
	return c.state
}

var (
	clusterPrefix = text.Pattern(`(?i)^cluster[_\s.-]*`)
	substatesOf   = text.Pattern(`^Substates of\s+`)
	onlyDigits    = text.Pattern(`^\d*$`)
)

// anchor ends the id of the point that stands for a cluster, up to pytransitions 0.9.0.
const anchor = "_anchor"

func (s *scope) title() string { return caption(substatesOf().ReplaceAllString(s.text(), "")) }

func (s *scope) id() string {
	if id := clusterPrefix().ReplaceAllString(s.name, ""); !onlyDigits().MatchString(id) {
		return id
	}
	return cmp.Or(s.title(), s.name, "cluster")
}

// findComposites takes a cluster for a state if a node stands for it, an edge is
// cut off at it, or it has a start mark of its own within a graph that has another.
func (r *dotReader) findComposites() {
	r.composites = map[*scope]*composite{}
	add := func(s *scope) *composite {
		if r.composites[s] == nil {
			r.composites[s] = &composite{scope: s}
		}
		return r.composites[s]
	}
	byID := map[string]*dotNode{}
	for _, n := range r.nodes {
		byID[n.id] = n
	}
	for _, s := range r.scopes {
		for _, id := range []string{s.id(), s.id() + anchor, s.title()} {
			// A node with its name stands beside it, or unseen within it.
			if n := byID[id]; n != nil && id != "" && s.isCluster() && r.clusters[n].within(s) == n.isBlank() {
				add(s).node, byID[id] = n, nil
				break
			}
		}
	}
	var inner []*scope // with a start mark
	outer := false
	for _, l := range r.links {
		for _, s := range []*scope{l.tail, l.head} {
			if s != nil {
				add(s)
			}
		}
		u, s := r.usage[l.from], r.clusters[l.from]
		if l.tail != nil || u.entered || !slices.ContainsFunc(startSigns, func(marks func(*dotNode, *usage) bool) bool { return marks(l.from, u) }) {
			continue
		}
		if s == nil || !r.clusters[l.to].within(s) {
			outer = true
		} else {
			inner = append(inner, s)
		}
	}
	for _, s := range inner {
		if outer && (r.composites[s] != nil || r.around(s) == nil || r.around(s).node == nil || r.clusters[r.around(s).node] != s) {
			add(s)
		}
	}
	for _, l := range r.links {
		u, in := r.usage[l.from], r.around(r.clusters[l.from])
		if in != nil && l.tail == nil && r.clusters[l.to].within(in.scope) && (in.node == l.from && l.holdsNoEvent() || !u.entered && (l.from.isBlank() || startSigns[2](l.from, u))) {
			in.initial = true
		}
	}
}

// addStates makes a state of each composite, and of each node that is one, in source order.
func (r *dotReader) addStates() {
	standsFor := map[*dotNode]*composite{}
	for _, s := range r.scopes {
		if c := r.composites[s]; c != nil {
			id := s.id()
			if c.node != nil {
				id, standsFor[c.node] = strings.TrimSuffix(c.node.id, anchor), c
			}
			c.state = r.add(id, r.stateOf(r.around(s.parent)), s.pos)
			r.show(c.state, substatesOf().ReplaceAllString(s.text(), ""))
		}
	}
	for _, n := range r.nodes {
		u, in := r.usage[n], r.around(r.clusters[n])
		switch c := standsFor[n]; {
		case c != nil:
			r.states[n] = c.state
		case u == nil && (in == nil && !n.isPyTransitionsCurrent() || n.isBlank()), u != nil && u.marksStart, u != nil && !u.entered && !u.left && n.isBlank():
			continue
		default:
			r.states[n] = r.add(n.id, r.stateOf(in), n.pos)
			r.giveRole(n, r.states[n])
		}
		if n.label != nil && !n.isBlank() {
			r.show(r.states[n], n.text())
		}
	}
	slices.SortStableFunc(r.States, func(a, b *chart.State) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col) })
}

// attributeLine begins what libraries list under a state's name.
var attributeLine = text.Pattern(`(?m)^(?:-{3,}|- (?:enter|exit|timeout)|(?i:entry|exit|do)\s*/)`)

// show gives a state its caption, and the actions that are written under that.
func (r *dotReader) show(s *chart.State, shown string) {
	name := shown
	if at := attributeLine().FindStringIndex(shown); at != nil {
		name = shown[:at[0]]
		r.descriptions = append(r.descriptions, description{state: s, text: shown[at[0]:], pos: s.Pos})
	}
	if name = strings.Join(strings.Fields(name), " "); name != s.ID {
		s.Caption = cmp.Or(s.Caption, name)
	}
}

// giveRole finds the pseudostates: by class, as state-machine-cat writes it, or by their looks.
func (r *dotReader) giveRole(n *dotNode, s *chart.State) {
	u, classes := cmp.Or(r.usage[n], &usage{}), strings.Fields(n.class)
	is := func(class string) bool { return slices.Contains(classes, class) }
	switch isBar := is("forkjoin") || n.isBlank() && slices.Contains([]string{"rect", "rectangle", "box"}, n.shape) && !strings.Contains(n.style, "invis"); {
	case is("fork") || isBar && r.degree(n, true) > 1 && r.degree(n, false) == 1 && !u.labelled:
		r.roles[s] = fork
	case is("join") || isBar && r.degree(n, false) > 1 && r.degree(n, true) == 1:
		r.roles[s] = join
	case is("choice") || is("junction") || n.shape == "diamond" && n.label != nil && strings.TrimSpace(n.text()) == "":
		s.Kind = chart.Choice
	case n.isBlank() && len(r.composites) > 0 && u.left && !u.labelled: // a bend in an edge, as a loop on a cluster needs
		s.Kind = chart.Choice
	case is("history"):
		s.Kind = chart.ShallowHistory
	case is("deephistory"):
		s.Kind = chart.DeepHistory
	case !u.left && n.isBlank():
		r.roles[s] = endMark
	case n.id == "H*" || n.id == "H" && (n.label != nil || n.shape == "circle"):
		s.Caption = n.text()
	}
}

func (r *dotReader) degree(n *dotNode, outward bool) (count int) {
	for _, l := range r.links {
		if outward && l.from == n || !outward && l.to == n {
			count++
		}
	}
	return count
}

// areRegions reports whether a composite holds only clusters, each with its own
// initial state, between which no edge runs.
func (r *dotReader) areRegions(c *composite) bool {
	region := func(n *dotNode) *composite {
		in := r.around(r.clusters[n])
		for in != nil && r.around(in.scope.parent) != c {
			in = r.around(in.scope.parent)
		}
		return in
	}
	regions := map[*composite]bool{}
	for _, n := range r.nodes {
		if in := region(n); in != nil && in.initial {
			regions[in] = true
		} else if r.clusters[n].within(c.scope) && !n.isBlank() {
			return false
		}
	}
	return !c.initial && len(regions) > 1 && !slices.ContainsFunc(r.links, func(l link) bool {
		return region(l.from) != nil && region(l.to) != nil && region(l.from) != region(l.to)
	})
}

// findRegions makes parallel states. pytransitions hides the point that stands for one.
func (r *dotReader) findRegions() {
	for _, s := range r.scopes {
		switch c := r.composites[s]; {
		case c == nil:
		case slices.Contains(strings.Fields(s.class), "parallel") || c.node != nil && c.node.shape == "point" && c.node.width == "0.0":
			c.state.Kind = chart.Parallel
		case r.areRegions(c):
			c.state.Kind = chart.Parallel
			r.note("these hold only clusters that each mark an initial state, so those are read as parallel regions", c.state.ID, s.pos)
		}
	}
}
