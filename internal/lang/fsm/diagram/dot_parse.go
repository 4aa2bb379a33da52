package diagram

import (
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxNesting keeps the parser's stack small.
const maxNesting = 10_000

// attributes are those of a node or edge that bear on its meaning.
type attributes struct {
	label        *token
	sideLabel    *token // xlabel, headlabel or taillabel
	shape, style string
	dir          string
	cluster      string // lhead or ltail
}

func (a *attributes) set(name string, value token) {
	switch name {
	case "label":
		a.label = &value
	case "xlabel", "headlabel", "taillabel":
		a.sideLabel = &value
	case "shape":
		a.shape = strings.ToLower(value.text)
	case "style":
		a.style = strings.ToLower(value.text)
	case "dir":
		a.dir = value.text
	case "lhead", "ltail":
		a.cluster = value.text
	}
}

type dotNode struct {
	attributes
	id    string
	pos   lts.Pos
	scope *scope // where it was first named
}

type dotEdge struct {
	attributes
	from, to *dotNode
	pos      lts.Pos
	lastLine int // of its statement
}

// scope is a graph or subgraph.
type scope struct {
	parent      *scope
	name, label string
	pos         lts.Pos
	node, edge  attributes // the defaults
}

type dotGraph struct {
	nodes   []*dotNode
	edges   []dotEdge
	scopes  []*scope     // each after its parent
	ignored map[int]bool // by line
	rest    token        // what follows the graph
}

// dotParser keeps its first error and from then on sees the end of the file.
type dotParser struct {
	dotGraph
	scanner  dotScanner
	next     token
	lastLine int // of the token before next
	err      error
	byID     map[string]*dotNode
	mentions []*dotNode // every naming of a node, so that a subgraph's are a slice of it
	depth    int
}

func parseDOT(file, source string) (*dotGraph, error) {
	p := &dotParser{scanner: dotScanner{rest: source, pos: lts.Pos{File: file, Line: 1, Col: 1}, ignored: map[int]bool{}}, byID: map[string]*dotNode{}}
	p.ignored = p.scanner.ignored
	p.advance()
	if p.next.isKeyword("strict") {
		p.advance()
	}
	if p.next.isKeyword("graph") {
		p.fail(p.next.pos.Errorf("the graph is undirected, so its edges are not transitions; write digraph and ->"))
	} else if !p.next.isKeyword("digraph") {
		p.expected("digraph")
	}
	p.advance()
	if p.next.isID() {
		p.id("a name")
	}
	p.body(&scope{})
	p.accept(";")
	p.rest = p.next
	if p.rest.kind != endOfFile && !p.rest.isKeyword("digraph") && !p.rest.isKeyword("graph") && !p.rest.isKeyword("strict") {
		p.expected("nothing after the graph's last }")
	}
	return &p.dotGraph, p.err
}

func (p *dotParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.next = token{}
}

func (p *dotParser) expected(what string) {
	found := strconv.Quote(text.Shorten(p.next.text, 40))
	if p.next.kind == endOfFile {
		found = "the end of the file"
	}
	p.fail(p.next.pos.Errorf("expected %s, but found %s", what, found))
}

func (p *dotParser) advance() token {
	current := p.next
	p.lastLine = current.pos.Line
	if p.err == nil {
		var err error
		if p.next, err = p.scanner.scan(); err != nil {
			p.fail(err)
		}
	}
	return current
}

func (p *dotParser) accept(mark string) bool {
	if !p.next.is(mark) {
		return false
	}
	p.advance()
	return true
}

func (p *dotParser) expect(mark string) {
	if !p.accept(mark) {
		p.expected(mark)
	}
}

func (p *dotParser) id(what string) token {
	if !p.next.isID() {
		p.expected(what + " (in double quotes unless it is letters, digits and _)")
	}
	id := p.advance()
	parts := []string{id.text}
	for id.kind == quoted && p.accept("+") {
		if p.next.kind != quoted {
			p.expected("a string after +")
		}
		parts = append(parts, p.advance().text)
	}
	id.text = strings.Join(parts, "")
	return id
}

func (p *dotParser) body(s *scope) {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.next.pos.Errorf("subgraphs are nested beyond the limit of %s levels", text.Number(maxNesting)))
	}
	p.scopes = append(p.scopes, s)
	p.expect("{")
	for p.next.kind != endOfFile && !p.next.is("}") {
		if !p.accept(";") {
			p.statement(s)
		}
	}
	p.expect("}")
	p.depth--
}

func (p *dotParser) statement(s *scope) {
	setOnGraph := func(name string, value token) {
		if name == "label" {
			s.label = plainText(value)
		}
	}
	var setDefault func(string, token)
	switch {
	case p.next.isKeyword("node"):
		setDefault = s.node.set
	case p.next.isKeyword("edge"):
		setDefault = s.edge.set
	case p.next.isKeyword("graph"):
		setDefault = setOnGraph
	}
	if setDefault != nil {
		p.advance()
		p.attributeLists(setDefault)
		return
	}
	if p.atSubgraph() {
		if !p.edgesFrom(p.subgraph(s), s) {
			p.attributeLists(func(string, token) {}) // dot takes these and does nothing
		}
		return
	}
	first := p.id("a node, an edge or }")
	if p.accept("=") {
		setOnGraph(first.text, p.id("a value"))
		return
	}
	nodes := p.nodeList(first, s)
	if !p.edgesFrom(nodes, s) {
		p.attributeLists(func(name string, value token) {
			for _, n := range nodes {
				n.set(name, value)
			}
		})
	}
}

// edgesFrom reads the rest of an edge statement, if this is one.
func (p *dotParser) edgesFrom(tails []*dotNode, s *scope) bool {
	var edges []dotEdge
	isEdge := false
	for p.next.is("->") {
		isEdge = true
		pos := p.advance().pos
		var heads []*dotNode
		if p.atSubgraph() {
			heads = p.subgraph(s)
		} else {
			heads = p.nodeList(p.id("a node after ->"), s)
		}
		if len(p.edges)+len(edges)+len(tails)*len(heads) > maxTransitions {
			p.fail(tooManyTransitions(pos))
			break
		}
		for _, from := range tails {
			for _, to := range heads {
				edges = append(edges, dotEdge{from: from, to: to, pos: pos})
			}
		}
		tails = heads
	}
	if p.next.is("--") {
		p.expected("-> in a digraph")
	}
	if isEdge {
		shared := s.edge
		p.attributeLists(shared.set)
		for _, e := range edges {
			e.attributes, e.lastLine = shared, p.lastLine
			p.edges = append(p.edges, e)
		}
	}
	return isEdge
}

func (p *dotParser) atSubgraph() bool { return p.next.is("{") || p.next.isKeyword("subgraph") }

// subgraph reads one and returns the nodes that it names.
func (p *dotParser) subgraph(parent *scope) []*dotNode {
	s := &scope{parent: parent, pos: p.next.pos, node: parent.node, edge: parent.edge}
	if p.next.isKeyword("subgraph") {
		if p.advance(); p.next.isID() {
			s.name = p.id("a name").text
		}
	}
	first := len(p.mentions)
	p.body(s)
	return p.mentions[first:]
}

func (p *dotParser) nodeList(id token, s *scope) []*dotNode {
	first := len(p.mentions)
	for {
		n, ok := p.byID[id.text]
		if !ok {
			n = &dotNode{attributes: s.node, id: id.text, pos: id.pos, scope: s}
			p.byID[id.text] = n
			p.nodes = append(p.nodes, n)
		}
		p.mentions = append(p.mentions, n)
		for p.accept(":") {
			p.id("a port")
		}
		if !p.accept(",") {
			return p.mentions[first:]
		}
		id = p.id("a node after the comma")
	}
}

func (p *dotParser) attributeLists(set func(name string, value token)) {
	for p.accept("[") {
		for p.next.kind != endOfFile && !p.next.is("]") {
			if p.accept(",") || p.accept(";") {
				continue
			}
			name := p.id("an attribute or ]")
			if p.accept("=") {
				set(name.text, p.id("a value"))
			} else {
				p.expected("= after " + text.Excerpt(name.text) + " (a value with spaces needs double quotes)")
			}
		}
		p.expect("]")
	}
}
