// Package edit changes Go source in place, so that every line keeps its number.
package edit

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// File is the changes to one file.
type File struct {
	Syntax  *ast.File
	Tokens  *token.File
	Content []byte
	changes []change
}

type change struct {
	from, to token.Pos
	rank     int // orders the changes at one place
	text     string
}

// Insert adds text, after any that is already to be added there.
func (f *File) Insert(at token.Pos, text string) { f.Replace(at, at, text) }

// Replace puts text in place of some source.
func (f *File) Replace(from, to token.Pos, text string) {
	f.changes = append(f.changes, change{from, to, len(f.changes), text})
}

// Wrap puts text around a node. Outer nodes must be wrapped before those within them.
func (f *File) Wrap(n ast.Node, before, after string) {
	f.Insert(n.Pos(), before)
	f.changes = append(f.changes, change{n.End(), n.End(), -len(f.changes), after})
}

// Import imports a package under a name, if any change uses that name.
func (f *File) Import(name, path string) {
	if slices.ContainsFunc(f.changes, func(c change) bool { return strings.Contains(c.text, name+".") }) {
		f.Insert(f.Syntax.Name.End(), fmt.Sprintf("; import %s %q", name, path))
	}
}

// Changed reports whether there is any change.
func (f *File) Changed() bool { return len(f.changes) > 0 }

// Bytes returns the changed source.
func (f *File) Bytes() []byte {
	slices.SortFunc(f.changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.rank, b.rank)) })
	var out []byte
	done := 0
	for _, c := range f.changes {
		out = append(append(out, f.Content[done:f.Tokens.Offset(c.from)]...), c.text...)
		done = f.Tokens.Offset(c.to)
	}
	return append(out, f.Content[done:]...)
}

// FuncName names a declaration as reports do, less its package: F, T.M or (*T).M.
func FuncName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	format := "%s.%s"
	for n := range ast.Preorder(decl.Recv.List[0].Type) {
		switch n := n.(type) {
		case *ast.StarExpr:
			format = "(*%s).%s"
		case *ast.Ident:
			return fmt.Sprintf(format, n.Name, decl.Name.Name)
		}
	}
	return decl.Name.Name
}

// Line returns the line on which a position is, whatever //line says.
func (f *File) Line(at token.Pos) int { return f.Tokens.PositionFor(at, false).Line }
