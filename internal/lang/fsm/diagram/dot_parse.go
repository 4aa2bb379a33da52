package diagram

import (
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxNesting keeps the parser's stack small.
const maxNesting = 10_000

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
	strict   bool
	named    map[edgeName]int // the edges that a later statement can name again
}

// edgeName identifies an edge. In a strict graph its ends do, and otherwise only they and a key.
type edgeName struct {
	from, to *dotNode
	key      string
	keyed    bool
}

func parseDOT(b *builder, source string) (*dotGraph, error) {
	p := &dotParser{
		scanner: dotScanner{rest: source, pos: lts.Pos{File: b.File, Line: 1, Col: 1}, ignored: map[int]bool{}, comment: b.comment},
		byID:    map[string]*dotNode{}, named: map[edgeName]int{},
	}
	p.ignored = p.scanner.ignored
	p.advance()
	if p.strict = p.next.isKeyword("strict"); p.strict {
		p.advance()
	}
	if p.next.isKeyword("graph") {
		p.fail(p.next.pos.Errorf("the graph is undirected, so its edges are not transitions; write digraph and ->"))
	} else if !p.next.isKeyword("digraph") {
		p.expected("digraph")
	}
	p.advance()
	p.scopes = []*scope{{}}
	if p.next.isID() {
		p.scopes[0].name = p.id("a name").text
	}
	p.body(p.scopes[0])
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
	switch {
	case p.next.isKeyword("node"):
		p.advance()
		settings := p.attributeLists()
		s.node.apply(settings)
		s.ownNode = append(s.ownNode, settings...)
	case p.next.isKeyword("edge"):
		p.advance()
		settings := p.attributeLists()
		s.edge.apply(settings)
		s.ownEdge = append(s.ownEdge, settings...)
	case p.next.isKeyword("graph"):
		p.advance()
		s.apply(p.attributeLists())
	case p.atSubgraph():
		p.edgesFrom(operand{scope: p.subgraph(s)}, s)
	default:
		first := p.id("a node, an edge or }")
		if p.accept("=") {
			s.apply([]setting{{first.text, p.id("a value")}})
			return
		}
		p.edgesFrom(operand{nodes: p.nodeList(first, s)}, s)
	}
}

// operand is a list of nodes, or a subgraph, with the place of the -> before it.
type operand struct {
	nodes []*dotNode
	scope *scope
	pos   lts.Pos
}

// members lists an operand's nodes. A subgraph has all that it ever named, once each.
func (p *dotParser) members(o operand) []*dotNode {
	if o.scope == nil {
		return o.nodes
	}
	var nodes []*dotNode
	seen := map[*dotNode]bool{}
	for _, span := range o.scope.spans {
		for _, n := range p.mentions[span[0]:span[1]] {
			if !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
	}
	return nodes
}

// edgesFrom reads the rest of a statement of nodes or edges.
func (p *dotParser) edgesFrom(first operand, s *scope) {
	chain := []operand{first}
	for p.next.is("->") {
		next := operand{pos: p.advance().pos}
		if p.atSubgraph() {
			next.scope = p.subgraph(s)
		} else {
			next.nodes = p.nodeList(p.id("a node after ->"), s)
		}
		chain = append(chain, next)
	}
	if p.next.is("--") {
		p.expected("-> in a digraph")
	}
	settings := p.attributeLists()
	if len(chain) == 1 {
		for _, n := range first.nodes { // on a subgraph, dot takes them and does nothing
			n.apply(settings)
		}
		return
	}
	shared := s.edge
	shared.apply(settings)
	for i, next := range chain[1:] {
		tails, heads := p.members(chain[i]), p.members(next)
		if len(p.edges)+len(tails)*len(heads) > chart.MaxTransitions {
			p.fail(tooManyTransitions(next.pos))
			return
		}
		for _, from := range tails {
			for _, to := range heads {
				p.addEdge(dotEdge{&shared, from, to, next.pos, p.lastLine}, settings)
			}
		}
	}
}

// addEdge adds an edge, or gives the settings to the earlier one that it names.
func (p *dotParser) addEdge(e dotEdge, settings []setting) {
	ends := edgeName{from: e.from, to: e.to}
	name := ends
	for _, s := range settings {
		if s.name == "key" {
			name.key, name.keyed = s.value.text, true
		}
	}
	if i, known := p.named[name]; known {
		before, changed := p.edges[i], *p.edges[i].attributes
		changed.apply(settings)
		if p.edges[i].attributes = &changed; before.label != nil && before.label.text != changed.label.text {
			p.replaced = append(p.replaced, before)
		}
		return
	}
	if _, known := p.named[ends]; known { // a strict graph drops an edge with another key
		p.replaced = append(p.replaced, e)
		return
	}
	if p.strict {
		p.named[ends] = len(p.edges)
	}
	if name.keyed {
		p.named[name] = len(p.edges)
	}
	p.edges = append(p.edges, e)
}

func (p *dotParser) atSubgraph() bool { return p.next.is("{") || p.next.isKeyword("subgraph") }

func (p *dotParser) subgraph(parent *scope) *scope {
	s := &scope{parent: parent, pos: p.next.pos}
	if p.next.isKeyword("subgraph") {
		if p.advance(); p.next.isID() {
			s.name = p.id("a name").text
		}
	}
	if known := parent.children[s.name]; known != nil && s.name != "" {
		s = known
	} else {
		if parent.children == nil {
			parent.children = map[string]*scope{}
		}
		parent.children[s.name], p.scopes = s, append(p.scopes, s)
	}
	s.node, s.edge = parent.node, parent.edge
	s.node.apply(s.ownNode)
	s.edge.apply(s.ownEdge)
	first := len(p.mentions)
	p.body(s)
	s.spans = append(s.spans, [2]int{first, len(p.mentions)})
	return s
}

func (p *dotParser) nodeList(id token, s *scope) []*dotNode {
	first := len(p.mentions)
	for {
		n, ok := p.byID[id.text]
		if !ok {
			n = &dotNode{attributes: s.node, id: id.text, pos: id.pos}
			p.byID[id.text] = n
			p.nodes = append(p.nodes, n)
		}
		if p.mentions = append(p.mentions, n); !ok || n.scopes[len(n.scopes)-1] != s {
			n.scopes = append(n.scopes, s)
		}
		for p.accept(":") {
			p.id("a port")
		}
		if !p.accept(",") {
			return p.mentions[first:]
		}
		id = p.id("a node after the comma")
	}
}

func (p *dotParser) attributeLists() (settings []setting) {
	for p.accept("[") {
		for p.next.kind != endOfFile && !p.next.is("]") {
			if p.accept(",") || p.accept(";") {
				continue
			}
			name := p.id("an attribute or ]")
			if p.accept("=") {
				settings = append(settings, setting{name.text, p.id("a value")})
			} else {
				p.expected("= after " + text.Excerpt(name.text) + " (a value with spaces needs double quotes)")
			}
		}
		p.expect("]")
	}
	return settings
}
