package instrument

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/flow"
)

var directive = regexp.MustCompile(`^// ?sempath:handler(\s|$)`)

func (f *sourceFile) findDirectives(syntax *ast.File) {
	f.directives = map[int]*ast.Comment{}
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			if directive.MatchString(c.Text) {
				f.directives[f.lineBelow(group)] = c
			}
		}
	}
}

// lineBelow returns the line of what a group of comments stands above. A last
// /* comment */ may be on that line itself.
func (f *sourceFile) lineBelow(group *ast.CommentGroup) int {
	for _, c := range slices.Backward(group.List) {
		if strings.HasPrefix(c.Text, "//") {
			return f.pos(c.Pos()).Line + 1
		}
	}
	return f.pos(group.End()).Line + 1
}

// strayDirectives warns of those that no function has claimed.
func (f *sourceFile) strayDirectives() (warnings []string) {
	for _, line := range slices.Sorted(maps.Keys(f.directives)) {
		warnings = append(warnings, f.pos(f.directives[line].Pos()).String()+
			": //sempath:handler does nothing here; put it on the line above a function")
	}
	return warnings
}

// handler says where a handler's window lives.
type handler struct {
	owner *ast.Field // the pointer; nil for the process
	name  *ast.Ident // nil if it has none
}

// handler returns nil for a function that is not one.
func (in *instrumenter) handler(file *sourceFile, fn *flow.Func) (*handler, error) {
	line := file.pos(fn.Node.Pos()).Line
	comment, chosen := file.directives[line]
	delete(file.directives, line)
	_, bare, _ := strings.Cut(fn.Name, ".")
	for i, pattern := range in.Handlers {
		if matches(pattern, fn, fn.Name) || matches(pattern, fn, in.description.Path+"."+bare) {
			chosen, in.result.Matched[i] = true, true
		}
	}
	if !chosen {
		return nil, nil
	}
	var words []string
	if comment != nil {
		rest, _, _ := strings.Cut(directive.ReplaceAllString(comment.Text, ""), "//")
		words = strings.Fields(rest)
	}
	if len(words) == 0 {
		h := &handler{}
		if fn.Recv != nil && in.isPointer(fn.Recv.List[0]) {
			if h.owner = fn.Recv.List[0]; len(h.owner.Names) > 0 {
				h.name = h.owner.Names[0]
			}
		}
		return h, nil
	}
	at := file.pos(comment.Pos())
	if len(words) > 1 {
		return nil, at.Errorf("//sempath:handler takes at most one name: that of the pointer parameter that has the state")
	}
	fields := fn.Type.Params.List
	if fn.Recv != nil {
		fields = slices.Concat(fn.Recv.List, fields)
	}
	for _, field := range fields {
		for _, name := range field.Names {
			if name.Name != words[0] {
				continue
			}
			if !in.isPointer(field) {
				return nil, at.Errorf("the parameter %s is not a pointer, so no window can live with it; name one that is, or none", name)
			}
			return &handler{field, name}, nil
		}
	}
	return nil, at.Errorf("%s has no parameter %s; name the pointer parameter that has the state, or none", fn.Name, words[0])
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

// begin returns the expression that starts a call of the package's handler
// number i. It gives the pointer a name if it has none.
func (h *handler) begin(r *rewriter, i int) string {
	call := fmt.Sprintf("%s.Handlers[%d].Begin", r.prefix, i)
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
