package diagram

import (
	"html"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// attributes are those of a node, edge or graph that bear on its meaning.
type attributes struct {
	label                        *token
	xlabel, headlabel, taillabel *token
	shape, style, color, class   string
	width, dir, lhead, ltail     string
	fillcolor, arrowhead         string
	compound, cluster            bool
}

// setting is one name=value.
type setting struct {
	name  string
	value token
}

func (a *attributes) apply(settings []setting) {
	for _, s := range settings {
		lower := strings.ToLower(s.value.text)
		switch s.name {
		case "label":
			a.label = &s.value
		case "xlabel":
			a.xlabel = &s.value
		case "headlabel":
			a.headlabel = &s.value
		case "taillabel":
			a.taillabel = &s.value
		case "shape":
			a.shape = lower
		case "style":
			a.style = lower
		case "color":
			a.color = lower
		case "fillcolor":
			a.fillcolor = lower
		case "arrowhead":
			a.arrowhead = lower
		case "class":
			a.class = lower
		case "width":
			a.width = lower
		case "dir":
			a.dir = s.value.text
		case "lhead":
			a.lhead = s.value.text
		case "ltail":
			a.ltail = s.value.text
		case "compound":
			a.compound = lower == "true" || lower == "yes" || lower == "1"
		case "cluster":
			a.cluster = lower == "true" || lower == "yes" || lower == "1"
		}
	}
}

// isPyTransitionsCurrent reports whether these are the colours in which pytransitions draws the current state.
func (a *attributes) isPyTransitionsCurrent() bool {
	return a.color == "red" && a.fillcolor == "darksalmon"
}

type dotNode struct {
	attributes
	id     string
	pos    lts.Pos
	scopes []*scope // in which it is named, from the first
}

// dotEdge shares its attributes with the others of its statement.
type dotEdge struct {
	*attributes
	from, to *dotNode
	pos      lts.Pos
	lastLine int // of its statement
}

// scope is a graph or subgraph. One that is named again in the same parent is opened again.
type scope struct {
	attributes
	parent   *scope
	name     string
	pos      lts.Pos
	children map[string]*scope
	spans    [][2]int // of the parser's mentions, one for each time that it was open

	ownNode, ownEdge []setting  // the defaults that it sets
	node, edge       attributes // those, over its parent's
}

func (s *scope) within(outer *scope) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}

type dotGraph struct {
	nodes    []*dotNode
	edges    []dotEdge
	scopes   []*scope     // each after its parent
	ignored  map[int]bool // by line
	replaced []dotEdge    // as they were before a later statement took their label's place
	rest     token        // what follows the graph
}

func (n *dotNode) isNamedAsStart() bool { return strings.HasPrefix(n.id, "__start") }

// isBlank reports whether the node is drawn as a dot or not at all.
func (n *dotNode) isBlank() bool {
	if n.shape == "point" || strings.Contains(n.style, "invis") || strings.TrimSpace(n.id) == "" {
		return true
	}
	noText := n.label != nil && strings.TrimSpace(n.text()) == ""
	noOutline := slices.Contains([]string{"none", "plain", "plaintext"}, n.shape)
	return noText && (noOutline || strings.Contains(n.style, "filled"))
}

// text returns what a node's label shows, with a line for each field of a record.
func (n *dotNode) text() string {
	if n.label == nil {
		return n.id
	}
	root := n.scopes[0]
	for root.parent != nil {
		root = root.parent
	}
	shown := plainText(*n.label, map[byte]string{'N': n.id, 'G': root.name})
	if strings.HasSuffix(n.shape, "record") && n.label.kind != markup {
		shown = strings.NewReplacer("{", "", "}", "", "|", "\n").Replace(tag().ReplaceAllString(shown, ""))
	}
	return shown
}

// text returns what a subgraph's label shows.
func (s *scope) text() string {
	if s.label == nil {
		return ""
	}
	return strings.TrimSpace(plainText(*s.label, map[byte]string{'G': s.name}))
}

// shownLabel returns the first label of an edge that is not empty.
func (e dotEdge) shownLabel() token {
	for _, label := range []*token{e.label, e.xlabel, e.headlabel, e.taillabel} {
		if label != nil && strings.TrimSpace(label.text) != "" {
			return *label
		}
	}
	return token{}
}

// text returns what that label shows.
func (g *dotGraph) text(e dotEdge) string {
	label := e.shownLabel()
	if !strings.Contains(label.text, `\`) {
		return plainText(label, nil)
	}
	return plainText(label, map[byte]string{'T': e.from.id, 'H': e.to.id, 'E': e.from.id + "->" + e.to.id, 'G': g.scopes[0].name})
}

var (
	escape    = text.Pattern(`(?s)\\.`)
	lineBreak = text.Pattern(`(?i)<br\b[^>]*>|</tr\s*>`)
	tableRow  = text.Pattern(`(?i)<tr\b`)
	tableCell = text.Pattern(`(?i)</td\s*>`)
	tag       = text.Pattern(`<[^>]*>`)
	entity    = text.Pattern(`&#?\w+;`)
)

// plainText returns a label as it is drawn, with \n between its lines. The names
// are what escapes such as \N stand for.
func plainText(label token, names map[byte]string) string {
	s := label.text
	if label.kind == markup {
		s = lineBreak().ReplaceAllString(strings.ReplaceAll(s, "\n", " "), "\n")
		s = tag().ReplaceAllString(tableCell().ReplaceAllString(s, " "), "")
	}
	if strings.Contains(s, `\`) {
		s = escape().ReplaceAllStringFunc(s, func(pair string) string {
			switch name, known := names[pair[1]]; {
			case known:
				return name
			case label.kind == markup && pair != `\\`:
				return pair
			case strings.Contains("nlr", pair[1:]):
				return "\n"
			}
			return pair[1:]
		})
	}
	return unescapeEntities(s)
}

// unescapeEntities wants the semicolon that browsers do without, so that
// "read&copy" stays as it is.
func unescapeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return entity().ReplaceAllStringFunc(s, html.UnescapeString)
}
