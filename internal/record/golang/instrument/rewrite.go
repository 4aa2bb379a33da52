package instrument

import (
	"fmt"
	"go/ast"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

// narrowK is the greatest k whose window fits one register.
const narrowK = 5

// rewriter inserts the probes of one function. Each gets the cheapest form that
// will do, since a small function stays fast only while it can be inlined.
type rewriter struct {
	*plan
	numbering   *record.Numbering
	described   *record.Func
	edits       *edits
	prefix      string
	check       bool
	begin       string // for a handler, the expression that starts a call
	eventProbes map[*flow.Label]string

	windows                              map[record.Place]known // nil unless the window is one plain register
	shown                                []bool                 // by label, where there are windows
	readsWindow, marksByWindow, bypasses bool
}

func (r *rewriter) window() string { return r.prefix + "w" }

// skip is set by a break or fallthrough, so that the label it passes stays silent.
func (r *rewriter) skip() string { return r.prefix + "skip" }

func (r *rewriter) rewrite() {
	// The declarations lead the body, where no goto can jump over them.
	declarations := len(*r.edits)
	r.edits.insert(r.fn.Body.Lbrace+1, "")
	if r.described.K == 1 || r.begin == "" && r.described.K <= narrowK {
		r.windows, r.shown = knownWindows(r.described, r.numbering), r.shownByNext(r.described)
	}
	r.readsWindow = r.windows == nil
	for place := range r.windows {
		r.readsWindow = r.readsWindow || r.reads(place)
	}
	for i := range r.labels {
		r.place(i)
	}
	if r.described.K > 1 {
		r.markEnds()
	}
	(*r.edits)[declarations].text = r.declarations()
}

// reads reports whether the probes at a place need the window that the last one left.
func (r *rewriter) reads(place record.Place) bool {
	return place != record.Nowhere && r.windows[place].varying > 0
}

func (r *rewriter) declarations() (text string) {
	switch start := r.numbering.Start(); {
	case !r.readsWindow:
	case r.begin != "":
		text = fmt.Sprintf("%s := %s;", r.window(), r.begin)
	case r.described.K > narrowK:
		text = fmt.Sprintf("%s := %s;", r.window(), r.wide(start))
	default:
		text = fmt.Sprintf("%s := %s.Window(%#x);", r.window(), r.prefix, start.Low)
		if !r.marksByWindow { // the compiler refuses a variable that is only assigned
			text += "_ = " + r.window() + ";"
		}
	}
	if r.bypasses {
		text += r.skip() + " := 0;"
	}
	if r.check {
		text += fmt.Sprintf("%sat := %d;", r.prefix, r.start)
	}
	return text
}

func (r *rewriter) wide(w record.Window) string {
	return fmt.Sprintf("%s.Wide{%#x, %#x}", r.prefix, w.Low, w.High)
}

// probe returns the statements that record a label.
func (r *rewriter) probe(label int) string {
	l := r.described.Labels[label]
	cell, add := r.numbering.Step(label)
	w, text := r.window(), r.checked(l.At, l.Next)
	switch {
	case r.windows != nil:
		return text + r.narrowProbe(label, cell, add.Low)
	case r.begin != "" && r.last[label] && l.Next != record.Nowhere:
		return text + fmt.Sprintf("%s.Leave(%d, %#x, %#x);", w, cell, add.Low, add.High)
	}
	return text + fmt.Sprintf("%s.Step(%d, %#x, %#x);", w, cell, add.Low, add.High)
}

func (r *rewriter) narrowProbe(label, cell int, add uint64) (text string) {
	l := r.described.Labels[label]
	before, reached := r.windows[l.At]
	if !reached { // dead code
		return ""
	}
	if !r.shown[label] {
		text = r.mark(before, cell)
	}
	switch after := before.step(add); {
	case l.Final || !r.reads(l.Next):
		return text
	case after.varying == 0:
		return text + fmt.Sprintf("%s = %#x;", r.window(), after.sums)
	}
	return text + fmt.Sprintf("%s = %[1]s>>16 + %#x;", r.window(), add)
}

// mark records a word, and leaves the window as it is.
func (r *rewriter) mark(before known, cell int) string {
	if before.varying == 0 {
		return fmt.Sprintf("%s.Mark(%d);", r.prefix, cell+int(uint16(before.sums)))
	}
	r.marksByWindow = true
	return fmt.Sprintf("%s.Last(%s, %d);", r.prefix, r.window(), cell)
}

func (r *rewriter) checked(at, next record.Place) string {
	if !r.check {
		return ""
	}
	return fmt.Sprintf("%sat = %[1]s.Check(%[1]sat, %d, %d, %d);", r.prefix, at, next, r.numbering.Stray())
}

func (r *rewriter) markEnds() {
	text := r.checked(record.End, record.Nowhere)
	if before, reached := r.windows[record.End]; reached {
		text += r.mark(before, r.described.First)
	} else if r.windows == nil {
		text += fmt.Sprintf("%s.Last(%s.Low, %d);", r.prefix, r.window(), r.described.First)
	}
	r.beforeEnds(r.ends, text)
}

func (r *rewriter) beforeEnds(ends []*flow.Point, text string) {
	for _, end := range ends {
		if end.Stmt == nil {
			r.edits.lead(r.fn.Body.Rbrace, ";"+text)
		} else {
			r.edits.lead(end.Stmt.Pos(), text)
		}
	}
}

// place inserts a label's probe.
func (r *rewriter) place(label int) {
	l, probe := r.labels[label], r.probe(label)+r.eventProbes[r.labels[label]]
	switch s := l.Decision.Stmt.(type) {
	case nil:
		r.edits.insert(r.fn.Body.Lbrace+1, probe)
	case *ast.IfStmt:
		switch otherwise, isBlock := s.Else.(*ast.BlockStmt); {
		case l.Kind == lts.True:
			r.edits.insert(s.Body.Lbrace+1, probe)
		case s.Else == nil:
			r.edits.close(s.Pos(), s.End(), " else {"+probe+"}")
		case isBlock:
			r.edits.insert(otherwise.Lbrace+1, probe)
		default:
			r.edits.insert(s.Else.Pos(), "{"+probe)
			r.edits.close(s.Pos(), s.End(), "}")
		}
	case *ast.ForStmt, *ast.RangeStmt:
		if l.Kind == lts.True {
			r.edits.insert(l.To+1, probe)
		} else {
			r.edits.close(s.Pos(), s.End(), ";"+r.unlessBypassed(s, probe))
		}
	default:
		if l.Kind == lts.None {
			r.edits.insert(l.To+1, "default:"+probe)
		} else {
			r.edits.insert(l.To+1, r.unlessBypassed(l.Clause, probe))
		}
	}
}

func (r *rewriter) unlessBypassed(s ast.Stmt, probe string) string {
	jumps := r.fn.Bypasses[s]
	if len(jumps) == 0 {
		return probe
	}
	r.bypasses = true
	for _, jump := range jumps {
		r.edits.lead(jump.Pos(), r.skip()+" = 1;")
	}
	return fmt.Sprintf("if %s == 0 {%s} else {%[1]s = 0};", r.skip(), probe)
}
