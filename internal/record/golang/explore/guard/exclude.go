package guard

import (
	"go/ast"
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
)

// Bar puts the guard at the start of the functions within some of a file's nodes, so that
// generated input cannot come to them even through others.
func Bar(f *edit.File, barred map[ast.Node]bool) {
	ast.PreorderStack(f.Syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		var body *ast.BlockStmt
		switch n := n.(type) {
		case *ast.FuncDecl:
			body = n.Body
		case *ast.FuncLit:
			body = n.Body
		}
		if body != nil && (barred[n] || slices.ContainsFunc(stack, func(outer ast.Node) bool { return barred[outer] })) {
			f.Insert(body.Lbrace+1, hookName+".Cross();")
		}
		return true
	})
	f.Import(hookName, linked.Hook)
}
