package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
)

// event returns the decision that //sempath:event marks in a function, or nil.
func (in *instrumenter) event(file *sourceFile, fn *flow.Func, isHandler bool) (event *flow.Point, err error) {
	if len(file.events) == 0 {
		return nil, nil
	}
	labelled := map[ast.Stmt]token.Pos{}
	for n := range ast.Preorder(fn.Body) {
		if s, ok := n.(*ast.LabeledStmt); ok {
			labelled[s.Stmt] = s.Pos()
		}
	}
	for _, d := range fn.Decisions {
		switch d.Stmt.(type) {
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		default:
			continue
		}
		comment := file.events.claim(file.pos(d.Stmt.Pos()).Line)
		if label, ok := labelled[d.Stmt]; ok && comment == nil {
			comment = file.events.claim(file.pos(label).Line)
		}
		switch {
		case comment == nil:
		case event != nil:
			return nil, file.pos(comment.Pos()).Errorf("%s has //sempath:event twice; keep it above the one switch or select that tells its events apart", fn.Name)
		case !isHandler && !repeats(d):
			in.warn("%s: //sempath:event does nothing here, as one call has one event; mark %s with //sempath:handler too", file.pos(comment.Pos()), fn.Name)
		default:
			event = d
		}
	}
	if len(fn.Decisions) == 1 { // its words are events as they stand
		return nil, nil
	}
	return event, nil
}

// repeats reports whether one call can have several events.
func repeats(event *flow.Point) bool {
	return slices.ContainsFunc(event.Labels, func(l *flow.Label) bool { return afterEvent(l).again })
}

// sequel is what may come between an event and the next.
type sequel struct {
	again   bool          // the next event, in the same call
	returns bool          // the end of the call, with the process going on
	ends    []*flow.Point // where the call or the process ends
}

func afterEvent(l *flow.Label) (s sequel) {
	flow.Walk(l.Next, func(p *flow.Point) bool {
		s.again, s.returns = s.again || p == l.Decision, s.returns || p.Kind == flow.Return
		if p.Kind == flow.Return || p.Kind == flow.Exit {
			s.ends = append(s.ends, p)
		}
		return p != l.Decision
	})
	return s
}

// events describes a function as one whose only decision is its event, and gives
// r the probes for that. They have a window of their own. r describes its branches.
func (in *instrumenter) events(r *rewriter, event *flow.Point, h *handler) record.Func {
	whole := r.described
	d := record.Func{Name: whole.Name, Line: whole.Line, Col: whole.Col, K: in.K, Handler: h != nil, Events: true, Constants: whole.Constants, Node: whole.Node}
	d.Sum = digest(whole.Sum, strconv.FormatBool(d.Handler))
	var ends []*flow.Point
	for _, l := range event.Labels {
		described, after := whole.Labels[slices.Index(r.labels, l)], afterEvent(l)
		described.At, described.Next, described.Final = 0, record.Nowhere, false
		switch {
		case after.again || h != nil && after.returns:
			described.Next, described.MayEnd = 0, h == nil && len(after.ends) > 0
		case h == nil && len(after.ends) > 0:
			described.Next = record.End
		}
		d.Labels = append(d.Labels, described)
		for _, end := range after.ends {
			if h == nil && !slices.Contains(ends, end) {
				ends = append(ends, end)
			}
		}
	}

	numbering, window := in.number(&d), r.prefix+"events"
	start := r.wide(numbering.Start())
	if h != nil {
		start = in.begin(h, r, &d, numbering)
	}
	r.edits.insert(r.fn.Body.Lbrace+1, fmt.Sprintf("%s := %s; _ = %[1]s;", window, start))
	r.eventProbes = map[*flow.Label]string{}
	for i, l := range event.Labels {
		cell, add := numbering.Step(i)
		step := "%s.Step(%d, %#x, %#x);"
		// Each event takes up the handler's window and leaves it at once, so
		// that the events of nested calls come in the order in which they ran.
		if h != nil && d.Labels[i].Next == 0 {
			step = "{%[1]s := %[1]s; %[1]s.Leave(%d, %#x, %#x)};"
		}
		r.eventProbes[l] = fmt.Sprintf(step, window, cell, add.Low, add.High)
	}
	if d.K > 1 {
		r.beforeEnds(ends, fmt.Sprintf("%s.Last(%s.Low, %d);", r.prefix, window, d.First))
	}
	return d
}
