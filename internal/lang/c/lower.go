package c

import (
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// Inlining can double a program at each level of calls, so its result is bounded.
const (
	maxSteps     = 500_000
	maxOperators = 50_000_000 // in all passes
)

// analysis is what one pass of the lowering leaves for the next. Each starts
// from the best that is still possible, and asks for another if it has relied on
// something that it then found to be false.
type analysis struct {
	entry          *syntax.Func
	pointerBits    int
	unbounded      bool
	abi            syntax.ABI
	volatileMemory bool
	loose          doubts // the columns that may give any value
	interrupts

	pass      int
	again     bool
	operators int

	exposed *syntax.Site // the first statement in which an address becomes an integer

	addressSpace
	layouts       layouts
	statics, root *callChain
	functions     map[*syntax.Func]*block
	scratches     map[*syntax.Expr]*syntax.Object
	capacities    map[*syntax.Object]*syntax.Type // of variable-length arrays
	padded        map[*syntax.Object]bool         // its padding is given values
	readsExtra    map[*syntax.Func]bool           // it uses va_start
	replaced      map[*syntax.Func]bool           // it is a stub, since its body is refused or too large
}

// lowerer is one pass. It walks the tree and leaves steps behind it.
type lowerer struct {
	*analysis
	program *ir.Program

	at, exit *point
	steps    []*step      // in the order in which they were made
	site     *syntax.Site // of the statement being lowered
	frame    *frame
	clock    int // counts the scopes that have begun

	storages     map[storageKey]*storage
	vars         []variable                // beside program.Vars
	noResult     map[*syntax.Func]ir.VarID // variables that never get a value
	names        map[string]int
	temps        []ir.VarID
	inUse        int // how many of temps
	lengths      map[*block]place
	declarations []declaration

	port port // of the reads being lowered
	ports
	interruption
	size
	findings
}

// abort unwinds the lowerer at a limit.
type abort struct{ err error }

// lower returns the last pass, whose program has its nodes.
func lower(tree *syntax.Program, name string, opts Options, loose doubts) (l *lowerer, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	a := &analysis{
		entry: tree.Entry, pointerBits: int(tree.PointerBits), unbounded: opts.Unbounded, addressSpace: newAddressSpace(tree.PointerBits),
		abi: opts.ABI, loose: loose, volatileMemory: opts.VolatileMemory, interrupts: newInterrupts(tree.Handlers),
		layouts: layouts{}, statics: newCallChain(), root: newCallChain(),
		functions: map[*syntax.Func]*block{}, scratches: map[*syntax.Expr]*syntax.Object{}, capacities: map[*syntax.Object]*syntax.Type{},
		padded: map[*syntax.Object]bool{}, readsExtra: map[*syntax.Func]bool{}, replaced: map[*syntax.Func]bool{},
	}
	for {
		a.pass, a.again = a.pass+1, false
		start := new(point)
		l = &lowerer{
			analysis: a, program: ir.New(name, "c"), at: start, exit: new(point), findings: newFindings(),
			storages: map[storageKey]*storage{}, noResult: map[*syntax.Func]ir.VarID{}, names: map[string]int{}, lengths: map[*block]place{},
		}
		if !l.fits(l.lowerEntry) {
			continue
		}
		if l.followRecursion(start); a.again {
			continue
		}
		if l.fitArrays(start); a.again {
			continue
		}
		if err := l.refusal(); err != nil {
			return nil, err
		}
		start = l.splitByPointers(start)
		l.dropChecks(start)
		l.readUninitialised(start)
		l.number(start)
		return l, nil
	}
}

func (l *lowerer) lowerEntry() {
	l.site, l.frame = l.entry.End, newFrame(nil, l.entry, l.root, l.exit)
	l.scope(l.entry.Params, func() {
		l.takeInputs()
		l.report(l.entry.Refusals...)
		l.checkHandlers()
		l.site = &syntax.Site{Pos: l.entry.Pos, Text: "the start of " + l.entry.Name}
		l.mayBeInterrupted("at " + l.site.Text)
		l.stmt(l.entry.Body)
	})
	l.jump(l.exit)
}
