// Package lower turns a Go function into a [ir.Program], for proofs alone.
//
// The program has every word of the function, and usually more. It follows
// access paths, such as n, v.count, p.next.items and s[i]. Of each it keeps
//
//	an integer's or a bool's   value, wrapping as Go does
//	a string's                 identity and length
//	a slice's or a map's       length, and whether it is nil
//	any other's                being nil or not, if it can be nil
//
// Everything else is read afresh each time, as any value of its type. No step
// of the program can fail: a panic only cuts a call short, which adds no word.
//
// A function gives two programs. The first follows only private paths: those
// within a local whose address is never taken, and to which no function literal
// assigns. No goroutine, alias or deferred call can make its proofs wrong. The
// second follows paths in memory too, and forgets one at each call, store and
// synchronisation that may change it. Its proofs hold if there is no data race.
package lower

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

// firstLabel stands for a function's label 0 until Decode gives it a graph.
const firstLabel = lts.Epsilon + 1

// Package lowers the functions of one package, whose types must be complete.
type Package struct {
	*flow.Package
	unsafe    bool // it uses unsafe pointers, so types say nothing of aliases
	direct    map[*ast.FuncDecl]*effects
	summaries map[*ast.FuncDecl]*change
	reads     map[*ast.FuncDecl]*change
	made      map[result]bool
}

// New prepares for a package.
func New(pkg *flow.Package) *Package {
	p := &Package{
		Package: pkg, direct: map[*ast.FuncDecl]*effects{}, summaries: map[*ast.FuncDecl]*change{},
		reads: map[*ast.FuncDecl]*change{}, made: map[result]bool{},
	}
	p.unsafe = slices.ContainsFunc(pkg.Files, p.usesUnsafe) || p.linksVariable()
	return p
}

type lowerer struct {
	*Package
	program *ir.Program
	labels  map[*flow.Label]lts.Label

	escapes  map[types.Object]bool
	roots    map[*types.Var]*path
	paths    map[ast.Expr]*path
	places   []*place
	byKey    map[string]*place
	spelled  map[string]bool // the keys of the strings that are compared with any but the empty one
	asked    map[string]bool // and of the paths that are measured by len or range, or are pointers compared with nil
	inMemory int             // how many of the places are
	volatile *change         // what the current step's calls may change

	named   map[string]ir.VarID // temporaries
	temps   int                 // how many temporaries the current step has used
	strings map[string]int64
	// numbered has the types of the constants in derived paths.
	numbered []types.Type

	nodes map[*flow.Point]lts.Node
	todo  []*flow.Point
	tail  lts.Node // the node whose Next is still open
	// afterCall is the exit, or for a handler the start of its next call.
	afterCall lts.Node
	// quote is the source of the steps being emitted, and line its distance from the function's first.
	quote string
	line  int
	fn    *flow.Func
	// informed says that some decision depends on more than chance.
	informed bool
}

// Function lowers and encodes f, with its labels numbered as in f.Decisions.
// It returns nil if neither program could prove anything.
func (p *Package) Function(f *flow.Func, handler bool) json.RawMessage {
	var raceFree *ir.Program
	if p.followsMemory(f) {
		raceFree = p.lower(f, handler, true)
	}
	return encode(p.lower(f, handler, false), raceFree)
}

// followsMemory is false where a function itself gives reason to doubt that
// memory stays as it is between two of its statements: it starts a goroutine,
// or ranges over a function, which runs on after a break.
func (p *Package) followsMemory(f *flow.Func) bool {
	for n := range ast.Preorder(f.Body) {
		switch n := n.(type) {
		case *ast.GoStmt:
			return false
		case *ast.RangeStmt:
			if _, receives := p.Info.TypeOf(n.X).Underlying().(*types.Chan); !receives && !p.rangesQuietly(n) {
				return false
			}
		}
	}
	return true
}

// lower returns nil for a program that would prove nothing, or with memory nothing more.
func (p *Package) lower(f *flow.Func, handler, memory bool) *ir.Program {
	l := &lowerer{
		Package: p, program: ir.New(f.Name, "go"), labels: map[*flow.Label]lts.Label{},
		roots: map[*types.Var]*path{}, paths: map[ast.Expr]*path{}, byKey: map[string]*place{}, spelled: map[string]bool{}, asked: map[string]bool{}, volatile: &change{},
		named: map[string]ir.VarID{}, strings: map[string]int64{"": 0},
		nodes: map[*flow.Point]lts.Node{}, fn: f,
	}
	for _, d := range f.Decisions {
		for _, label := range d.Labels {
			l.labels[label] = firstLabel + lts.Label(len(l.labels))
		}
	}
	if len(l.labels) == 1 {
		return nil
	}
	l.escapes = escaping(p.Info, f.Node, false)
	if l.findPlaces(memory); memory && l.inMemory == 0 {
		return nil
	}

	if l.program.Entry = l.start(); handler {
		l.afterCall = l.program.Entry
	}
	for _, p := range l.places {
		l.havoc(p)
	}
	if f.Type.Results != nil {
		for _, field := range f.Type.Results.List {
			l.zero(field.Names)
		}
	}
	l.goTo(f.Entry)
	for len(l.todo) > 0 {
		p := l.todo[0]
		l.todo, l.tail = l.todo[1:], l.nodes[p]
		l.evaluate()
		l.quoting(p.Stmt, "")
		switch p.Kind {
		case flow.Do:
			l.quoting(p.Stmt, l.Text(p.Stmt))
			l.statement(p.Stmt)
		case flow.RangeFrom:
			l.rangeFrom(p.Stmt.(*ast.RangeStmt))
		case flow.Decide:
			l.decide(p)
		case flow.Return:
			l.open().Next = l.afterCall
		case flow.Pass, flow.Exit, flow.Stuck: // left to lead to lts.Exit; an ε too many harms no proof
		}
		if p.Next != nil {
			l.goTo(p.Next)
		}
	}
	if !l.informed {
		return nil
	}
	return l.program
}

func (l *lowerer) open() *ir.Node { return &l.program.Nodes[l.tail] }

// start begins a new chain of steps.
func (l *lowerer) start() lts.Node {
	l.tail = l.program.AddNode(ir.Node{})
	return l.tail
}

func (l *lowerer) quoting(n ast.Node, quote string) {
	if l.quote = quote; n != nil {
		l.line = l.Fset.PositionFor(n.Pos(), false).Line - l.Fset.PositionFor(l.fn.Node.Pos(), false).Line
	}
}

func (l *lowerer) emit(n ir.Node) {
	n.Pos.Line, n.Text = l.line, l.quote
	at := l.program.AddNode(n)
	l.open().Next, l.tail = at, at
}

// goTo ends the chain with a jump to p.
func (l *lowerer) goTo(p *flow.Point) {
	if _, ok := l.nodes[p]; !ok {
		l.nodes[p] = l.program.AddNode(ir.Node{})
		l.todo = append(l.todo, p)
	}
	l.open().Next = l.nodes[p]
}
