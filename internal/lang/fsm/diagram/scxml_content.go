package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
)

var inPredicate = text.Pattern(`\bIn\(\s*['"]?([^'"()\s]+)['"]?\s*\)`)

// guard reads the cond of an element. In('id') becomes a variable that follows the declared ones.
func (r *scxmlReader) guard(e *element) *chart.Guard {
	cond := e.attributes["cond"]
	if cond == "" {
		return nil
	}
	probe := func(i int) string { return fmt.Sprintf("In'%d", i) }
	source := inPredicate().ReplaceAllStringFunc(cond, func(call string) string {
		s := r.ids[inPredicate().FindStringSubmatch(call)[1]]
		if s == nil {
			return "false"
		}
		if !slices.Contains(r.Probes, s) {
			r.Probes = append(r.Probes, s)
		}
		return probe(slices.Index(r.Probes, s))
	})
	known := slices.Clone(r.names)
	for i := range r.Probes {
		known = append(known, probe(i))
	}
	expr, others := r.expression(source, known)
	if expr != nil && len(others) == 0 {
		return &chart.Guard{Text: "[" + cond + "]", Expr: expr}
	}
	r.suggest(expr, others)
	r.mayFail(e)
	if r.mentionsVariable(cond) && (strings.Contains(cond, "++") || strings.Contains(cond, "--")) {
		r.leaveOut("the side effects of guards are not modelled", cond, e.pos)
	}
	r.guardNote = r.note("guards are not modelled, so each may hold or not", cond, e.pos)
	return &chart.Guard{Text: "[" + cond + "]", Unknown: true}
}

// mayFail notes an element that is not evaluated, if the chart would act on its failure.
func (r *scxmlReader) mayFail(e *element) {
	if r.catchesErrors {
		r.leaveOut("the chart takes error events, but those that these may raise are not modelled", "<"+e.name+">", e.pos)
	}
}

// checkFirstValues holds each <data> against the declaration of its variable.
func (r *scxmlReader) checkFirstValues(datamodel *element) {
	for _, e := range datamodel.children {
		v, value := slices.Index(r.names, e.attributes["id"]), cmp.Or(e.attributes["expr"], e.text, e.attributes["src"])
		if v >= 0 && value != "" && asNumber.Replace(value) != fmt.Sprint(r.Vars[v].Start) {
			r.leaveOut("these variables begin as they are declared, and not as their <data> says", r.names[v]+" = "+value, e.pos)
		}
	}
}

// content lowers executable content.
func (r *scxmlReader) content(elements []*element) (actions []chart.Action) {
	for _, e := range elements {
		location := cmp.Or(e.attributes["location"], e.attributes["name"])
		switch {
		case e.foreign && strings.Contains(strings.ToLower(e.name), "editorinfo"), e.name == "log" && !e.foreign:
		case e.foreign:
			r.leaveOut("custom actions are not modelled", "<"+e.name+">", e.pos)
		case e.name == "raise" && e.attributes["event"] != "":
			actions = append(actions, chart.Raise{Event: e.attributes["event"]})
		case e.name == "send":
			actions = append(actions, r.send(e)...)
		case e.name == "if":
			actions = append(actions, r.conditional(e, e.children)...)
		case e.name == "assign" && slices.Contains(r.names, location):
			actions = append(actions, r.assign(location, cmp.Or(e.attributes["expr"], e.text), e.pos))
		case e.name == "assign" && !r.catchesErrors:
			r.note("<assign> has no effect on a variable that is not declared", location, e.pos)
		case e.name == "cancel":
			r.note("<cancel> is not modelled, so the event may come all the same", e.attributes["sendid"]+e.attributes["sendidexpr"], e.pos)
		case e.name == "script":
			r.leaveOut("scripts are not modelled", strings.TrimSpace("<script> "+e.attributes["src"]+e.text), e.pos)
		default:
			r.leaveOut("these actions are not modelled", "<"+e.name+">", e.pos)
		}
	}
	return actions
}

// conditional lowers an <if> or <elseif>, given all that follows it within the <if>.
func (r *scxmlReader) conditional(head *element, rest []*element) []chart.Action {
	next := slices.IndexFunc(rest, func(e *element) bool { return e.name == "elseif" || e.name == "else" })
	action := chart.If{Pos: head.pos}
	if next < 0 {
		action.Then = r.content(rest)
	} else {
		action.Then, action.Else = r.content(rest[:next]), r.conditional(rest[next], rest[next+1:])
	}
	if action.Then == nil && action.Else == nil {
		return nil
	}
	action.Guard = r.guard(head)
	return []chart.Action{action}
}

// send queues an event that the chart sends to itself at once. One that comes
// later, or is computed, is left to tests and logs, like any from outside.
func (r *scxmlReader) send(e *element) []chart.Action {
	a := e.attributes
	event, target := cmp.Or(a["event"], a["eventexpr"], "<send>"), cmp.Or(a["target"], a["targetexpr"])
	isSCXML := a["typeexpr"] == "" && (a["type"] == "" || a["type"] == "scxml" || strings.HasSuffix(a["type"], "#SCXMLEventProcessor"))
	switch delayed := strings.Trim(a["delay"], "0.ms") != "" || a["delayexpr"] != ""; {
	case isSCXML && target == "#_internal" && a["event"] != "":
		return []chart.Action{chart.Raise{Event: event}}
	case isSCXML && target == "" && delayed:
		r.note("time is not modelled, so the event of a <send> with a delay is one that a test gives, whenever a state takes it", event, e.pos)
	case isSCXML && target == "" && a["event"] != "":
		r.note("an event that the chart sends to itself is taken to come before the next from outside", event, e.pos)
		return []chart.Action{chart.Raise{Event: event, External: true}}
	case isSCXML && target == "#_parent":
		r.note("a <send> to another party is not modelled", event, e.pos)
	case r.catchesErrors:
		r.fail(e.pos, "this <send> is not modelled, and whether it fails decides the chart's transitions on error events; remove one or the other")
	case target == "" && isSCXML || a["targetexpr"] != "" || a["typeexpr"] != "":
		r.leaveOut("a <send> whose event, target or type is computed is not modelled", event, e.pos)
	default:
		r.note("a <send> to another party is not modelled", event, e.pos)
	}
	return nil
}

func (r *scxmlReader) invoke(e *element) {
	kind := e.attributes["type"]
	if kind == "" && e.attributes["typeexpr"] == "" || strings.Contains(strings.ToLower(kind), "scxml") {
		r.fail(e.pos, "<invoke> of another chart is not modelled; put its states here, or remove it, and its events come from tests like any other")
	}
	r.note("<invoke> is not modelled, so the service's events are ones that a test gives", cmp.Or(e.attributes["src"], e.attributes["id"], kind), e.pos)
	for _, child := range e.children {
		if child.name == "finalize" && len(r.names) > 0 {
			r.leaveOut("these actions are not modelled", "<finalize>", child.pos)
		}
	}
}
