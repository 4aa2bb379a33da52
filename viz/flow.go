package viz

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// DefaultNodes is the most nodes that one page can show.
const DefaultNodes = 40

// GraphOptions tune [Flow] and [States]. The zero value gives the defaults.
type GraphOptions struct {
	// MaxNodes bounds the nodes drawn, and twice it the edges. It defaults
	// to [DefaultNodes].
	MaxNodes int
	// Partial says that the graph given to States is not the whole system.
	Partial bool
}

// Flow draws the labelled control flow, each edge in the status of its label.
// Silent edges are contracted where there is no other way on, several units
// get a frame each, and named nodes are drawn as states. Threads stand side by side.
func Flow(r *coverage.Report, opts GraphOptions) Drawing {
	h := newHeading(r, "Control flow")
	if len(r.Runs) > 0 && r.Counts(1).Verdict() == coverage.Adequate && r.Counts(r.K).Verdict() != coverage.Adequate {
		h.remarks = append(h.remarks, "Every feasible label is covered. The poset shows which sequences of them are not.")
	}
	if threaded, ok := r.Measured().(outliner); ok { // whose graph has every interleaving
		outlined := *r
		outlined.Graph = threaded.Outline()
		r = &outlined
	}
	return drawGraph(r, r.Graph, h, opts)
}

// outliner is a subject that has a control flow for people, with the labels of its graph.
type outliner interface{ Outline() *lts.Graph }

// States draws a transition system as [coverage.Explorer] gives it, each
// transition in the status of its label. In a large one, steps that neither
// fork nor join share an arrow.
func States(r *coverage.Report, states *lts.Graph, opts GraphOptions) Drawing {
	h := newHeading(r, "Transition system")
	if opts.Partial {
		h.trimmed = append(h.trimmed, "there are more states than were explored")
	}
	return drawGraph(r, states, h, opts)
}

type flow struct {
	*coverage.Report
	*sketch
	shown      *excerpt
	names      names
	canvas     canvas
	heading    heading
	frames     map[int]canvas
	nests      map[string]canvas // the frames of composite states, by the captions from the outermost
	shortNames map[string]string // of states and events
	nodes      map[*point]node
}

func drawGraph(r *coverage.Report, g *lts.Graph, h heading, opts GraphOptions) Drawing {
	f := flow{
		Report: r, sketch: newSketch(g), heading: h, frames: map[int]canvas{}, nodes: map[*point]node{}, nests: map[string]canvas{},
		canvas: newCanvas(attrs{"nodesep": "0.35", "ranksep": "0.28"}),
	}
	limit := cmp.Or(max(opts.MaxNodes, 0), DefaultNodes)
	alike := func(a, b lts.Label) bool { return f.entry(a).Status == f.entry(b).Status }
	if g != r.Graph && !r.Subject.NamedEvents && len(f.points) > limit/2 && f.fold(alike) {
		f.heading.remarks = append(f.heading.remarks, "Labels in «…» follow one another; the states between them are not drawn.")
	}
	f.shown = f.trim(f.seeds(), limit)
	var labels []lts.Label
	for a := range f.shown.arcs {
		labels = append(labels, a.Label)
	}
	f.names = namesOf(r.Graph, labels)
	f.shortenNames()
	f.heading.remarks = append(f.heading.remarks, f.names.remarks()...)
	for _, p := range f.points {
		if f.shown.points[p] {
			f.addPoint(p)
		}
	}
	for _, p := range f.points {
		if f.shown.points[p] {
			f.addArcs(p)
		}
	}
	f.noteCuts()
	return f.canvas.finish(f.heading)
}

// entry returns what the report says of a label; nothing, if it is silent.
func (f *flow) entry(label lts.Label) coverage.Entry {
	e, _ := f.Lookup(kwords.Word{label})
	e.Word = kwords.Word{label}
	return e
}

// seeds lists one arc for each label that should not be trimmed away, the most urgent first.
// After those that no test takes come those that end a word that no test runs.
func (f *flow) seeds() []*arc {
	endsGap := map[lts.Label]bool{}
	for e := range f.Level(f.K) {
		if w := e.Word.Unpadded(); len(f.Runs) > 0 && (e.Status == coverage.Missing || e.Status == coverage.Unknown) {
			endsGap[w[len(w)-1]] = true
		}
	}
	var queues [urgencies][]*arc
	seen := map[lts.Label]bool{}
	for _, a := range f.arcs {
		if seen[a.Label] {
			continue
		}
		seen[a.Label] = true
		u := urgencyOf(f.Report, f.entry(a.Label))
		if u == settled && endsGap[a.Label] {
			u = consequence
		}
		queues[u] = append(queues[u], a)
	}
	return slices.Concat(queues[:settled]...)
}

// frame returns the part of the canvas on which a unit is drawn.
func (f *flow) frame(index int) canvas {
	units := f.Graph.Units()
	if f.graph != f.Graph || len(units) == 1 {
		return f.canvas
	}
	if _, ok := f.frames[index]; !ok {
		unit := units[index]
		f.frames[index] = f.canvas.cluster(stack("left",
			plain(abridge(unit.Name, 50)).bold().styled(ink, 13),
			plain(abridge(cmp.Or(unit.Pos.String(), unit.Group), 50)).styled(muted, 10)))
	}
	return f.frames[index]
}

// nest returns the frame of the innermost of some composite states.
func (f *flow) nest(outer canvas, within []string) canvas {
	for i, caption := range within {
		key := fmt.Sprintf("%q", within[:i+1])
		if _, ok := f.nests[key]; !ok {
			// Graphviz otherwise ranks each frame alone, and draws the edges that then lie level on top of each other.
			f.canvas.graph.Attr("newrank", "true")
			f.nests[key] = outer.cluster(plain(abridge(caption, 50)).bold().styled(muted, 12))
		}
		outer = f.nests[key]
	}
	return outer
}

// shortenNames fits the names of the states and events that are drawn, and keeps them apart.
func (f *flow) shortenNames() {
	var all []string
	for a := range f.shown.arcs {
		all = append(all, eventOf(f.graph, a.Edge, f.names.label(a.Label)))
	}
	for p := range f.shown.points {
		caption, _ := f.graph.Caption(p.node)
		all = append(all, caption)
	}
	f.shortNames = abridgeApart(all, 88)
}

var (
	nodeLook   = attrs{"shape": "box", "style": "filled", "color": "#9aa5b1", "fillcolor": paper, "fontsize": "11", "margin": "0.08,0.03", "width": "0.3", "height": "0.25"}
	dotLook    = attrs{"shape": "point", "color": ink, "width": "0.12", "height": "0.12"}
	silentLook = attrs{"color": "#9aa5b1", "arrowhead": "vee", "arrowsize": "0.6"}
)

func (f *flow) addPoint(p *point) {
	name, within := f.graph.Caption(p.node)
	frame := f.nest(f.frame(p.unit), within)
	var hidden markup
	if n := len(slices.DeleteFunc(slices.Clone(p.out), func(a *arc) bool { return f.shown.arcs[a] })); n > 0 {
		hidden = plain("+ "+text.Count(n, "more edge")).styled(unknownLook.stroke, 10)
	}
	code, at := statement(p)
	switch {
	case p.node == lts.Exit:
		f.nodes[p] = frame.node("", "end", dotLook, attrs{"peripheries": "2"})
	case name != "":
		title, detail, _ := strings.Cut(name, "\n")
		lines := slices.Concat(wrap(title, 30, 3), wrap(detail, 30, 4), []markup{hidden})
		if f.Subject.NamedEvents {
			lines = append(fold(f.shortNames[name], 26), hidden)
		}
		f.nodes[p] = frame.node(stack("center", lines...), strings.TrimSpace(title+" "+detail), nodeLook,
			attrs{"style": "rounded,filled", "color": ink, "fontsize": "12", "margin": "0.1,0.06", "width": "0.5", "height": "0.4"})
	case code == "" && hidden == "":
		f.nodes[p] = frame.node("", "no statement", nodeLook, attrs{"shape": "circle", "width": "0.15", "height": "0.15"})
	default:
		f.nodes[p] = frame.node(stack("center", append(listing(code, 36, 2), hidden)...), at.String()+": "+code, nodeLook)
	}
	switch {
	case p.start:
		f.canvas.edge(frame.node("", "start", dotLook), f.nodes[p], "", "", silentLook, attrs{"color": ink, "weight": "10"})
	case len(p.in) > 0 && !slices.ContainsFunc(p.in, func(a *arc) bool { return f.shown.arcs[a] }):
		gap := frame.node(plain("…").bold().styled(unknownLook.stroke, 14), "trimmed", attrs{"shape": "plain"})
		f.canvas.edge(gap, f.nodes[p], "", "", silentLook)
	}
}

// statement returns the source at a point, if its edges agree on it. The cases
// of a switch do not, and each shows its own.
func statement(p *point) (code string, at lts.Pos) {
	if len(p.out) == 0 || slices.ContainsFunc(p.out, func(a *arc) bool { return a.Text != p.out[0].Text }) {
		return "", lts.Pos{}
	}
	return p.out[0].Text, p.out[0].Pos
}

// addArcs draws the arcs out of a point. Those that share a target and a status
// share an arrow.
func (f *flow) addArcs(p *point) {
	type key struct {
		to     *point
		look   look
		silent bool
	}
	var order []key
	bundles := map[key][]*arc{}
	for _, a := range p.out {
		k := key{a.to, lookOf(f.Report, f.entry(a.Label).Status), a.Label == lts.Silent}
		if !f.shown.arcs[a] {
			continue
		}
		if bundles[k] == nil {
			order = append(order, k)
		}
		bundles[k] = append(bundles[k], a)
	}
	for _, k := range order {
		if k.silent {
			f.canvas.edge(f.nodes[p], f.nodes[k.to], "", "", silentLook)
			continue
		}
		f.heading.used[k.look] = true
		label, tooltip := f.caption(bundles[k], k.look)
		to := f.nodes[k.to]
		if k.to == nil {
			to = f.addFault(p, k.look)
		}
		f.canvas.edge(f.nodes[p], to, label, tooltip, k.look.pen(), attrs{"fontcolor": k.look.stroke, "arrowsize": "0.7"})
	}
}

func (f *flow) caption(bundle []*arc, l look) (label markup, tooltip string) {
	var lines []markup
	var tips []string
	code, _ := statement(bundle[0].from)
	for _, a := range bundle {
		name := eventOf(f.graph, a.Edge, f.names.label(a.Label))
		names := []markup{plain(l.marked(abridge(name, 44)))}
		if f.Subject.NamedEvents && name != f.names.label(a.Label) {
			names = fold(l.marked(f.shortNames[name]), 30)
		}
		if len(a.then) > 0 {
			names = wrap(l.marked("«"+f.names.word(slices.Concat([]lts.Label{a.Label}, a.then))+"»"), 24, 6)
		}
		for _, name := range names {
			if name = " " + name + " "; l.heavy {
				name = name.bold()
			}
			lines = append(lines, name)
		}
		tips = append(tips, evidence(f.Report, f.entry(a.Label)))
		if code == "" && a.Text != "" && f.graph.NodeName(a.From) == "" {
			lines = append(lines, plain(" "+text.Shorten(a.Text, 30)).mono().styled(ink, 10))
		}
	}
	return stack("left", lines...), strings.Join(tips, "; ")
}

// addFault gives a fault an end of its own, as arrows to one exit would cross the page.
func (f *flow) addFault(p *point, l look) node {
	if l == feasibleLook || l == coveredLook {
		l.stroke, l.fill = missingLook.stroke, missingLook.fill // reachable, so worth a look
	}
	return f.frame(p.unit).node(plain("fault").styled(l.stroke, 10), "fault", l.pen(),
		attrs{"shape": "octagon", "style": "filled," + l.line, "fillcolor": l.fill, "margin": "0.02", "width": "0.5", "height": "0.35"})
}

func (f *flow) noteCuts() {
	var drawn, total coverage.Counts
	for _, a := range f.arcs {
		status := f.entry(a.Label).Status
		if total.Add(status); f.shown.arcs[a] {
			drawn.Add(status)
		}
	}
	if len(f.shown.points) == len(f.points) && len(f.shown.arcs) == len(f.arcs) {
		return
	}
	cut := portion(f.Report, drawn, total, "labelled edges")
	if units := len(f.Graph.Units()); 0 < len(f.frames) && len(f.frames) < units {
		cut += fmt.Sprintf(", in %s of %s units", text.Number(len(f.frames)), text.Number(units))
	}
	f.heading.trimmed = append(f.heading.trimmed, cut)
}
