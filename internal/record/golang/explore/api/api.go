// Package api models what a test can do with a package: the types of its
// exported API, and the operations that make and use values of them.
package api

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Package is a type-checked package and its surroundings.
type Package struct {
	Types    *types.Package
	Info     *types.Info
	Files    []*ast.File
	Tests    []*ast.File // only parsed
	Importer types.Importer
	Sizes    types.Sizes
	// Language is the version of Go in which tests must be written, or empty for the latest.
	Language string
	// Taken has the names that its external tests declare.
	Taken map[string]bool
	// Barred reports whether a function must not be called.
	Barred func(*ast.FuncDecl) bool
}

// Model is the types and operations of a package.
type Model struct {
	Package
	Ops     []*Op
	Table   []*Type // of all types, by ID; the first is the empty interface
	Entries []*Op   // those that run the package's code
	Tagged  []*Type // pointers to structs with field tags, for an empty interface
	// Sleep and Elapsed are nil if the package has nothing to do with time.
	Sleep, Elapsed *Op
	Imports        map[string]string // import paths, by the names that tests give them
	Fakes          map[string]string // declarations of types, by name
	// Skipped says why some exported functions are not called.
	Skipped map[string][]string

	known     typeutil.Map
	decls     map[*types.Func]*ast.FuncDecl
	names     map[string]string // the inverse of Imports
	usedAsLit map[string]bool   // the types of which the tests write literals
}

// Role says what sort of thing an op is.
type Role uint8

// The roles. From Method to Inspect, the first parameter is a variable.
const (
	Function Role = iota
	Fuzz          // a fuzz target's function
	Method
	Invoke  // calls a function that was a result
	Part    // reads a field or an element
	Assign  // sets a field
	Inspect // gives the variable itself, for assertions
	Declare // puts a literal in a variable
	Helper  // of another package, or a package-level variable
	Fake    // makes a value of an interface from callbacks
)

// Op is one kind of step.
type Op struct {
	ID       int
	Role     Role
	Receiver string // the name of its type, for a method
	Name     string
	// Template spells it, with $0, $1 and so on for the arguments.
	Template string
	// Func is an expression for a function that does the same, or empty if it must be looked up by Name.
	Func     string
	Params   []Param
	Results  []Param
	Variadic bool

	Getter bool // it only reads
	Panics bool // its documentation or its name says that it may
	Shared bool // it returns package-level state, which a test must leave alone
}

// Param is a parameter, a result or a field.
type Param struct {
	Name  string
	Type  *Type
	Index int
}

// OnVariable reports whether the op's first argument must be a variable.
func (o *Op) OnVariable() bool { return Method <= o.Role && o.Role <= Inspect }

// Own reports whether the op runs the package's code.
func (o *Op) Own() bool { return o.Role <= Invoke }

// Constructs reports whether the op is a constructor, by its name.
func (o *Op) Constructs() bool {
	return o.Role == Function && strings.HasPrefix(o.Name, "New") && len(o.Results) > 0
}

// FullName is the name by which a person knows the op.
func (o *Op) FullName() string {
	if o.Receiver == "" {
		return o.Name
	}
	return o.Receiver + "." + o.Name
}

// New models a package.
func New(p Package) *Model {
	m := &Model{
		Package: p, Imports: map[string]string{}, Fakes: map[string]string{}, Skipped: map[string][]string{},
		decls: map[*types.Func]*ast.FuncDecl{}, names: map[string]string{}, usedAsLit: literalTypes(p.Tests),
	}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if f, ok := p.Info.Defs[decl.Name].(*types.Func); ok {
					m.decls[f] = decl
				}
			}
		}
	}
	m.reserveImports()
	m.typeOf(types.NewInterfaceType(nil, nil))
	m.addPackageLevel()
	m.addFuzzTargets()
	m.addHelpers()
	// Ops bring further types, and show that others are results.
	for done, returned := 0, map[*Type]bool{}; ; {
		for ; done < len(m.Table); done++ {
			m.addOpsOf(m.Table[done])
		}
		at := slices.IndexFunc(m.Table, func(t *Type) bool { return t.result && !returned[t] })
		if at < 0 {
			break
		}
		returned[m.Table[at]] = true
		m.addOpsOnResult(m.Table[at])
	}
	m.link()
	return m
}

func (m *Model) add(op *Op) *Op {
	op.ID = len(m.Ops)
	m.Ops = append(m.Ops, op)
	return op
}

func (m *Model) skip(why, name string) {
	if !slices.Contains(m.Skipped[why], name) {
		m.Skipped[why] = append(m.Skipped[why], name)
	}
}

// link tells each type which ops make and use it, and finds the ops that can be called.
func (m *Model) link() {
	for _, op := range m.Ops {
		if op.Role == Inspect || op.Role == Declare || op.Shared {
			continue
		}
		if op.OnVariable() {
			base := op.Params[0].Type.Base()
			base.Methods = append(base.Methods, op)
		}
		for _, result := range op.Results {
			m.noteMaker(op, result)
		}
	}
	for _, t := range m.Table {
		m.allowLiteral(t)
	}
	m.rankMakers()
	for _, op := range m.Ops {
		switch {
		case !op.Own():
		case !op.OnVariable() || op.Params[0].Type.Base().Depth < Unreachable:
			m.Entries = append(m.Entries, op)
		case op.Role == Method && op.Params[0].Type.Base().Own && op.Params[0].Type.Base().Class != Interface && op.Params[0].Type.Name != "":
			m.skip("nothing makes their receivers", op.Receiver)
		}
	}
}

func (m *Model) noteMaker(op *Op, result Param) {
	made := result.Type
	if made.IsError() && op.Role != Helper && op.Role != Function || made.IsError() && len(op.Results) > 1 {
		return
	}
	for _, t := range m.Table[1:] {
		if t.Base() == made.Base() && t.Class != Pointer || t.Class == Interface && t.Accepts(made) {
			t.Makers = append(t.Makers, Maker{op, result.Index})
		}
	}
	if base := made.Base(); op.Role == Function {
		base.Constructed = true
	}
}

// Unreachable is the Depth of a type of which no value can be had.
const Unreachable = 100

// rankMakers finds how many calls it takes to get a value of each type, and drops the makers that cannot be called.
func (m *Model) rankMakers() {
	for changed := true; changed; {
		changed = false
		for _, t := range m.Table {
			for _, maker := range t.Makers {
				if depth := maker.Op.Depth() + 1; depth < t.Depth {
					t.Depth, changed = depth, true
				}
			}
		}
	}
	for _, t := range m.Table {
		t.Makers = slices.DeleteFunc(t.Makers, func(maker Maker) bool { return maker.Op.Depth() >= Unreachable })
	}
}

// Depth counts the calls that must come before the op, to get its receiver.
func (o *Op) Depth() int {
	if o.OnVariable() {
		return o.Params[0].Type.Base().Depth
	}
	return 0
}
