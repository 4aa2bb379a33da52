package diagram

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

func readDOT(b *builder) error {
	g, err := parseDOT(b.File, b.Source)
	if err != nil {
		return err
	}
	if g.rest.kind != endOfFile {
		b.note("only the first graph of the file is read", "another follows", g.rest.pos)
	}
	edges := meaningfulEdges(b, g)
	roles := rolesOf(edges)
	for _, n := range g.nodes {
		if r, ok := roles[n]; ok && !r.marksStart {
			state := b.state(n.id, n.pos)
			b.States[state].Caption = n.caption()
		}
	}
	var arrows []arrow
	for _, e := range edges {
		to, label := b.ids[e.to.id], e.shownLabel()
		if roles[e.from].marksStart {
			b.start(to)
			if shown := plainText(label); strings.TrimSpace(shown) != "" {
				b.note("the arrow that marks the start is no transition, so its label is left out", shown, e.pos)
			}
			continue
		}
		if e.cluster != "" {
			b.note("nested states are not modelled, so an edge drawn to or from a cluster joins only the two nodes that it names", e.cluster, e.pos)
		}
		a := arrow{
			from: b.ids[e.from.id], to: to, label: plainText(label), pos: e.pos,
			stacked: label.kind == markup && !tableRow.MatchString(label.text),
			final:   !roles[e.to].left && e.to.isBlank(),
			ignored: g.ignored[e.pos.Line] || g.ignored[e.lastLine],
		}
		arrows = append(arrows, a)
		if e.dir == "both" {
			a.from, a.to, a.final = a.to, a.from, false
			arrows = append(arrows, a)
		}
	}
	b.addArrows(arrows)
	return nil
}

var legendName = regexp.MustCompile(`(?i)^(cluster)?[\s_]*(legend\w*|key)[\s:]*$`)

// meaningfulEdges leaves out the edges that only explain or arrange the
// drawing, and turns the rest the way that their arrows point.
func meaningfulEdges(b *builder, g *dotGraph) []dotEdge {
	inLegend := map[*scope]bool{}
	for _, s := range g.scopes[1:] {
		inLegend[s] = inLegend[s.parent]
		if !inLegend[s] && (legendName.MatchString(s.name) || legendName.MatchString(s.label)) {
			inLegend[s] = true
			b.note("a legend is no part of the model", cmp.Or(s.label, s.name), s.pos)
		}
	}
	var edges []dotEdge
	for _, e := range g.edges {
		if e.dir == "back" {
			e.from, e.to = e.to, e.from
		}
		name := e.from.id + " -> " + e.to.id
		switch {
		case inLegend[e.from.scope] && inLegend[e.to.scope]:
		case strings.Contains(e.style, "invis") && !e.from.isNamedAsStart():
			b.note("invisible edges are not transitions", name, e.pos)
		case (e.from.shape == "note" || e.to.shape == "note" || e.dir == "none") && e.shownLabel().text == "":
			b.note("lines to notes, and bare lines with no arrowhead, are not transitions", name, e.pos)
		default:
			edges = append(edges, e)
		}
	}
	return edges
}

type role struct {
	entered, left bool
	labelled      bool // an edge that leaves it has a label
	marksStart    bool
}

// rolesOf says of each node with an edge whether it is a state or the mark
// that points at the start.
func rolesOf(edges []dotEdge) map[*dotNode]*role {
	roles := map[*dotNode]*role{}
	for _, e := range edges {
		for _, n := range []*dotNode{e.from, e.to} {
			if roles[n] == nil {
				roles[n] = &role{}
			}
		}
		from := roles[e.from]
		from.left, roles[e.to].entered = true, true
		from.entered = from.entered || e.dir == "both"
		from.labelled = from.labelled || e.shownLabel().text != ""
	}
	// The surest sign that any node shows decides.
	for _, marks := range []func(*dotNode, *role) bool{
		func(n *dotNode, _ *role) bool { return n.isNamedAsStart() },
		func(n *dotNode, _ *role) bool { return n.isBlank() },
		func(n *dotNode, r *role) bool { return !r.labelled && startWord.MatchString(cmp.Or(n.caption(), n.id)) },
	} {
		found := false
		for n, r := range roles {
			r.marksStart = !r.entered && marks(n, r)
			found = found || r.marksStart
		}
		if found {
			break
		}
	}
	return roles
}

var startWord = regexp.MustCompile(`(?i)^[\s_]*(start|init|initial|entry|begin)[\s_]*$`)

func (n *dotNode) isNamedAsStart() bool { return strings.HasPrefix(n.id, "__start") }

// isBlank reports whether the node is drawn as a dot or not at all.
func (n *dotNode) isBlank() bool {
	if n.shape == "point" || strings.Contains(n.style, "invis") || strings.TrimSpace(n.id) == "" {
		return true
	}
	noText := n.label != nil && strings.TrimSpace(plainText(*n.label)) == ""
	noOutline := slices.Contains([]string{"none", "plain", "plaintext"}, n.shape)
	return noText && (noOutline || strings.Contains(n.style, "filled"))
}

func (n *dotNode) caption() string {
	if n.label == nil || n.label.text == `\N` {
		return ""
	}
	return strings.Join(strings.Fields(plainText(*n.label)), " ")
}

func (e dotEdge) shownLabel() token {
	for _, label := range []*token{e.label, e.sideLabel} {
		if label != nil && strings.TrimSpace(label.text) != "" {
			return *label
		}
	}
	return token{}
}

var (
	labelEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\l`, "\n", `\r`, "\n")
	lineBreak    = regexp.MustCompile(`(?i)<br\b[^>]*>|</tr\s*>`)
	tableRow     = regexp.MustCompile(`(?i)<tr\b`)
	tableCell    = regexp.MustCompile(`(?i)</td\s*>`)
	tag          = regexp.MustCompile(`<[^>]*>`)
	entity       = regexp.MustCompile(`&#?\w+;`)
)

// plainText returns a label as it is drawn, with \n between its lines.
func plainText(label token) string {
	if label.kind != markup {
		return unescapeEntities(labelEscapes.Replace(label.text))
	}
	s := lineBreak.ReplaceAllString(strings.ReplaceAll(label.text, "\n", " "), "\n")
	return unescapeEntities(tag.ReplaceAllString(tableCell.ReplaceAllString(s, " "), ""))
}

// unescapeEntities wants the semicolon that browsers do without, so that
// "read&copy" stays as it is.
func unescapeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return entity.ReplaceAllStringFunc(s, html.UnescapeString)
}
