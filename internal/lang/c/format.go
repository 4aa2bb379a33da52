package c

import (
	"slices"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// unwritable matches a format with a conversion that the library's sprintf lacks.
var unwritable = text.Pattern(`^(?:[^%]|%%|%[-+ #0-9.*]*[hljztL]*[diuxXocs])*(%[^a-zA-Z]*[hljztL]*.?)?`)

// checkFormat refuses a float, and a constant format that asks for more than the library has.
func (l *lowerer) checkFormat(format value) {
	name := l.frame.fn.Name
	for f := l.frame; f.fn.Library; f = f.caller {
		name = f.fn.Name
	}
	advice := "pass --stub " + name + " to take its text as input"
	for f := l.frame; f.caller != nil; f = f.caller {
		if f.fn.Variadic && slices.ContainsFunc(f.call.Args[len(f.fn.Params):], func(e *syntax.Expr) bool { return e.Type.Kind == syntax.Float }) {
			l.refuse(l.site.Pos, "sempath does not model %f in "+name, advice)
			return
		}
	}
	for _, t := range format.points.targets {
		var known []byte
		l.trial(func() {
			start := target{block: t.block, at: t.origin + max(t.at, 0)}
			p := l.bytesAt(count(start.address()).pointing(pointsTo{targets: []target{start}}))
			for i := 0; start.at+i < t.end(); i++ {
				c, isConstant := l.load(p.byteAt(count(i))).small()
				if !isConstant || c == 0 && t.isExact() {
					return
				}
				known = append(known, byte(c))
			}
		})
		if conversion := unwritable().FindSubmatch(known)[1]; conversion != nil {
			l.refuse(l.site.Pos, "sempath does not model "+text.Safe(string(conversion))+" in "+name, advice)
		}
	}
}
