package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// neverReturn lists the standard functions that end the call which makes them:
// by unwinding it (Return), or with the process (Exit).
var neverReturn = map[string]Kind{
	"os.Exit": Exit, "syscall.Exit": Exit, "runtime.Goexit": Return,
	"log.Fatal": Exit, "log.Fatalf": Exit, "log.Fatalln": Exit,
	"log.Panic": Return, "log.Panicf": Return, "log.Panicln": Return,
	"(*log.Logger).Fatal": Exit, "(*log.Logger).Fatalf": Exit, "(*log.Logger).Fatalln": Exit,
	"(*log.Logger).Panic": Return, "(*log.Logger).Panicf": Return, "(*log.Logger).Panicln": Return,
	"(*testing.common).Fatal": Return, "(*testing.common).Fatalf": Return, "(*testing.common).FailNow": Return,
	"(*testing.common).Skip": Return, "(*testing.common).Skipf": Return, "(*testing.common).SkipNow": Return,
}

// noReturn knows the calls that never return: panic, the standard ones, and the
// package's own functions that can only end in such a call.
type noReturn struct {
	info  *types.Info
	decls map[*types.Func]*ast.FuncDecl
	known map[*types.Func]Kind
}

// of returns Return or Exit if s is a call that never returns, and otherwise Do.
func (e *noReturn) of(s ast.Stmt) Kind {
	stmt, ok := s.(*ast.ExprStmt)
	if !ok {
		return Do
	}
	call, ok := ast.Unparen(stmt.X).(*ast.CallExpr)
	if !ok {
		return Do
	}
	switch callee := typeutil.Callee(e.info, call).(type) {
	case *types.Builtin:
		if callee.Name() == "panic" {
			return Return
		}
	case *types.Func:
		if kind, ok := neverReturn[callee.FullName()]; ok {
			return kind
		}
		return e.ofOwn(callee.Origin())
	}
	return Do
}

func (e *noReturn) ofOwn(f *types.Func) Kind {
	if kind, ok := e.known[f]; ok {
		return kind
	}
	e.known[f] = Do // also the answer to a recursive call
	if decl := e.decls[f]; decl != nil && decl.Body != nil && !mayLeaveEarly(decl.Body) {
		e.known[f] = e.ofLast(decl.Body)
	}
	return e.known[f]
}

func (e *noReturn) ofLast(s ast.Stmt) Kind {
	switch s := s.(type) {
	case *ast.BlockStmt:
		if len(s.List) > 0 {
			return e.ofLast(s.List[len(s.List)-1])
		}
	case *ast.IfStmt:
		then, otherwise := e.ofLast(s.Body), e.ofLast(s.Else)
		if then != Do && otherwise != Do {
			return min(then, otherwise) // Exit only if both are
		}
	}
	return e.of(s)
}

// mayLeaveEarly looks for a way round the last statement. A deferred call may recover.
func mayLeaveEarly(body *ast.BlockStmt) (may bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt, *ast.DeferStmt:
			may = true
		case *ast.BranchStmt:
			may = may || n.Tok == token.GOTO
		}
		return !may
	})
	return may
}
