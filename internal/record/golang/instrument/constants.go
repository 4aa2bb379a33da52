package instrument

import (
	"go/ast"
	"go/types"
	"strconv"

	"github.com/sempath/sempath/internal/record/golang/flow"
)

// constants digests what the compiler fixes in a function although its text does
// not: the values of named constants, the lengths of arrays and the sizes of types.
func (in *instrumenter) constants(fn *flow.Func) string {
	var values []string
	for n := range ast.Preorder(fn.Node) {
		e, ok := n.(ast.Expr)
		if !ok {
			continue
		}
		known := in.pkg.Info.Types[e]
		switch e := e.(type) {
		case *ast.Ident:
			if c, ok := in.pkg.Info.Uses[e].(*types.Const); ok && c.Pkg() != nil {
				values = append(values, c.Val().ExactString())
			}
		case *ast.CallExpr:
			if known.Value != nil {
				values = append(values, known.Value.ExactString())
			}
		}
		t := known.Type
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if t != nil {
			if array, ok := t.Underlying().(*types.Array); ok {
				values = append(values, strconv.FormatInt(array.Len(), 10))
			}
		}
	}
	if len(values) == 0 {
		return ""
	}
	return digest(values...)
}

// sources returns the Sources of the package's description.
func (in *instrumenter) sources(src Source) map[string]string {
	sources := map[string]string{src.Path: src.Digest(src.Path)}
	for _, used := range in.pkg.Info.Uses {
		if c, ok := used.(*types.Const); ok && c.Pkg() != nil && src.Digest(c.Pkg().Path()) != "" {
			sources[c.Pkg().Path()] = src.Digest(c.Pkg().Path())
		}
	}
	return sources
}
