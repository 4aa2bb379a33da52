package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// longestLine keeps a generated file of one line from stalling the browser.
const longestLine = 2000

// layout says where each label stands: in which unit, file and line, and for a
// state machine between which states.
type layout struct {
	Labels []*label   `json:"labels"` // by lts.Label; nil outside the report
	Places []place    `json:"places,omitempty"`
	Units  []unit     `json:"units"`
	Files  []file     `json:"files,omitempty"`
	States []string   `json:"states,omitempty"` // their captions by lts.Node, if they have names
	IDs    []string   `json:"ids,omitempty"`    // the names that labels give them
	Starts []lts.Node `json:"starts,omitempty"`

	graph      *lts.Graph
	fileIndex  map[string]int
	placeIndex map[spot]int
	shared     map[lts.Label]bool // has more than one place
}

type label struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome,omitempty"`
	// Unnamed marks a label whose name is only its position, so that its text tells more.
	Unnamed bool `json:"unnamed,omitempty"`
	Unit    int  `json:"unit"`
	Place   int  `json:"place"` // the first
	Thread  int  `json:"thread,omitempty"`
}

type place struct {
	Label lts.Label `json:"label"`
	File  int       `json:"file"`
	Line  int       `json:"line"`
	Col   int       `json:"col"`
	Text  string    `json:"text"`
	From  lts.Node  `json:"from"`
	To    lts.Node  `json:"to"`
}

type spot struct {
	label lts.Label
	pos   lts.Pos
}

type unit struct {
	Name  string `json:"name"`
	Group string `json:"group,omitempty"`
	MaxK  int    `json:"maxK,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

type file struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines,omitempty"`
}

func newLayout(r *coverage.Report) *layout {
	g := r.Graph
	l := &layout{
		Labels: make([]*label, g.NumLabels()), graph: g,
		fileIndex: map[string]int{}, placeIndex: map[spot]int{}, shared: map[lts.Label]bool{},
	}
	for e := range r.Level(1) {
		info := g.Info(e.Word[0])
		l.Labels[e.Word[0]] = &label{
			Name: text.Safe(info.Name()), Outcome: native.Outcome(info.Kind), Unit: info.Unit, Place: -1, Thread: info.Thread,
			Unnamed: strings.Contains(info.Site, fmt.Sprintf("%d:%d", info.Pos.Line, info.Pos.Col)),
		}
	}
	for e := range g.Edges() {
		if l.Labels[e.Label] != nil {
			l.place(e)
		}
	}
	for i, name := range render.UnitNames(g) {
		u := g.Units()[i]
		l.Units = append(l.Units, unit{text.Safe(name), text.Safe(u.Group), u.MaxK, text.Safe(u.Pos.File), u.Pos.Line})
	}
	if slices.ContainsFunc(l.Places, func(p place) bool { return g.NodeName(p.From) != "" }) {
		l.nameStates()
	}
	return l
}

// place returns the index of an edge's place, adding it if it is new.
func (l *layout) place(e lts.Edge) int {
	at := spot{e.Label, e.Pos}
	if i, known := l.placeIndex[at]; known {
		return i
	}
	i := len(l.Places)
	l.placeIndex[at] = i
	l.Places = append(l.Places, place{e.Label, l.file(e.Pos.File), e.Pos.Line, e.Pos.Col, text.Safe(e.Text), e.From, e.To})
	if l.Labels[e.Label].Place < 0 {
		l.Labels[e.Label].Place = i
	} else {
		l.shared[e.Label] = true
	}
	return i
}

// isAmbiguous reports whether the labels of w leave its places in doubt.
func (l *layout) isAmbiguous(w kwords.Word) bool {
	return slices.ContainsFunc(w, func(label lts.Label) bool { return l.shared[label] })
}

func (l *layout) file(name string) int {
	if _, known := l.fileIndex[name]; !known {
		source, _ := l.graph.Source(name)
		f := file{Name: text.Safe(name)}
		for line := range strings.Lines(source) {
			f.Lines = append(f.Lines, text.Shorten(strings.TrimRight(line, "\r\n"), longestLine))
		}
		f.Lines = safeLines(f.Lines)
		l.fileIndex[name], l.Files = len(l.Files), append(l.Files, f)
	}
	return l.fileIndex[name]
}

// safeLines makes lines of code safe in place, and keeps their tabs.
func safeLines(lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.Join(safeAll(strings.Split(line, "\t")), "\t")
	}
	return lines
}

func (l *layout) nameStates() {
	g := l.graph
	for n := range lts.Node(g.NumNodes()) {
		caption, _ := g.Caption(n)
		l.States, l.IDs = append(l.States, text.Safe(caption)), append(l.IDs, text.Safe(g.NodeName(n)))
	}
	start := g.Units()[0].Start
	if g.NodeName(start) != "" {
		l.Starts = []lts.Node{start}
		return
	}
	for _, e := range g.Out(start) {
		l.Starts = append(l.Starts, e.To)
	}
}
