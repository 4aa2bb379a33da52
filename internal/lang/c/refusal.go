package c

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxRefusals is how many causes one message lists.
const maxRefusals = 20

// findings is what a pass has to tell the user.
type findings struct {
	refusals   map[string]syntax.Refusal // by cause
	unknown    map[string]lts.Pos        // the externals that are no stubs
	stubbed    map[string]bool
	lostWrites map[string]bool                 // the volatiles that are written and are input
	callbacks  map[*syntax.Func]syntax.Refusal // those passed to a stub, and what to say if nothing calls them
	called     map[*syntax.Func]bool
	escapes    []escape
	nesting    *syntax.Func // a handler that lets others in
	recursive  bool         // a call was left out until it is known to be reached
	endless    bool         // a call leads to itself

	openOrder *syntax.Site // the first statement in which the order of evaluation shows
}

func newFindings() findings {
	return findings{
		refusals: map[string]syntax.Refusal{}, unknown: map[string]lts.Pos{}, stubbed: map[string]bool{}, lostWrites: map[string]bool{},
		callbacks: map[*syntax.Func]syntax.Refusal{}, called: map[*syntax.Func]bool{},
	}
}

// refuse notes why the program cannot be taken. The lowering goes on, to find the other causes.
func (l *lowerer) refuse(at lts.Pos, cause, advice string) {
	l.report(syntax.Refusal{Pos: at, Cause: cause, Advice: advice})
}

// report is refuse, unless a function on the way here was named as a stub and can now become one.
func (l *lowerer) report(refusals ...syntax.Refusal) {
	for _, r := range refusals {
		if _, seen := l.refusals[r.Cause]; !l.fallBackOnStub() && !seen {
			r.Advice = cmp.Or(r.Advice, "rewrite it, or "+l.stubAdvice())
			l.refusals[r.Cause] = r
		}
	}
}

func (l *lowerer) fallBackOnStub() bool {
	for f := l.frame; f.caller != nil; f = f.caller {
		if f.fn.Stub {
			l.replaced[f.fn], l.again = true, true
			return true
		}
	}
	return false
}

func (l *lowerer) stubAdvice() string {
	for f := l.frame; f.caller != nil; f = f.caller {
		if !f.fn.Library {
			return "pass --stub " + f.fn.Name + " to take the results of that function as input"
		}
	}
	return "move it into a function of its own and name that with --stub"
}

// unknownExternal refuses the call of a function with no body.
func (l *lowerer) unknownExternal(fn *syntax.Func, at lts.Pos) {
	switch fn.Name {
	case "malloc", "calloc", "realloc", "free", "strdup", "aligned_alloc", "alloca", "__builtin_alloca":
		l.refuse(at, fn.Name+" uses the heap, which sempath does not model",
			"use static variables, define "+fn.Name+" over a static array, or pass --stub "+fn.Name+" if no run calls it")
	case "setjmp", "longjmp":
		l.refuse(at, "sempath does not model "+fn.Name, "")
	default:
		if _, seen := l.unknown[fn.Name]; !l.fallBackOnStub() && !seen {
			l.unknown[fn.Name] = at
		}
	}
}

func listOfSome(names []string) string {
	const room = 12
	if len(names) > room {
		names = append(slices.Clone(names[:room-1]), text.Number(len(names)-room+1)+" more")
	}
	return text.List(names, "and")
}

// stubPatterns spells sorted names as the value of --stub, with one pattern for a family such as HAL_*.
func stubPatterns(names []string) string {
	const family = 4
	prefix := func(name string) string { return name[:strings.IndexByte(name, '_')+1] }
	counts, patterns := map[string]int{}, slices.Clone(names)
	for _, name := range names {
		counts[prefix(name)]++
	}
	for i, name := range names {
		if p := prefix(name); len(p) > 1 && counts[p] >= family {
			patterns[i] = p + "*"
		}
	}
	all := strings.Join(slices.Compact(patterns), ",")
	if strings.Contains(all, "*") {
		return "'" + all + "'"
	}
	return all
}

func comparePos(p, q lts.Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line, p.Col-q.Col)
}

// refusal returns all the causes as one error, with a line for each, or nil.
func (f *findings) refusal() error {
	list := slices.Collect(maps.Values(f.refusals))
	for fn, r := range f.callbacks {
		if !f.called[fn] {
			list = append(list, r)
		}
	}
	if names := slices.Sorted(maps.Keys(f.unknown)); len(names) > 0 {
		r := syntax.Refusal{Pos: slices.MinFunc(slices.Collect(maps.Values(f.unknown)), comparePos)}
		r.Cause, r.Advice = " is an unknown external function", "define it, or pass --stub %s to take its result as input"
		if len(names) > 1 {
			r.Cause, r.Advice = " are unknown external functions", "define them, or pass --stub %s to take their results as input"
		}
		r.Cause, r.Advice = listOfSome(names)+r.Cause, fmt.Sprintf(r.Advice, stubPatterns(names))
		list = append(list, r)
	}
	slices.SortFunc(list, func(a, b syntax.Refusal) int { return cmp.Or(comparePos(a.Pos, b.Pos), cmp.Compare(a.Cause, b.Cause)) })
	var errs []error
	for _, r := range list[:min(len(list), maxRefusals)] {
		errs = append(errs, r.Pos.Errorf("%s; %s", r.Cause, r.Advice))
	}
	if more := len(list) - maxRefusals; more > 0 {
		errs = append(errs, list[maxRefusals].Pos.Errorf("from here on there are %s", text.Count(more, "more refusal")))
	}
	return errors.Join(errs...)
}
