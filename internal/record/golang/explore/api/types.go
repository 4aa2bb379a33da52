package api

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"slices"
	"strings"
)

// Class sorts types by how their values are made.
type Class uint8

// The classes. Those from Bool to String are basic.
const (
	Other Class = iota // only its zero value is used
	Bool
	Int
	Uint
	Float
	String
	Bytes
	Slice
	Array
	Map
	Struct
	Pointer
	Func
	Interface
	Chan
)

// Type is a type that the API mentions.
type Type struct {
	ID    int
	Go    types.Type
	Class Class
	Name  string // as a test spells it; empty if it cannot
	Short string // its declared name, if any
	Own   bool   // the package declares it

	Bits      int // of a number
	Len       int // of an array
	Key, Elem *Type
	Fields    []Param // the exported ones
	Whole     bool    // a struct has no others
	Params    []Param // of a function
	Results   []Param
	Variadic  bool
	Constants []Constant

	// These are kept with a pointer's Base.
	Makers      []Maker
	Methods     []*Op // all ops on a variable of it
	Literal     bool  // a test may write one as a literal
	Constructed bool  // a function of the package returns one
	Depth       int   // the fewest calls that give one

	Declare, Inspect *Op     // nil if it cannot be spelled
	Dynamic          []*Type // for an interface: types whose literals it takes

	accepts map[*Type]bool
	result  bool // the package's code returns it
}

// Constant is an exported constant, with its value as a trial.Value has it.
type Constant struct {
	Name string
	Int  int64
	Text string
}

// Maker is a result of an op.
type Maker struct {
	Op    *Op
	Index int
}

// Basic reports whether t is a boolean, a number or a string.
func (t *Type) Basic() bool { return Bool <= t.Class && t.Class <= String }

// Nilable reports whether t's zero value is nil.
func (t *Type) Nilable() bool { return t.Class >= Bytes && t.Class != Array && t.Class != Struct }

// Base returns what t points to, or else t.
func (t *Type) Base() *Type {
	if t.Class == Pointer && t.Elem.Class != Pointer && t.Elem.Class != Interface {
		return t.Elem
	}
	return t
}

// Is reports whether t is a named type, such as time.Duration.
func (t *Type) Is(pkg, name string) bool {
	named, ok := t.Go.(*types.Named)
	return ok && t.Short == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == pkg
}

var errorType = types.Universe.Lookup("error").Type()

// IsError reports whether t is error.
func (t *Type) IsError() bool { return t.Go == errorType }

// IsAny reports whether t is an interface with no methods.
func (t *Type) IsAny() bool {
	i, ok := t.Go.Underlying().(*types.Interface)
	return ok && i.Empty()
}

// Accepts reports whether a value of another type may stand for a t. It serves one goroutine at a time.
func (t *Type) Accepts(other *Type) bool {
	if t == other || t.Class != Interface {
		return t == other
	}
	accepts, known := t.accepts[other]
	if !known {
		accepts = types.AssignableTo(other.Go, t.Go)
		t.accepts[other] = accepts
	}
	return accepts
}

// Field returns the exported field that is at some place among all of a struct's.
func (t *Type) Field(index int) Param {
	return t.Fields[slices.IndexFunc(t.Fields, func(f Param) bool { return f.Index == index })]
}

func (m *Model) typeOf(goType types.Type) *Type {
	goType = types.Unalias(goType)
	if t, ok := m.known.At(goType).(*Type); ok {
		return t
	}
	t := &Type{ID: len(m.Table), Go: goType, Name: m.spell(goType), Depth: Unreachable}
	m.known.Set(goType, t)
	m.Table = append(m.Table, t)
	if named, ok := goType.(*types.Named); ok {
		t.Short, t.Own = named.Obj().Name(), named.Obj().Pkg() == m.Types
	}
	switch u := goType.Underlying().(type) {
	case *types.Basic:
		t.Class, t.Bits = basicClass(u), 8*int(m.Sizes.Sizeof(u))
		t.Constants = m.constantsOf(t)
	case *types.Slice:
		t.Class = Slice
		if t.Elem = m.typeOf(u.Elem()); types.Identical(t.Elem.Go, types.Typ[types.Byte]) {
			t.Class = Bytes
		}
	case *types.Array:
		t.Class, t.Len = Array, int(u.Len())
		t.Elem = m.typeOf(u.Elem())
	case *types.Map:
		t.Class = Map
		t.Key, t.Elem = m.typeOf(u.Key()), m.typeOf(u.Elem())
	case *types.Pointer:
		t.Class = Pointer
		t.Elem = m.typeOf(u.Elem())
	case *types.Chan:
		t.Class = Chan
		t.Elem = m.typeOf(u.Elem())
	case *types.Signature:
		t.Class, t.Variadic = Func, u.Variadic()
		t.Params, t.Results = m.params(u.Params()), m.params(u.Results())
	case *types.Interface:
		t.Class, t.accepts = Interface, map[*Type]bool{}
	case *types.Struct:
		t.Class, t.Whole = Struct, true
		for i := range u.NumFields() {
			if f := u.Field(i); f.Exported() {
				t.Fields = append(t.Fields, Param{f.Name(), m.typeOf(f.Type()), i})
			} else {
				t.Whole = false
			}
		}
	}
	return t
}

func basicClass(b *types.Basic) Class {
	switch info := b.Info(); {
	case b.Kind() == types.Uintptr:
		return Other // it may be an address
	case info&types.IsBoolean != 0:
		return Bool
	case info&types.IsUnsigned != 0:
		return Uint
	case info&types.IsInteger != 0:
		return Int
	case info&types.IsFloat != 0:
		return Float
	case info&types.IsString != 0:
		return String
	}
	return Other
}

func (m *Model) params(tuple *types.Tuple) (params []Param) {
	for i := range tuple.Len() {
		params = append(params, Param{tuple.At(i).Name(), m.typeOf(tuple.At(i).Type()), i})
	}
	return params
}

func (m *Model) constantsOf(t *Type) (constants []Constant) {
	named, ok := t.Go.(*types.Named)
	if !ok || named.Obj().Pkg() == nil || !m.importable(named.Obj().Pkg()) || t.Is("time", "Duration") {
		return nil
	}
	pkg := named.Obj().Pkg()
	for _, name := range pkg.Scope().Names() {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		if !ok || !c.Exported() || !types.Identical(c.Type(), named) {
			continue
		}
		found := Constant{Name: m.importName(pkg) + "." + name}
		//exhaustive:ignore // constants of other classes are written as literals
		switch value := c.Val(); t.Class {
		case Int:
			found.Int, _ = constant.Int64Val(value)
		case Uint:
			n, _ := constant.Uint64Val(value)
			found.Int = int64(n)
		case Float:
			f, _ := constant.Float64Val(value)
			found.Int = int64(math.Float64bits(f))
		case String:
			found.Text = constant.StringVal(value)
		default:
			continue
		}
		constants = append(constants, found)
	}
	return constants
}

// allowLiteral decides whether tests write literals of t. A struct with hidden
// state comes from whatever returns one, unless its zero value is known to be of use.
func (m *Model) allowLiteral(t *Type) {
	switch t.Class {
	case Bool, Int, Uint, Float, String:
		t.Literal = t.Name != "" || len(t.Constants) == 0
	case Bytes, Slice, Array, Map:
		t.Literal = t.Name != ""
	case Func:
		unspelled := func(p Param) bool { return p.Type.Name == "" }
		t.Literal = !slices.ContainsFunc(t.Params, unspelled) && !slices.ContainsFunc(t.Results, unspelled)
	case Struct:
		made := slices.ContainsFunc(t.Makers, func(maker Maker) bool {
			return maker.Op.Role != Part && (!maker.Op.OnVariable() || maker.Op.Params[0].Type.Base() != t)
		})
		t.Literal = t.Name != "" && (t.Whole || !made || t.Own && (m.usedAsLit[t.Short] && !t.Constructed || m.zeroIsReady(t)))
	case Other, Pointer, Interface, Chan:
	}
	if t.Literal && t.Declare != nil {
		t.Depth = 0
	}
	if t.Class != Interface {
		return
	}
	for _, other := range m.Table {
		if base := other.Base(); base.Own && base.Class != Interface && other.Name != "" && !t.IsAny() && t.Accepts(other) {
			t.Dynamic = append(t.Dynamic, other)
		}
	}
}

// zeroIsReady reports whether the documentation of a type speaks of its zero value, and not to warn.
func (m *Model) zeroIsReady(t *Type) bool {
	for _, file := range m.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && len(decl.Specs) == 1 {
				if spec, ok := decl.Specs[0].(*ast.TypeSpec); ok && spec.Name.Name == t.Short {
					_, after, found := strings.Cut(strings.ToLower(strings.Join(strings.Fields(decl.Doc.Text()), " ")), "zero value")
					sentence, _, _ := strings.Cut(after, ".")
					return found && !strings.Contains(sentence, "not") && !strings.Contains(sentence, "invalid")
				}
			}
		}
	}
	return false
}

func literalTypes(tests []*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range tests {
		for n := range ast.Preorder(file) {
			if literal, ok := n.(*ast.CompositeLit); ok {
				switch t := literal.Type.(type) {
				case *ast.Ident:
					names[t.Name] = true
				case *ast.SelectorExpr:
					names[t.Sel.Name] = true
				}
			}
		}
	}
	return names
}
