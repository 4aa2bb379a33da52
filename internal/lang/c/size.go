package c

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// size tells which functions make a program large.
type size struct {
	emitted int
	costs   map[*syntax.Func]cost
}

// cost is of the finished copies of a function, with all that they call.
type cost struct{ copies, steps int }

// startOver unwinds a pass that is too large, once it has made stubs of some functions.
type startOver struct{}

// countCopy begins a copy of a function, and returns what ends it.
func (l *lowerer) countCopy(fn *syntax.Func) (end func()) {
	if l.costs == nil {
		l.costs = map[*syntax.Func]cost{}
	}
	before := l.emitted
	return func() { l.costs[fn] = cost{l.costs[fn].copies + 1, l.costs[fn].steps + l.emitted - before} }
}

// fits runs a pass, and reports false if it must start over.
func (l *lowerer) fits(pass func()) (finished bool) {
	defer func() {
		if r := recover(); r != nil && r != any(startOver{}) {
			panic(r)
		}
	}()
	pass()
	return true
}

// tooLarge makes stubs of the functions that the user has named as such, or else gives up and names the costliest.
func (l *lowerer) tooLarge(limit int, what string) {
	retry := false
	for fn := range l.called {
		if fn.Stub && fn.Body != nil && fn.Masking == syntax.KeepsMask && !l.replaced[fn] {
			l.replaced[fn], retry = true, true
		}
	}
	if retry {
		panic(startOver{})
	}
	var costliest []string
	for _, fn := range slices.SortedFunc(maps.Keys(l.costs), func(a, b *syntax.Func) int {
		return cmp.Or(l.costs[b].steps-l.costs[a].steps, cmp.Compare(a.Name, b.Name))
	}) {
		if c := l.costs[fn]; c.copies > 1 && len(costliest) < 6 && c.steps >= l.emitted/20 {
			costliest = append(costliest, fmt.Sprintf("%s (%d%% in %s copies)", fn.Name, 100*min(c.steps, l.emitted)/l.emitted, text.Number(c.copies)))
		}
	}
	advice := "start lower down with --entry, or name a much-called function with --stub"
	if len(costliest) > 0 {
		advice += ", such as " + text.List(costliest, "or")
	}
	if len(l.handlers) > 0 {
		advice += "; a handler is copied to each access that it shares, and --stub leaves it out"
	}
	panic(abort{l.site.Pos.Errorf("with each call replaced by its function, the program passes the limit of %s here; %s", text.Count(limit, what), advice)})
}
