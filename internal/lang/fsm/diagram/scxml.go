package diagram

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var scxmlRoot = text.Pattern(`<(?:\w+:)?scxml[\s>]`)

// element is an XML element in the namespace of its document's root.
type element struct {
	name       string
	attributes map[string]string
	children   []*element
	text       string
	pos        lts.Pos
	ignored    bool // a comment before it has the ignoreMark
	foreign    bool // it is of another namespace
}

func (b *builder) parseXML(source string) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is text already
	open, space, ignores := []*element{{}}, "", false
	var last *element // the last to end
	for {
		line, column := decoder.InputPos()
		pos, parent := lts.Pos{File: b.File, Line: line, Col: column}, open[len(open)-1]
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, b.at(syntax.Line).Errorf("this is not well-formed XML: %s; close each tag, and write < and & in a value as &lt; and &amp;", syntax.Msg)
		} else if err != nil {
			return nil, pos.Errorf("this is not XML 1.0: %v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) == 1 {
				space = token.Name.Space
			} else if len(open) > maxDepth {
				return nil, pos.Errorf("elements are nested beyond the limit of %d levels", maxDepth)
			}
			e := &element{name: token.Name.Local, attributes: map[string]string{}, pos: pos, ignored: ignores || parent.ignored, foreign: token.Name.Space != space}
			for _, a := range token.Attr {
				if a.Name.Space == "" || a.Name.Space == space {
					e.attributes[a.Name.Local] = strings.TrimSpace(a.Value)
				}
			}
			parent.children, open, ignores = append(parent.children, e), append(open, e), false
		case xml.EndElement:
			last, open = parent, open[:len(open)-1]
		case xml.CharData:
			parent.text = cmp.Or(parent.text, strings.TrimSpace(string(token)))
		case xml.Comment:
			if marked := b.comment(string(token), pos); marked && last != nil && last.pos.Line == line {
				last.ignored = true
			} else {
				ignores = ignores || marked
			}
		}
	}
	if roots := open[0].children; len(roots) == 0 || roots[0].name != "scxml" {
		return nil, b.at(0).Errorf("the file holds no chart; its root element must be <scxml>")
	}
	return open[0].children[0], nil
}

type scxmlReader struct {
	*builder
	states        map[*element]*chart.State
	catchesErrors bool // some transition is on an error event
	guardNote     *note
}

func readSCXML(b *builder, source string) error {
	b.commentForm, b.Ordered, b.Prefixes = "<!-- %s -->", true, true
	root, err := b.parseXML(source)
	if err != nil {
		return err
	}
	r := &scxmlReader{builder: b, states: map[*element]*chart.State{root: b.Root}}
	r.realDivision = root.attributes["datamodel"] == "ecmascript"
	r.declareStates(root)
	r.readState(root)
	if r.guardNote != nil {
		r.guardNote.advice = b.declarationAdvice()
	}
	return b.err
}

var scxmlKinds = map[string]chart.Kind{"state": chart.Plain, "parallel": chart.Parallel, "final": chart.Final, "history": chart.ShallowHistory}

func (r *scxmlReader) declareStates(parent *element) {
	for _, e := range parent.children {
		kind, isState := scxmlKinds[e.name]
		if e.name == "transition" && strings.Contains(" "+e.attributes["event"], " error") {
			r.catchesErrors = true
		}
		if !isState || e.foreign {
			continue
		}
		id := cmp.Or(e.attributes["id"], fmt.Sprintf("%s@%d:%d", e.name, e.pos.Line, e.pos.Col))
		if r.ids[id] != nil {
			r.fail(e.pos, "the id %s is that of line %d too; give each state its own", safe(id), r.ids[id].Pos.Line)
			continue
		}
		if e.name == "history" && e.attributes["type"] == "deep" {
			kind = chart.DeepHistory
		}
		r.states[e] = r.state(id, r.states[parent], e.pos)
		r.states[e].Kind = kind
		r.declareStates(e)
	}
}

func (r *scxmlReader) readState(parent *element) {
	s := r.states[parent]
	if s == nil || r.err != nil {
		return
	}
	if ids := parent.attributes["initial"]; ids != "" {
		r.setInitial(s, &chart.Transition{Targets: r.targets(ids, parent.pos), Pos: parent.pos})
	}
	if parent.attributes["src"] != "" {
		r.fail(parent.pos, "src is not modelled; put the states of that file here")
	}
	for _, e := range parent.children {
		switch {
		case e.foreign && e.name == "include":
			r.fail(e.pos, "<xi:include> is not modelled; expand it with xmllint --xinclude, and give the result")
		case e.foreign:
		case e.name == "datamodel" || e.name == "donedata":
			r.mayFail(e)
			r.checkFirstValues(e)
		case r.states[e] != nil:
			r.readState(e)
		case e.name == "transition" && s.IsHistory():
			r.setInitial(s, r.transition(s, e))
		case e.name == "transition":
			r.addTransitions(s, e)
		case e.name == "initial":
			for _, t := range e.children {
				if t.name == "transition" && !t.foreign {
					r.setInitial(s, r.transition(s, t))
				}
			}
		case e.name == "onentry":
			s.OnEntry = append(s.OnEntry, r.content(e.children)...)
		case e.name == "onexit":
			s.OnExit = append(s.OnExit, r.content(e.children)...)
		case e.name == "invoke":
			r.invoke(e)
		case e.name == "script":
			r.content([]*element{e})
		default:
			r.fail(e.pos, "<%s> has no meaning within <%s>; correct or remove it", safe(e.name), parent.name)
		}
	}
	first := slices.IndexFunc(parent.children, func(e *element) bool { return r.states[e] != nil && !r.states[e].IsHistory() })
	if first >= 0 && s.Initial == nil && s.Kind != chart.Parallel {
		r.setInitial(s, &chart.Transition{Targets: []*chart.State{r.states[parent.children[first]]}, Pos: parent.pos})
	}
}

func (r *scxmlReader) setInitial(s *chart.State, t *chart.Transition) {
	t.Source, s.Initial = s, []*chart.Transition{t}
	if s.IsHistory() {
		s = s.Parent
	}
	if len(t.Targets) == 0 || slices.ContainsFunc(t.Targets, func(target *chart.State) bool { return s.ChildToward(target) == nil }) {
		r.fail(t.Pos, "the initial state of %s must lie within it", safe(cmp.Or(s.ID, "the chart")))
	}
}

func (r *scxmlReader) targets(ids string, pos lts.Pos) (targets []*chart.State) {
	for id := range strings.FieldsSeq(ids) {
		s := r.ids[id]
		if s == nil {
			r.fail(pos, "no state has the id %s; correct it", safe(id))
			continue
		}
		for _, other := range targets {
			if !chart.Orthogonal(s, other) && !s.Contains(other) && !other.Contains(s) {
				r.fail(pos, "%s and %s cannot be active together; name one state of each parallel region", safe(other.ID), safe(id))
			}
		}
		targets = append(targets, s)
	}
	return targets
}

func (r *scxmlReader) transition(s *chart.State, e *element) *chart.Transition {
	return &chart.Transition{
		Source: s, Targets: r.targets(e.attributes["target"], e.pos), Guard: r.guard(e), Actions: r.content(e.children),
		Local: e.attributes["type"] == "internal", Pos: e.pos, Ignored: e.ignored,
	}
}

func (r *scxmlReader) addTransitions(s *chart.State, e *element) {
	shared, events := r.transition(s, e), strings.Fields(e.attributes["event"])
	if len(events) == 0 {
		r.Transitions = append(r.Transitions, shared)
	}
	for _, event := range events {
		t := *shared
		t.Event = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(event, ".*"), "."), "*")
		r.Transitions = append(r.Transitions, &t)
	}
}
