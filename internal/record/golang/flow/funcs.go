package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strconv"

	"github.com/sempath/sempath/internal/text"
)

// Func is a function declaration or literal that has a body.
type Func struct {
	Name string // such as main.(*Door).handle.func1
	Node ast.Node
	Recv *ast.FieldList // nil but for a method
	Type *ast.FuncType
	Body *ast.BlockStmt
	*Graph
}

// Package is a type-checked package. With cgo, some types are missing.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Info  *types.Info
	Sizes types.Sizes
	// Text quotes a piece of the source, on one line.
	Text func(ast.Node) string

	ends *noReturn
}

// Funcs lists the functions of one of the package's files, in the order of the
// source, and the names of those that have no body.
func (p *Package) Funcs(file *ast.File) (funcs []*Func, bodiless []string) {
	var add func(f *Func)
	literals := func(outer string, within ast.Node) {
		count := 0
		ast.Inspect(within, func(n ast.Node) bool {
			lit, ok := n.(*ast.FuncLit)
			if ok {
				count++
				add(&Func{Name: outer + ".func" + strconv.Itoa(count), Node: lit, Type: lit.Type, Body: lit.Body})
			}
			return !ok
		})
	}
	add = func(f *Func) {
		f.Graph = build(f, p.noReturn())
		funcs = append(funcs, f)
		literals(f.Name, f.Body)
	}
	prefix := file.Name.Name + "."
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			name := prefix + receiverName(decl.Recv) + decl.Name.Name
			if decl.Body == nil {
				bodiless = append(bodiless, name)
			} else if decl.Name.Name != "_" { // which nothing can call
				add(&Func{Name: name, Node: decl, Recv: decl.Recv, Type: decl.Type, Body: decl.Body})
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if v, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
					literals(prefix+v.Names[0].Name, v)
				}
			}
		}
	}
	return funcs, bodiless
}

// Decl returns the declaration of a function that has a body in this package, or nil. f may be nil.
func (p *Package) Decl(f *types.Func) *ast.FuncDecl {
	if f == nil {
		return nil
	}
	if decl := p.noReturn().decls[f.Origin()]; decl != nil && decl.Body != nil {
		return decl
	}
	return nil
}

// NeverReturns reports whether a statement is a call that ends in a panic, or with the process.
func (p *Package) NeverReturns(s ast.Stmt) bool { return p.noReturn().of(s) != Do }

func (p *Package) noReturn() *noReturn {
	if p.ends != nil {
		return p.ends
	}
	p.ends = &noReturn{info: p.Info, decls: map[*types.Func]*ast.FuncDecl{}, known: map[*types.Func]Kind{}}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if f, ok := p.Info.Defs[decl.Name].(*types.Func); ok {
					p.ends.decls[f] = decl
				}
			}
		}
	}
	return p.ends
}

// receiverName gives "T." or "(*T).", with no type parameters.
func receiverName(recv *ast.FieldList) string {
	if recv == nil {
		return ""
	}
	name, pointer := "", false
	for n := range ast.Preorder(recv.List[0].Type) {
		if _, ok := n.(*ast.StarExpr); ok {
			pointer = true
		}
		if id, ok := n.(*ast.Ident); ok {
			name = id.Name
			break
		}
	}
	if pointer {
		return "(*" + name + ")."
	}
	return name + "."
}

// Pattern compiles a regular expression for the names of functions. It also
// takes the name of a pointer method as it stands, which is no expression.
func Pattern(expr string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(expr)
	if err != nil && pointerMethod().MatchString(expr) {
		return regexp.Compile(regexp.QuoteMeta(expr) + "$")
	}
	return pattern, err
}

var pointerMethod = text.Pattern(`^[^()]*\(\*[^()]+\)\.[^()]+$`)
