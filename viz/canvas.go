package viz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emicklei/dot"

	"github.com/sempath/sempath/internal/text"
)

// markup is the inside of an HTML-like label. Text becomes markup only through
// [plain].
type markup string

// Graphviz expands \N and its kin even in HTML-like labels, and some versions
// fail on a bare ].
var escaper = strings.NewReplacer(`&`, "&amp;", `<`, "&lt;", `>`, "&gt;", `"`, "&quot;", `]`, "&#93;", `\`, `\\`)

func plain(s string) markup { return markup(escaper.Replace(text.Safe(s))) }

// within wraps m in an element. Graphviz refuses an empty one.
func (m markup) within(tag, attributes string) markup {
	if m == "" {
		return ""
	}
	return markup(fmt.Sprintf("<%s%s>%s</%s>", tag, attributes, m, tag))
}

func (m markup) bold() markup { return m.within("b", "") }
func (m markup) mono() markup { return m.within("font", ` face="`+codeFont+`"`) }

func (m markup) styled(colour string, points int) markup {
	return m.within("font", fmt.Sprintf(` color="%s" point-size="%d"`, colour, points))
}

// stack sets lines one above another, leaving out the empty ones. It makes a
// table, because <br/> spaces lines of different sizes unevenly.
func stack(align string, lines ...markup) markup {
	var rows markup
	for _, line := range lines {
		rows += line.within("td", ` align="`+align+`"`).within("tr", "")
	}
	return rows.within("table", ` border="0" cellspacing="0" cellpadding="1"`)
}

// wrap breaks s between words into at most most lines of about width
// characters. What does not fit gives way to "…".
func wrap(s string, width, most int) []markup {
	var lines []string
	for word := range strings.FieldsSeq(s) {
		last := len(lines) - 1
		if last < 0 || len([]rune(lines[last]+word)) >= width && len(lines) < most {
			lines = append(lines, word)
		} else if lines[last] += " " + word; len([]rune(lines[last])) > width {
			break
		}
	}
	wrapped := make([]markup, len(lines))
	for i, line := range lines {
		wrapped[i] = plain(text.Shorten(line, width))
	}
	return wrapped
}

// listing is [wrap] in the font of code.
func listing(s string, width, most int) []markup {
	lines := wrap(s, width, most)
	for i := range lines {
		lines[i] = lines[i].mono()
	}
	return lines
}

// abridge shortens a name in the middle, since its end tells outcomes apart.
func abridge(name string, width int) string {
	runes := []rune(name)
	if len(runes) <= width {
		return name
	}
	return string(runes[:width/2-1]) + "…" + string(runes[len(runes)-width/2:])
}

// abridgeApart shortens names as [abridge] does, but keeps different ones
// different: those that would read alike show the place where they part.
func abridgeApart(names []string, width int) map[string]string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	alike := map[string][]string{}
	for _, name := range names {
		alike[abridge(name, width)] = append(alike[abridge(name, width)], name)
	}
	short, taken := map[string]string{}, map[string]int{}
	for _, name := range names {
		s, runes := abridge(name, width), []rune(name)
		if group := alike[s]; len(group) > 1 {
			shared := 0 // with a neighbour, since they are in order
			i, _ := slices.BinarySearch(group, name)
			for _, other := range slices.Concat(group[max(i-1, 0):i], group[i+1:min(i+2, len(group))]) {
				shared = max(shared, commonPrefix(runes, []rune(other)))
			}
			head := width / 3
			s = string(runes[:head]) + "…" + text.Shorten(string(runes[max(shared-width/4, head):]), width-head-1)
		}
		if taken[s]++; taken[s] > 1 {
			s += fmt.Sprint(" #", taken[s])
		}
		short[name] = s
	}
	return short
}

func commonPrefix(a, b []rune) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// fold breaks s into lines of at most width characters and loses none: after a
// space or a joining mark where it can, and else within a word.
func fold(s string, width int) (lines []markup) {
	rest := []rune(strings.Join(strings.Fields(s), " "))
	for len(rest) > width {
		end := width
		for end > width/3 && rest[end] != ' ' && !strings.ContainsRune("+_/,(", rest[end-1]) {
			end--
		}
		if end == width/3 {
			end = width
		}
		lines, rest = append(lines, plain(string(rest[:end]))), []rune(strings.TrimPrefix(string(rest[end:]), " "))
	}
	return append(lines, plain(string(rest)))
}

// attrs are Graphviz attributes whose values are this package's own constants.
type attrs map[string]string

// canvas is a graph or a subgraph, and the only user of the DOT library. The
// library sorts by name and escapes by Go's rules, so the canvas names things
// in order of arrival and escapes for itself.
type canvas struct {
	graph *dot.Graph
	count *int
}

type node = dot.Node

func newCanvas(layout attrs) canvas {
	c := canvas{dot.NewGraph(dot.Directed), new(int)}
	set(c.graph.AttributesMap, attrs{
		"fontname": textFont, "fontcolor": ink, "bgcolor": "white", "pad": "0.25",
		"labelloc": "t", "labeljust": "l", "outputorder": "edgesfirst", "tooltip": " ",
	}, layout)
	return c
}

func (c canvas) name() string {
	*c.count++
	return fmt.Sprintf("%09d", *c.count)
}

// rank returns a part of c whose nodes stand in one row.
func (c canvas) rank() canvas {
	row := c.graph.Subgraph(c.name())
	row.Delete("label")
	row.Attr("rank", "same")
	return canvas{row, c.count}
}

// cluster returns a part of c with a frame round it.
func (c canvas) cluster(title markup) canvas {
	frame := c.graph.Subgraph(c.name(), dot.ClusterOption{})
	set(frame.AttributesMap, attrs{"style": "rounded", "color": hairline, "labeljust": "l", "margin": "12", "fontname": textFont})
	describe(frame.AttributesMap, title, "")
	return canvas{frame, c.count}
}

func (c canvas) node(label markup, tooltip string, looks ...attrs) node {
	n := c.graph.Node(c.name())
	set(n.AttributesMap, attrs{"fontname": textFont, "fontsize": "12", "fontcolor": ink})
	set(n.AttributesMap, looks...)
	n.Attr("label", "")
	describe(n.AttributesMap, label, tooltip)
	return n
}

func (c canvas) edge(from, to node, label markup, tooltip string, looks ...attrs) {
	e := c.graph.Edge(from, to)
	if label != "" {
		set(e.AttributesMap, attrs{"fontname": textFont, "fontsize": "11"})
	}
	set(e.AttributesMap, looks...)
	describe(e.AttributesMap, label, tooltip)
}

// finish puts the heading above the graph and returns its source.
func (c canvas) finish(h heading) Drawing {
	describe(c.graph.AttributesMap, h.markup(), "")
	return Drawing{DOT: c.graph.String(), Trimmed: h.trimmed}
}

func set(on dot.AttributesMap, looks ...attrs) {
	for _, look := range looks {
		for name, value := range look {
			on.Attr(name, value)
		}
	}
}

// Graphviz takes backslashes out of a tooltip twice, and reads entities in it.
var tooltipEscaper = strings.NewReplacer(`&`, "&amp;", `"`, `\"`, `\`, `\\\\`)

func describe(on dot.AttributesMap, label markup, tooltip string) {
	// Graphviz reads no string of more than 16,384 bytes, and an escape takes up to five.
	const longestTooltip = 1000
	if label != "" {
		// The same bound holds for each line of an HTML-like label.
		on.Attr("label", dot.HTML(strings.ReplaceAll(string(label), "</tr><tr>", "</tr>\n<tr>")))
	}
	if tooltip != "" {
		on.Attr("tooltip", dot.Literal(`"`+tooltipEscaper.Replace(text.Shorten(text.Safe(tooltip), longestTooltip))+`"`))
	}
}
