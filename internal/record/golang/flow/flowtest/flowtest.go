// Package flowtest makes a [flow.Package] of a piece of source, for tests that need no go command.
package flowtest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/text"
)

// Parse type-checks one file, which may import unsafe and a few standard functions, and lists its functions.
func Parse(t testing.TB, source string) (*flow.Package, []*flow.Func) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.SkipObjectResolution)
	require.NoError(t, err)
	pkg := &flow.Package{
		Fset: fset, Files: []*ast.File{file}, Sizes: types.SizesFor("gc", "amd64"),
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
			Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		Text: func(n ast.Node) string { return text.Excerpt(source[n.Pos()-file.FileStart : n.End()-file.FileStart]) },
	}
	_, err = (&types.Config{Importer: stubs{}, Sizes: pkg.Sizes}).Check("p", fset, pkg.Files, pkg.Info)
	require.NoError(t, err)
	funcs, _ := pkg.Funcs(file)
	return pkg, funcs
}

type stubs struct{}

var declarations = map[string]string{
	"bytes":       "package bytes; func IndexByte([]byte, byte) int; type Buffer struct{}; func (*Buffer) Write([]byte) (int, error); func (*Buffer) WriteByte(byte) error",
	"sync/atomic": "package atomic; type Bool struct{}; func LoadInt32(*int32) int32; func AddInt32(*int32, int32) int32",
}

func (stubs) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, declarations[path], parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return (&types.Config{IgnoreFuncBodies: true}).Check(path, fset, []*ast.File{file}, nil)
}
