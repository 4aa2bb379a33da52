package profile

import (
	"go/ast"
	"go/scanner"
	"go/token"
)

// block is one counter of go test -cover: statements that start together.
type block struct {
	from, to   token.Pos
	statements int
	first      ast.Stmt // nil if there is none
	within     ast.Node // the braces or the clause
}

// splitter divides a function into blocks where the cover tool does, so that
// the two kinds of profile can be merged.
type splitter struct {
	file   *token.File
	source string
	blocks []block
	// starts has where a list starts, if not at its brace: at the end of the keyword
	// else, or nowhere if it holds only clauses.
	starts map[ast.Stmt]token.Pos
}

// blocksOf leaves out the bodies of literals, which are functions of their own.
func blocksOf(file *token.File, source string, body *ast.BlockStmt) []block {
	s := splitter{file: file, source: source, starts: map[ast.Stmt]token.Pos{}}
	ast.Inspect(body, s.visit)
	return s.blocks
}

func (s *splitter) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncLit:
		return false
	case *ast.CaseClause:
		s.split(n, n.Body, n.Colon+1, token.NoPos)
	case *ast.CommClause:
		s.split(n, n.Body, n.Colon+1, token.NoPos)
	case *ast.SwitchStmt:
		s.starts[n.Body] = token.NoPos
	case *ast.TypeSwitchStmt:
		s.starts[n.Body] = token.NoPos
	case *ast.SelectStmt:
		s.starts[n.Body] = token.NoPos
	case *ast.IfStmt:
		if start, isElse := s.starts[n]; isElse {
			s.split(n, []ast.Stmt{n}, start, token.NoPos)
		}
		if n.Else != nil {
			s.starts[n.Else] = s.endOfNextToken(n.Body.End(), n.Else.Pos())
		}
	case *ast.BlockStmt:
		if start, known := s.starts[n]; !known {
			s.split(n, n.List, n.Lbrace, n.End())
		} else if start.IsValid() {
			s.split(n, n.List, start, n.End())
		}
	}
	return true
}

func (s *splitter) endOfNextToken(from, to token.Pos) token.Pos {
	between := s.source[s.file.Offset(from):s.file.Offset(to)]
	scratch := token.NewFileSet().AddFile("", -1, len(between))
	var scan scanner.Scanner
	scan.Init(scratch, []byte(between), nil, 0)
	at, _, spelling := scan.Scan()
	return from + token.Pos(scratch.Offset(at)+len(spelling))
}

// split adds the blocks of a list that starts at from. One that is the whole list takes in its closing brace.
func (s *splitter) split(within ast.Node, list []ast.Stmt, from, closed token.Pos) {
	if len(list) == 0 {
		if closed.IsValid() {
			from++
		}
		s.blocks = append(s.blocks, block{from: from, to: within.End(), within: within})
		return
	}
	current := block{from: from}
	add := func(stmt ast.Stmt, to token.Pos, ends bool) {
		if current.statements++; current.first == nil {
			current.first = stmt
		}
		if !current.from.IsValid() {
			current.from = stmt.Pos()
		}
		if current.to = to; ends {
			if current.from != to {
				s.blocks = append(s.blocks, current)
			}
			current, closed = block{}, token.NoPos
		}
	}
	for _, stmt := range list {
		// A goto may come to a label, so a block ends before it. The label counts as a statement of that.
		for labeled, ok := stmt.(*ast.LabeledStmt); ok && !takesBreak(labeled.Stmt); labeled, ok = stmt.(*ast.LabeledStmt) {
			add(labeled, labeled.Pos(), true)
			stmt = labeled.Stmt
		}
		to, ends := reach(stmt)
		add(stmt, to, ends)
	}
	if current.first != nil {
		current.to = max(current.to, closed)
		s.blocks = append(s.blocks, current)
	}
}

func takesBreak(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// reach returns how much of a statement lies in its block, and whether it is the block's last.
func reach(stmt ast.Stmt) (to token.Pos, ends bool) {
	switch s := stmt.(type) {
	case *ast.LabeledStmt:
		return reach(s.Stmt)
	case *ast.BlockStmt:
		return s.Lbrace, true
	case *ast.SelectStmt:
		return s.Body.Lbrace, true
	case *ast.TypeSwitchStmt:
		return firstBrace(s.Body, s.Init), true
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt:
		return firstBrace(nil, s), true
	case *ast.BranchStmt:
		return s.End(), true
	}
	if brace := firstBrace(nil, stmt); brace.IsValid() {
		return brace, true
	}
	call := callOf(stmt)
	if call == nil {
		return stmt.End(), false
	}
	name, _ := call.Fun.(*ast.Ident)
	return stmt.End(), name != nil && name.Name == "panic" && len(call.Args) == 1
}

// firstBrace returns the start of the first body within a node, or else of otherwise. Either may be nil.
func firstBrace(otherwise *ast.BlockStmt, within ast.Node) token.Pos {
	if within != nil {
		for n := range ast.Preorder(within) {
			if body, ok := n.(*ast.BlockStmt); ok {
				return body.Lbrace
			}
		}
	}
	if otherwise != nil {
		return otherwise.Lbrace
	}
	return token.NoPos
}

// callOf returns the call that a statement is, or nil.
func callOf(stmt ast.Stmt) *ast.CallExpr {
	if s, ok := stmt.(*ast.ExprStmt); ok {
		call, _ := s.X.(*ast.CallExpr)
		return call
	}
	return nil
}
