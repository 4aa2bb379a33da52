package lts

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Node is a point of control, or a state of a state machine.
type Node int32

// Exit is the node at which runs terminate or fault. ε follows it for ever.
const Exit Node = 0

// Edge is a step that the control flow allows.
type Edge struct {
	From, To Node
	Label    Label // Silent if the step emits nothing
	// Pos and Text tell apart statements that share a label. AddEdge takes
	// them from the label when they are left out.
	Pos  Pos
	Text string
}

// Unit is a part of a graph that no edge leaves, except for Exit: a whole
// program, or one Go function.
type Unit struct {
	Name  string
	Group string // the package, if there is one
	Pos   Pos
	Start Node
	MaxK  int // if not 0, the longest words that can be measured here
}

// Graph is the labelled control flow of a subject. Every run is a walk in it,
// though not every walk is a run. Several edges may share a label, also out of
// one node. A finished Graph may be read from many goroutines.
//
// The zero value is not ready for use; call [NewGraph]. A method that takes a
// [Node] or a [Label] needs one of the same graph, and may panic on any other.
type Graph struct {
	labels   []LabelInfo
	byName   map[string]Label
	nodes    []string
	out      [][]Edge
	units    []Unit
	sources  map[string]string
	captions map[Node][]string // of the frames around a node, and then its own
}

// NewGraph returns a graph that holds only [Exit].
func NewGraph() *Graph {
	return &Graph{
		labels:  []LabelInfo{Silent: {}, Epsilon: {Site: "ε"}},
		byName:  map[string]Label{},
		nodes:   []string{Exit: ""},
		out:     make([][]Edge, 1),
		sources: map[string]string{},
	}
}

// Labels returns a new graph with the labels and sources of g, and no node but [Exit].
func (g *Graph) Labels() *Graph {
	blank := NewGraph()
	blank.labels, blank.byName, blank.sources = slices.Clone(g.labels), maps.Clone(g.byName), maps.Clone(g.sources)
	return blank
}

// AddLabel returns the label that info names, adding it if it is new.
// Reports list labels in the order in which they were added. A label is
// Ignored only if it is so each time.
func (g *Graph) AddLabel(info LabelInfo) Label {
	name := info.Name()
	label, ok := g.byName[name]
	if !ok {
		label = Label(len(g.labels))
		g.labels = append(g.labels, info)
		g.byName[name] = label
	}
	g.labels[label].Ignored = g.labels[label].Ignored && info.Ignored
	return label
}

// AddNode adds a node. Its name is for drawings, and may be empty.
func (g *Graph) AddNode(name string) Node {
	g.nodes = append(g.nodes, name)
	g.out = append(g.out, nil)
	return Node(len(g.nodes) - 1)
}

// AddEdge adds an edge between two nodes that exist.
func (g *Graph) AddEdge(e Edge) {
	if e.Pos == (Pos{}) {
		e.Pos, e.Text = g.labels[e.Label].Pos, g.labels[e.Label].Text
	}
	g.out[e.From] = append(g.out[e.From], e)
}

// AddUnit adds a unit. A graph needs at least one, to say where runs start.
func (g *Graph) AddUnit(u Unit) { g.units = append(g.units, u) }

// AddSource keeps the text of a file that positions refer to.
func (g *Graph) AddSource(file, text string) { g.sources[file] = text }

// Source returns the text of a file, if the graph has it.
func (g *Graph) Source(file string) (string, bool) {
	text, ok := g.sources[file]
	return text, ok
}

// Units lists the units. The caller must not change the result.
func (g *Graph) Units() []Unit { return g.units }

// NumNodes counts the nodes, which are numbered from 0.
func (g *Graph) NumNodes() int { return len(g.nodes) }

// NumLabels counts the labels, Silent and Epsilon included. They are numbered from 0.
func (g *Graph) NumLabels() int { return len(g.labels) }

// NodeName returns the name given to AddNode.
func (g *Graph) NodeName(n Node) string { return g.nodes[n] }

// SetCaption gives a state the name that its diagram shows, and those of the
// composite states around it, outermost first.
func (g *Graph) SetCaption(n Node, caption string, within ...string) {
	if g.captions == nil {
		g.captions = map[Node][]string{}
	}
	g.captions[n] = append(slices.Clone(within), caption)
}

// Caption returns what SetCaption was given, or else the node's name.
func (g *Graph) Caption(n Node) (caption string, within []string) {
	if all := g.captions[n]; all != nil {
		return all[len(all)-1], all[:len(all)-1]
	}
	return g.nodes[n], nil
}

// Out lists the edges that leave n. The caller must not change the result.
func (g *Graph) Out(n Node) []Edge { return g.out[n] }

// Edges yields every edge, node by node.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, edges := range g.out {
			for _, e := range edges {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Info describes a label.
func (g *Graph) Info(l Label) LabelInfo { return g.labels[l] }

// Lookup finds a label by its name. Both "ε" and ".end" name [Epsilon].
func (g *Graph) Lookup(name string) (Label, bool) {
	if name == "ε" || name == ".end" {
		return Epsilon, true
	}
	label, ok := g.byName[name]
	return label, ok
}

// Names spells each label. The result is never nil.
func (g *Graph) Names(labels []Label) []string {
	names := make([]string, len(labels))
	for i, l := range labels {
		names[i] = g.labels[l].Name()
	}
	return names
}

// Format spells labels as a user types them: with spaces between, and in
// double quotes where a name holds a space or a quote.
func (g *Graph) Format(labels []Label) string {
	names := g.Names(labels)
	for i, name := range names {
		names[i] = quoteIfAny(name, " \"")
	}
	return strings.Join(names, " ")
}

// Project returns g with the labels outside the alphabet made silent. Labels
// and nodes keep their numbers. Neither graph may be added to afterwards.
func (g *Graph) Project(a Alphabet) *Graph {
	projected := *g
	projected.out = make([][]Edge, len(g.out))
	for e := range g.Edges() {
		if !a.Keeps(g.labels[e.Label].Kind) {
			e.Label = Silent
		}
		projected.out[e.From] = append(projected.out[e.From], e)
	}
	return &projected
}
