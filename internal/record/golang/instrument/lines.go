package instrument

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// linesOf lists the lines of the statements between a label and the next
// decision. Those before the function's first decision go to its labels too.
func (f *sourceFile) linesOf(fn *flow.Func, l *flow.Label) (lines []int) {
	starts := []*flow.Point{l.Next}
	if first, _ := flow.Ahead(fn.Entry); first == l.Decision {
		starts = append(starts, fn.Entry)
	}
	passed := map[*flow.Point]bool{}
	for _, p := range starts {
		for ; p != nil && p.Kind != flow.Decide && !passed[p]; p = p.Next {
			if passed[p] = true; p.Stmt != nil && p.Kind != flow.RangeFrom {
				lines = f.appendLines(lines, p.Stmt)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// appendLines leaves out the bodies of literals, which are functions of their own.
func (f *sourceFile) appendLines(lines []int, s ast.Stmt) []int {
	ast.Inspect(s, func(n ast.Node) bool {
		if n != nil {
			if line := f.pos(n.Pos()).Line; len(lines) == 0 || lines[len(lines)-1] != line {
				lines = append(lines, line)
			}
		}
		switch n.(type) {
		case *ast.FuncLit, *ast.CommentGroup:
			return false
		}
		return true
	})
	return lines
}

var ignoreComment = text.Pattern(`^(//|/\*)\s*sempath:ignore\b`)

type span struct{ from, to token.Pos }

// findIgnored finds the source that sempath:ignore comments leave out: the
// statement, case or function below one that stands alone, the branch that
// opens just before one, or else the statement on whose line it is.
func (f *sourceFile) findIgnored(syntax *ast.File) {
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			if !ignoreComment().MatchString(c.Text) {
				continue
			}
			at := f.pos(c.Pos())
			before := strings.TrimRight(f.text(c.Pos()-token.Pos(at.Col-1), c.Pos()), " \t")
			line, opener := at.Line, c.Pos()-token.Pos(at.Col-len(before))
			if before == "" {
				line, opener = f.lineBelow(group), token.NoPos
			}
			if n := f.ignoredBy(syntax, line, opener); n != nil {
				f.ignored = append(f.ignored, span{n.Pos(), n.End()})
			}
		}
	}
}

// ignoredBy returns the branch that opener opens, or the outermost statement or declaration that starts on a line.
func (f *sourceFile) ignoredBy(syntax *ast.File, line int, opener token.Pos) (found ast.Node) {
	var branch ast.Node
	opens := func(blocks ...ast.Stmt) {
		for _, s := range blocks {
			if block, ok := s.(*ast.BlockStmt); ok && block.Lbrace == opener {
				branch = block
			}
		}
	}
	ast.Inspect(syntax, func(n ast.Node) bool {
		if n == nil || f.pos(n.Pos()).Line > line || f.pos(n.End()).Line < line {
			return false
		}
		switch n := n.(type) {
		case *ast.IfStmt:
			opens(n.Body, n.Else)
		case *ast.ForStmt:
			opens(n.Body)
		case *ast.RangeStmt:
			opens(n.Body)
		case *ast.FuncLit:
			opens(n.Body)
		}
		switch n.(type) {
		case *ast.BlockStmt:
		case ast.Stmt, ast.Decl, ast.Spec, *ast.FuncLit:
			if found == nil && f.pos(n.Pos()).Line == line {
				found = n
			}
		}
		return true
	})
	if branch != nil {
		return branch
	}
	return found
}

// ignores reports whether the branch that a label opens, or else its decision, is left out.
func (f *sourceFile) ignores(l *flow.Label) bool {
	at := l.To
	if l.Kind == lts.False {
		at = l.From
		if s, ok := l.Decision.Stmt.(*ast.IfStmt); ok {
			if block, ok := s.Else.(*ast.BlockStmt); ok {
				at = block.Lbrace
			}
		}
	}
	return slices.ContainsFunc(f.ignored, func(s span) bool { return s.from <= at && at < s.to })
}
