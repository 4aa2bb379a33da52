// Package diagram reads statecharts from Mermaid, PlantUML, Graphviz DOT, SCXML
// and Aldebaran, and from the fenced blocks of Markdown.
//
// Each reader gives the same [chart.Chart]. The edge
//
//	idle -> busy [label="start, resume [ready] / ack"]
//
// is two transitions, both with the output ack. Nothing that bears on behaviour
// is dropped in silence: it is named in the chart's notes, or is an error.
package diagram

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Options say how to read a file.
type Options struct {
	Diagram     int  // which of a Markdown file's, from 1; 0 if it has just one
	WholeArrows bool // an arrow's text is one event
}

type notation struct {
	extensions []string
	fences     []string // the languages of its blocks in Markdown
	read       func(b *builder, source string) error
	// isChart tells its state diagrams from the other blocks of those languages.
	isChart func(source string) bool
}

var notations = []notation{
	{[]string{".dot", ".gv"}, []string{"dot", "graphviz", "gv"}, readDOT, matches(dotDigraph)},
	{[]string{".aut"}, nil, readAldebaran, nil},
	{[]string{".mmd", ".mermaid"}, []string{"mermaid", "mmd"}, readMermaid, isMermaidChart},
	{[]string{".puml", ".plantuml", ".pu"}, []string{"plantuml", "puml", "uml"}, readPlantUML, matches(plantChart)},
	{[]string{".scxml"}, []string{"scxml", "xml"}, readSCXML, matches(scxmlRoot)},
}

var markdownExtensions = []string{".md", ".markdown"}

// Extensions lists the endings of the files that Parse reads.
func Extensions() (all []string) {
	for _, n := range notations {
		all = append(all, n.extensions...)
	}
	return append(all, markdownExtensions...)
}

// Parse reads clean text in the notation that the file's extension names.
func Parse(file, source string) (*chart.Chart, error) { return Options{}.Parse(file, source) }

// Parse is [Parse] with options.
func (o Options) Parse(file, source string) (*chart.Chart, error) {
	b := &builder{
		Chart: &chart.Chart{File: file, Source: source, Root: &chart.State{}}, Options: o,
		ids: map[string]*chart.State{}, roles: map[*chart.State]role{},
	}
	blocks, err := b.blocks()
	if err != nil {
		return nil, err
	}
	block, err := b.pick(blocks)
	if err != nil {
		return nil, err
	}
	if err := block.read(b, block.source); err != nil {
		return nil, err
	}
	if b.lower(); b.err != nil {
		return nil, b.err
	}
	if len(b.Transitions) > chart.MaxTransitions {
		return nil, tooManyTransitions(b.at(0))
	}
	if len(b.States) == 0 {
		return nil, b.at(0).Errorf("the model has no state; draw at least one transition")
	}
	for _, n := range b.notes {
		b.Notes = append(b.Notes, n.String())
	}
	return b.Chart, nil
}

// block is one diagram of a file. Blank lines before it keep its line numbers.
type block struct {
	notation
	source string
}

func (b *builder) blocks() ([]block, error) {
	extension := strings.ToLower(filepath.Ext(b.File))
	if slices.Contains(markdownExtensions, extension) {
		return fencedBlocks(b.Source), nil
	}
	for _, n := range notations {
		if slices.Contains(n.extensions, extension) {
			return splitAtStartUML(block{n, b.Source}), nil
		}
	}
	return nil, b.at(0).Errorf("a model's name must end in one of %s", strings.Join(Extensions(), " "))
}

func (b *builder) pick(blocks []block) (block, error) {
	switch {
	case len(blocks) == 0:
		return block{}, b.at(0).Errorf("the file holds no state diagram; put one in a fenced block of mermaid (stateDiagram-v2), plantuml, dot or scxml")
	case b.Diagram == 0 && len(blocks) == 1:
		return blocks[0], nil
	case b.Diagram >= 1 && b.Diagram <= len(blocks):
		return blocks[b.Diagram-1], nil
	}
	var choices []string
	for i, block := range blocks[:min(len(blocks), 20)] {
		choices = append(choices, fmt.Sprintf("%d (line %d)", i+1, 1+len(block.source)-len(strings.TrimLeft(block.source, "\n"))))
	}
	return block{}, b.at(0).Errorf("the file holds %s; give --diagram %s", text.Count(len(blocks), "state diagram"), text.List(choices, "or"))
}

// A small file can pass the limit, since an edge between two subgraphs stands for every pair.
func tooManyTransitions(at lts.Pos) error {
	return at.Errorf("the model passes the limit of %s transitions; split it", text.Number(chart.MaxTransitions))
}

// builder collects what a reader finds, and then lowers it to the chart.
type builder struct {
	*chart.Chart
	Options
	variables
	ids          map[string]*chart.State
	roles        map[*chart.State]role
	arrows       []arrow
	descriptions []description
	noteLines    []description // of the notes that are drawn beside states
	dialect      dialect
	notes        []*note
	err          error // the first
}

// dialect is the program that a file was written by or for, where that changes its meaning.
type dialect uint8

const (
	handWritten   dialect = iota
	stateless             // a guard follows the actions
	pyTransitions         // an arrow into one region enters no other
	stateSmith            // behaviours are ordered, and names have no case
)

func (b *builder) at(line int) lts.Pos { return lts.Pos{File: b.File, Line: line} }

func (b *builder) fail(pos lts.Pos, format string, args ...any) {
	b.err = cmp.Or(b.err, pos.Errorf(format, args...))
}

// add makes a state that cannot be looked up.
func (b *builder) add(id string, parent *chart.State, pos lts.Pos) *chart.State {
	s := &chart.State{ID: id, Parent: parent, Pos: pos}
	b.States = append(b.States, s)
	return s
}

// key is what an id is looked up by.
func (b *builder) key(id string) string {
	if b.dialect == stateSmith {
		return strings.ToLower(id)
	}
	return id
}

// state returns the state with this id, adding it to parent if it is new.
func (b *builder) state(id string, parent *chart.State, pos lts.Pos) *chart.State {
	key := b.key(id)
	if b.ids[key] == nil {
		b.ids[key] = b.add(id, parent, pos)
	}
	return b.ids[key]
}

// These are written in comments.
const (
	ignoreMark = "sempath:ignore" // trails an arrow, or stands above it
	varMark    = "sempath:var"
	wholeMark  = "sempath:arrows whole"
)

// comment takes the directives in a comment that begins at pos, and reports whether it has the ignoreMark.
func (b *builder) comment(s string, pos lts.Pos) (ignores bool) {
	if !strings.Contains(s, "sempath:") {
		return false
	}
	for line := range strings.Lines(s) {
		for _, declaration := range strings.Split(line, varMark)[1:] {
			b.declare(declaration, b.at(pos.Line))
		}
		pos.Line++
	}
	b.WholeArrows = b.WholeArrows || strings.Contains(s, wholeMark)
	return strings.Contains(s, ignoreMark)
}

// note is one kind of thing that a reader should know, with its first few places.
type note struct {
	what, advice string
	examples     []string
	count        int
}

func (b *builder) note(what, example string, pos lts.Pos) *note {
	const shown = 5
	i := slices.IndexFunc(b.notes, func(n *note) bool { return n.what == what })
	if i < 0 {
		i, b.notes = len(b.notes), append(b.notes, &note{what: what})
	}
	n := b.notes[i]
	if n.count++; n.count <= shown {
		n.examples = append(n.examples, fmt.Sprintf("%s (line %d)", text.Excerpt(example), pos.Line))
	}
	return n
}

// leaveOut notes something without which the chart may allow too little.
func (b *builder) leaveOut(what, example string, pos lts.Pos) *note {
	b.Incomplete = cmp.Or(b.Incomplete, fmt.Sprintf("%s (line %d)", text.Excerpt(example), pos.Line))
	return b.note(what, example, pos)
}

// guessStart notes a start that the file does not mark.
func (b *builder) guessStart(why string, s *chart.State, pos lts.Pos, sure bool) {
	b.StartIsGuessed = !sure
	b.note("no start is marked, so it is taken to be "+why, s.Named().ID, pos).advice = "--start names another"
}

func (n *note) String() string {
	s := n.what + ": " + strings.Join(n.examples, ", ")
	if more := n.count - len(n.examples); more > 0 {
		s += " and " + text.Number(more) + " more"
	}
	if n.advice != "" {
		s += "; " + n.advice
	}
	return s
}

func matches(pattern func() *regexp.Regexp) func(string) bool {
	return func(s string) bool { return pattern().MatchString(s) }
}
