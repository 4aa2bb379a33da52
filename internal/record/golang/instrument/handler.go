package instrument

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/record/golang/probe"
)

// handler says where a handler's window lives.
type handler struct {
	owner *ast.Field // the pointer; nil for the process
	name  *ast.Ident // nil if it has none
}

// HandlerFlag makes handlers of the functions whose names match.
type HandlerFlag struct {
	Pattern *regexp.Regexp
	Param   string // the pointer that has the window, if one is named
}

func (f HandlerFlag) String() string { return f.Pattern.String() + "=" + f.Param }

// ParseHandler reads REGEXP or REGEXP=PARAM.
func ParseHandler(value string) (HandlerFlag, error) {
	expr, param, named := strings.Cut(value, "=") // no function's name has one
	if named && !token.IsIdentifier(param) {
		return HandlerFlag{}, fmt.Errorf("--handler %s needs the name of a parameter after the =", value)
	}
	pattern, err := flow.Pattern(expr)
	if err != nil {
		return HandlerFlag{}, fmt.Errorf("--handler takes a regular expression: %w", err)
	}
	return HandlerFlag{pattern, param}, nil
}

// handler returns nil for a function that is not one.
func (in *instrumenter) handler(file *sourceFile, fn *flow.Func) (*handler, error) {
	at, param, byFlag := file.pos(fn.Node.Pos()), "", false
	comment := file.handlers.claim(at.Line)
	if comment != nil {
		at = file.pos(comment.Pos())
		rest, _, _ := strings.Cut(directive().ReplaceAllString(comment.Text, ""), "//")
		if param = strings.TrimSpace(rest); len(strings.Fields(param)) > 1 {
			return nil, at.Errorf("//sempath:handler takes at most one name: that of the pointer parameter that has the state")
		}
	}
	_, bare, _ := strings.Cut(fn.Name, ".")
	for i, flag := range in.Handlers {
		if matches(flag.Pattern, fn, fn.Name) || matches(flag.Pattern, fn, in.description.Path+"."+bare) {
			param, byFlag, in.result.Matched[i] = cmp.Or(flag.Param, param), true, true
		}
	}
	if comment == nil && !byFlag {
		return nil, nil
	}
	if param == "" && fn.Recv != nil && in.isPointer(fn.Recv.List[0]) {
		h := &handler{owner: fn.Recv.List[0]}
		if len(h.owner.Names) > 0 {
			h.name = h.owner.Names[0]
		}
		return h, nil
	}
	fields, pointers := fn.Type.Params.List, []string{}
	if fn.Recv != nil {
		fields = slices.Concat(fn.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			switch pointer := in.isPointer(field); {
			case name.Name == param && pointer:
				return &handler{field, name}, nil
			case name.Name == param:
				return nil, at.Errorf("the parameter %s is not a pointer, so no window can live with it; name one that is, or none", name)
			case pointer:
				pointers = append(pointers, name.Name)
			}
		}
	}
	if param != "" {
		return nil, at.Errorf("%s has no parameter %s; name the pointer parameter that has the state, or none", fn.Name, param)
	}
	if comment == nil { // a pattern may match more than its author has looked at
		advice := "if that is meant, mark it with //sempath:handler instead"
		if len(pointers) > 0 {
			advice = fmt.Sprintf("name the parameter that has the state, as in --handler '%s$=%s'", regexp.QuoteMeta(bare), pointers[0])
		}
		in.warn("%s: %s has no pointer receiver, so its window lives with the process and joins all its calls; %s", at, fn.Name, advice)
	}
	return &handler{}, nil
}

// matches applies a --handler pattern. One that names a function does not thereby
// name the literals within it: the match must reach the last part of their names.
func matches(pattern *regexp.Regexp, fn *flow.Func, name string) bool {
	if _, isLiteral := fn.Node.(*ast.FuncLit); !isLiteral {
		return pattern.MatchString(name)
	}
	return slices.ContainsFunc(pattern.FindAllStringIndex(name, -1), func(match []int) bool {
		return match[1] > strings.LastIndex(name, ".")+1
	})
}

func (in *instrumenter) isPointer(field *ast.Field) bool {
	if _, ok := ast.Unparen(field.Type).(*ast.StarExpr); ok {
		return true
	}
	if _, variadic := field.Type.(*ast.Ellipsis); variadic || in.pkg.Info.TypeOf(field.Type) == nil {
		return false
	}
	_, ok := in.pkg.Info.TypeOf(field.Type).Underlying().(*types.Pointer)
	return ok
}

// begin adds a handler to the package's, and returns the expression that starts
// a call of it. It gives the pointer a name if it has none.
func (in *instrumenter) begin(h *handler, r *rewriter, d *record.Func, numbering *record.Numbering) string {
	call, start := fmt.Sprintf("%s.Handlers[%d].Begin", r.prefix, len(in.result.Handlers)), numbering.Start()
	in.result.Handlers = append(in.result.Handlers, probe.Handler{First: d.First, Words: numbering.Words, Low: start.Low, High: start.High})
	name := r.prefix + "owner"
	switch {
	case h.owner == nil:
		return call + "()"
	case h.name == nil:
		r.edits.insert(h.owner.Pos(), name+" ")
	case h.name.Name == "_":
		r.edits.insert(h.name.Pos(), name)
		name += "_"
	default:
		name = h.name.Name
	}
	return call + "On(" + name + ")"
}

// likelyHandler recognises a method that steps a state machine: it takes an
// event, decides on a field of its receiver, and sets that field to a constant.
// One that has a loop of its own around that sees its events in order already.
func likelyHandler(info *types.Info, fn *flow.Func) bool {
	if fn.Recv == nil || len(fn.Recv.List[0].Names) == 0 || fn.Type.Params.NumFields() == 0 {
		return false
	}
	receiver := info.Defs[fn.Recv.List[0].Names[0]]
	field := func(n ast.Node) types.Object {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := selector.X.(*ast.Ident); ok && receiver != nil && info.Uses[id] == receiver {
				return info.Uses[selector.Sel]
			}
		}
		return nil
	}
	tested, set := map[types.Object]bool{}, map[types.Object]bool{}
	tests := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if e != nil {
				for n := range ast.Preorder(e) {
					tested[field(n)] = true
				}
			}
		}
	}
	ast.Inspect(fn.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			return false
		case *ast.IfStmt:
			tests(n.Cond)
		case *ast.SwitchStmt:
			tests(n.Tag)
		case *ast.CaseClause:
			tests(n.List...)
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if len(n.Lhs) == len(n.Rhs) && info.Types[n.Rhs[i]].Value != nil {
					set[field(target)] = true
				}
			}
		}
		return true
	})
	for state := range set {
		if state != nil && tested[state] {
			return true
		}
	}
	return false
}
