package checkout

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"iter"
)

// parse returns nil for a file that is not Go.
func (f File) parse() (syntax *ast.File, line func(token.Pos) int) {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, f.Path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, nil
	}
	return syntax, func(p token.Pos) int { return positions.PositionFor(p, false).Line }
}

// HasFunction reports whether sempath go would measure a function of the file
// whose lines are accepted. A file that does not parse may have one.
func (f File) HasFunction(accept func(first, last int) bool) bool {
	syntax, line := f.parse()
	if syntax == nil {
		return true
	}
	if ast.IsGenerated(syntax) || isNeverBuilt(syntax) {
		return false
	}
	for n := range ast.Preorder(syntax) {
		decl, _ := n.(*ast.FuncDecl)
		if _, literal := n.(*ast.FuncLit); (literal || decl != nil && decl.Body != nil && decl.Name.Name != "_") && accept(line(n.Pos()), line(n.End())) {
			return true
		}
	}
	return false
}

// StandIns gives lines that answer for changed ones on which no statement starts:
// a string's first for its others, and the first statement that follows a
// signature, an else, a label, or a for with no condition.
func (f File) StandIns(changed func(first, last int) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		syntax, line := f.parse()
		if syntax == nil {
			return
		}
		for n := range ast.Preorder(syntax) {
			from, to, standIn := headOf(n)
			if standIn != nil && changed(line(from), line(to)) && !yield(line(firstStep(standIn))) {
				return
			}
		}
	}
}

// headOf returns the part of a node that no label has, and what it belongs to.
func headOf(n ast.Node) (from, to token.Pos, of ast.Node) {
	switch n := n.(type) {
	case *ast.BasicLit:
		return n.Pos(), n.End(), n
	case *ast.LabeledStmt:
		return n.Pos(), n.Colon, n
	case *ast.FuncDecl:
		if n.Body != nil {
			return n.Pos(), n.Body.Lbrace, n.Body
		}
	case *ast.FuncLit:
		return n.Pos(), n.Body.Lbrace, n.Body
	case *ast.ForStmt:
		if n.Cond == nil {
			return n.Pos(), n.Body.Lbrace, n
		}
	case *ast.IfStmt:
		if block, ok := n.Else.(*ast.BlockStmt); ok {
			return block.Lbrace, block.Lbrace, block
		}
	}
	return token.NoPos, token.NoPos, nil
}

// firstStep looks into the statements that do nothing themselves.
func firstStep(n ast.Node) token.Pos {
	switch n := n.(type) {
	case *ast.LabeledStmt:
		return firstStep(n.Stmt)
	case *ast.BlockStmt:
		if len(n.List) > 0 {
			return firstStep(n.List[0])
		}
	case *ast.ForStmt:
		if n.Cond == nil {
			return firstStep(n.Body)
		}
	}
	return n.Pos()
}

// isNeverBuilt finds the constraint by which Go marks a script beside a package.
func isNeverBuilt(syntax *ast.File) bool {
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < syntax.Package {
				return expr.String() == "ignore"
			}
		}
	}
	return false
}
