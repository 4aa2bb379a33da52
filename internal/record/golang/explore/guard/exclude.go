package guard

import (
	"go/ast"

	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
)

// Bar puts the guard at the start of some of a file's functions, so that
// generated input cannot come to them even through others.
func Bar(f *edit.File, barred func(*ast.FuncDecl) bool) {
	for _, decl := range f.Syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && barred(decl) {
			f.Insert(decl.Body.Lbrace+1, hookName+".Cross();")
		}
	}
	f.Import(hookName, linked.Hook)
}
