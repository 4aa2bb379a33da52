package sites

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/text"
)

// Leaked names the package-level variables that a test changes and does not
// seem to put back. What uses them may depend on which tests ran before.
// The tests have only been parsed, with their identifiers resolved within each file.
func Leaked(pkg *types.Package, files, tests []*ast.File) map[string]bool {
	initial, setters := map[string]string{}, map[string][]string{}
	for _, file := range files {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if v, ok := spec.(*ast.ValueSpec); ok && len(v.Values) == len(v.Names) {
						for i, name := range v.Names {
							initial[name.Name] = types.ExprString(v.Values[i])
						}
					}
				}
			case *ast.FuncDecl:
				if decl.Recv == nil && decl.Type.Results == nil && decl.Body != nil {
					setters[decl.Name.Name] = assigned(pkg, decl.Body)
				}
			}
		}
	}
	leaked := map[string]bool{}
	for _, file := range tests {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name != "init" {
				maps.Copy(leaked, leftChanged(pkg, decl, initial, setters))
			}
		}
	}
	return leaked
}

// assigned lists the package-level variables that a block assigns to as wholes.
func assigned(pkg *types.Package, body *ast.BlockStmt) (names []string) {
	for _, s := range body.List {
		if assign, ok := s.(*ast.AssignStmt); ok {
			for _, target := range assign.Lhs {
				if id, ok := target.(*ast.Ident); ok && variable(pkg, id) != "" {
					names = append(names, id.Name)
				}
			}
		}
	}
	return names
}

// variable names the package-level variable that e is, or is a field of.
func variable(pkg *types.Package, e ast.Expr) string {
	name := packageLevel(pkg, e)
	if _, ok := pkg.Scope().Lookup(name).(*types.Var); ok {
		return name
	}
	if field, ok := e.(*ast.SelectorExpr); ok {
		return variable(pkg, field.X)
	}
	return ""
}

func packageLevel(pkg *types.Package, e ast.Expr) string {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		if id, ok := sel.X.(*ast.Ident); ok && id.Name == pkg.Name() {
			return sel.Sel.Name
		}
	}
	if id, ok := e.(*ast.Ident); ok && !isLocal(id) {
		return id.Name
	}
	return ""
}

func isLocal(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Obj != nil //nolint:staticcheck // it is exact for what the file itself declares
}

// leftChanged takes a variable to be put back if its last assignment, or a
// deferred one, gives it a local's value or its first. TestMain changes it for all tests.
func leftChanged(pkg *types.Package, test *ast.FuncDecl, initial map[string]string, setters map[string][]string) map[string]bool {
	changed, deferred := map[string]bool{}, map[string]bool{}
	ast.PreorderStack(test.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		note := func(name string, value ast.Expr) {
			if test.Name.Name == "TestMain" {
				changed[name] = true
				return
			}
			_, again := changed[name]
			spelled := types.ExprString(value)
			changed[name] = (!again || !isLocal(value)) && !slices.Contains(firstValues(initial[name]), spelled)
			deferred[name] = deferred[name] || slices.ContainsFunc(stack, isDeferred)
		}
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if name := variable(pkg, target); name != "" {
					note(name, n.Rhs[min(i, len(n.Rhs)-1)])
				}
			}
		case *ast.CallExpr:
			for _, name := range setters[packageLevel(pkg, n.Fun)] {
				note(name, cmp.Or(append(slices.Clip(n.Args), n.Fun)...))
			}
		}
		return true
	})
	maps.DeleteFunc(changed, func(name string, is bool) bool { return !is || deferred[name] })
	return changed
}

func firstValues(initial string) []string {
	if initial != "" {
		return []string{initial}
	}
	return []string{"false", "0", `""`, "nil"}
}

func isDeferred(n ast.Node) bool {
	if call, ok := n.(*ast.CallExpr); ok {
		sel, ok := call.Fun.(*ast.SelectorExpr)
		return ok && sel.Sel.Name == "Cleanup"
	}
	_, ok := n.(*ast.DeferStmt)
	return ok
}

var asksMachine = text.Pattern(`^(os\.(Getenv|LookupEnv|Environ|ExpandEnv|Hostname|Get(wd|pagesize|e?[ug]id)|Executable|TempDir|User\w+Dir)|os/user\.Current|runtime\.(NumCPU|GOMAXPROCS|Version))$`)

// OfMachine names the package-level variables that take a value from the machine or the environment as the package
// starts. Booleans are left out, since a switch such as DEBUG is seldom on, and may be read everywhere.
func OfMachine(files []*ast.File, info *types.Info) map[string]bool {
	names := map[string]bool{}
	note := func(target, value ast.Expr) {
		id, _ := target.(*ast.Ident)
		v, ok := info.ObjectOf(id).(*types.Var)
		if !ok || v.Kind() != types.PackageVar || v.Type() == types.Typ[types.Bool] {
			return
		}
		for n := range ast.Preorder(value) {
			if call, ok := n.(*ast.CallExpr); ok {
				if callee := typeutil.StaticCallee(info, call); callee != nil && asksMachine().MatchString(callee.FullName()) {
					names[v.Name()] = true
				}
			}
		}
	}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.ValueSpec:
				for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
					note(n.Names[i], n.Values[min(i, len(n.Values)-1)])
				}
			case *ast.AssignStmt:
				for i, target := range n.Lhs {
					note(target, n.Rhs[min(i, len(n.Rhs)-1)])
				}
			}
		}
	}
	return names
}
