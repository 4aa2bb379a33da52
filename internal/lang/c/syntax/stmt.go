package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// body is what the builder knows of the function that it is in.
type body struct {
	fn *Func
	*unit
	params   map[string]*declared
	locals   map[*cc.Declarator]*declared
	blocks   *blockChain
	labels   map[string]placed
	gotos    []placed
	landings []*Stmt // the blocks into whose middle a jump can lead
	inSwitch *placed
	inLoop   bool
	// A sempath:ignore comment covers the statement being built, or the case that it follows.
	ignored, ignoredCase bool
}

// blockChain is the blocks around a statement, innermost first.
type blockChain struct {
	block *Stmt
	outer *blockChain
	depth int
}

// placed is a statement that jumps or is jumped to.
type placed struct {
	stmt   *Stmt
	blocks *blockChain
	name   cc.Token
}

func newBody(f *Func, u *unit) *body {
	return &body{
		fn: f, unit: u, blocks: &blockChain{},
		params: map[string]*declared{}, locals: map[*cc.Declarator]*declared{}, labels: map[string]placed{},
	}
}

// entered lists the blocks that are around to but not around from.
func entered(from, to *blockChain) (blocks []*Stmt) {
	for from != to {
		if from.depth > to.depth {
			from = from.outer
		} else {
			blocks, to = append(blocks, to.block), to.outer
		}
	}
	return blocks
}

func (b *builder) resolveJumps() {
	for _, jump := range b.gotos {
		label, ok := b.labels[jump.name.SrcStr()]
		if !ok {
			*jump.stmt = Stmt{Kind: Block}
			b.tolerate(&b.fn.Refusals, func() { b.refuse(jump.name, "there is no label %s in %s; add it", jump.name.SrcStr(), b.fn.Name) })
			continue
		}
		jump.stmt.Target, jump.stmt.Enters = label.stmt, entered(jump.blocks, label.blocks)
		b.landings = append(b.landings, entered(b.blocks, label.blocks)...)
	}
	for _, block := range b.landings {
		for _, o := range block.Scope {
			o.Unsure = true
		}
	}
}

// open starts a block, which close ends.
func (b *builder) open() *Stmt {
	b.blocks = &blockChain{&Stmt{Kind: Block}, b.blocks, b.blocks.depth + 1}
	return b.blocks.block
}

func (b *builder) close() { b.blocks = b.blocks.outer }

func (b *builder) block(n *cc.CompoundStatement) *Stmt {
	block := b.open()
	for list := n.BlockItemList; list != nil; list = list.BlockItemList {
		b.blockItem(list.BlockItem)
	}
	b.close()
	return block
}

// blockItem adds to the innermost block.
func (b *builder) blockItem(item *cc.BlockItem) {
	block := b.blocks.block
	b.tolerate(&b.fn.Refusals, func() {
		switch item.Case {
		case cc.BlockItemDecl:
			b.declaration(item.Declaration)
		case cc.BlockItemStmt:
			block.List = append(block.List, b.stmt(item.Statement))
		case cc.BlockItemLabel:
			b.unsupported(item, "this declares a local label", "__label__")
		case cc.BlockItemFuncDef:
			b.unsupported(item, "this function is inside another", "nested functions")
		}
	})
}

// statements builds ({ … }), whose value is that of its last statement.
func (b *builder) statements(n *cc.CompoundStatement) *Expr {
	if b.fn == nil {
		b.refuse(n, "statements cannot stand in the initialiser of a static variable; write a constant")
	}
	e := &Expr{Kind: Statements, Body: b.open(), X: b.nothing()}
	defer b.close()
	for list := n.BlockItemList; list != nil; list = list.BlockItemList {
		s := list.BlockItem.Statement
		if list.BlockItemList == nil && s != nil && s.Case == cc.StatementExpr && s.ExpressionStatement.ExpressionList != nil {
			e.X = b.value(s.ExpressionStatement.ExpressionList)
		} else {
			b.blockItem(list.BlockItem)
		}
	}
	e.Type = e.X.Type
	return e
}

// declaration adds to the innermost block.
func (b *builder) declaration(n *cc.Declaration) {
	if n.Case == cc.DeclarationAuto {
		b.unsupported(n, "this declaration infers its type", "__auto_type")
	}
	b.inspect(n)
	b.noteDeclaration(n)
	defer b.ignoring(b.ignoredWhole(n))()
	for list := n.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		end := n.Token
		if list.InitDeclaratorList != nil {
			end = list.InitDeclaratorList.Token
		}
		b.tolerate(&b.fn.Refusals, func() { b.local(list.InitDeclarator.Declarator, list.InitDeclarator.Initializer, end) })
	}
}

func (b *builder) local(d *cc.Declarator, init *cc.Initializer, end cc.Token) {
	array, _ := d.Type().(*cc.ArrayType)
	isVariable := array != nil && array.IsVLA()
	if isVariable && d.IsTypename() {
		b.unsupported(d, d.Name()+" names a type of variable length", "such types")
	}
	if d.IsTypename() || d.IsExtern() || d.IsSynthetic() || d.Type().Kind() == cc.Function {
		return
	}
	block := b.blocks.block
	local := &declared{declarator: d, initializer: init, defined: true, unit: b.unit, owner: b.fn, block: block}
	b.locals[d] = local
	if d.IsStatic() || init == nil && d.ReadCount()+d.WriteCount() == 0 && !d.AddressTaken() && !isVariable {
		return
	}
	s := &Stmt{Kind: Declare, Object: b.object(local, d)}
	if isVariable {
		s.Expr = b.integer(array.SizeExpression())
		s.Object.Length = &Object{Name: "length:" + d.Name(), Type: b.size, Func: b.fn, Written: true}
		s.Object.Addressed = true
	}
	if init != nil {
		s.Site = b.span(d, lts.Statement, end)
		s.Init = b.initializer(s.Object.Type, init)
	}
	s.Object.Unsure = init == nil || s.Object.Used
	block.List = append(block.List, s)
}

// stmt builds a statement, or notes why it cannot and returns an empty one.
func (b *builder) stmt(n *cc.Statement) *Stmt {
	s := &Stmt{Kind: Block}
	if n != nil {
		b.tolerate(&b.fn.Refusals, func() { s = b.statement(n) })
	}
	return s
}

func (b *builder) statement(n *cc.Statement) *Stmt {
	isCase := n.LabeledStatement != nil && n.LabeledStatement.Case != cc.LabeledStatementLabel
	defer b.ignoring(!isCase && b.ignoredWhole(n))()
	switch n.Case {
	case cc.StatementCompound:
		return b.block(n.CompoundStatement)
	case cc.StatementExpr:
		return b.evaluation(n.ExpressionStatement.ExpressionList, n.ExpressionStatement.Token)
	case cc.StatementSelection:
		return b.selection(n.SelectionStatement)
	case cc.StatementIteration:
		return b.loop(n.IterationStatement)
	case cc.StatementJump:
		return b.jump(n.JumpStatement)
	case cc.StatementLabeled:
		return b.labeled(n.LabeledStatement)
	case cc.StatementAsm:
		switch e, known := b.instruction(n.AsmStatement.Asm); {
		case !known:
			b.unsupported(n, "this is an asm statement", "assembly")
		case e != nil:
			return &Stmt{Kind: Evaluate, Expr: e, Site: b.span(n, lts.Statement, n.AsmStatement.Token)}
		}
	}
	return &Stmt{Kind: Block}
}

func (b *builder) evaluation(e cc.ExpressionNode, end cc.Token) *Stmt {
	if e == nil {
		return &Stmt{Kind: Block}
	}
	s := &Stmt{Kind: Evaluate, Site: b.span(e, lts.Statement, end), Expr: b.nothing()}
	b.tolerate(&b.fn.Refusals, func() { s.Expr = b.discarded(e) })
	return s
}

// decision makes the statement for a controlling expression between two tokens.
func (b *builder) decision(kind StmtKind, keyword, before cc.Token, e cc.ExpressionNode, after cc.Token) *Stmt {
	s := &Stmt{Kind: kind, Site: b.site(keyword, lts.True, offset(before)+1, offset(after)), Expr: b.number(1)}
	if e == nil {
		s.Site.Text = "for (;;)"
		return s
	}
	file, _ := b.locate(keyword)
	quoted := file.excerpt(offset(before)+1, offset(after))
	if offset(before) >= offset(after) { // a macro wrote it
		quoted = text.Excerpt(cc.NodeSource(e))
	}
	s.Site.Text = keyword.SrcStr() + " " + quoted
	b.tolerate(&b.fn.Refusals, func() {
		if kind == Switch {
			s.Expr = b.integer(e)
		} else {
			s.Expr = b.condition(e)
		}
	})
	return s
}

func (b *builder) selection(n *cc.SelectionStatement) *Stmt {
	if n.Case == cc.SelectionStatementSwitch {
		return b.switchStmt(n)
	}
	s := b.decision(If, n.Token, n.Token2, n.ExpressionList, n.Token3)
	s.Site.IgnoredTrue, s.Site.IgnoredFalse = b.ignoredOutcomes(n)
	s.Body = b.branch(n.Statement, s.Site.IgnoredTrue)
	if n.Statement2 != nil {
		s.Else = b.branch(n.Statement2, s.Site.IgnoredFalse)
	}
	return s
}

func (b *builder) switchStmt(n *cc.SelectionStatement) *Stmt {
	outer, outerCase := b.inSwitch, b.ignoredCase
	defer b.ignoring(outerCase || b.ignoredLine(n.Token3))()
	s := b.decision(Switch, n.Token, n.Token2, n.ExpressionList, n.Token3)
	s.Expr = convert(s.Expr, b.promoted(s.Expr.Type))
	b.inSwitch = &placed{stmt: s, blocks: b.blocks}
	s.Body = b.stmt(n.Statement)
	b.inSwitch, b.ignoredCase = outer, outerCase
	return s
}

func (b *builder) loop(n *cc.IterationStatement) *Stmt {
	block := b.open()
	var s *Stmt
	switch n.Case {
	case cc.IterationStatementWhile:
		s = b.decision(While, n.Token, n.Token2, n.ExpressionList, n.Token3)
	case cc.IterationStatementDo:
		s = b.decision(DoWhile, n.Token2, n.Token3, n.ExpressionList, n.Token4)
	case cc.IterationStatementFor:
		block.List = append(block.List, b.evaluation(n.ExpressionList, n.Token3))
		s = b.decision(While, n.Token, n.Token3, n.ExpressionList2, n.Token4)
		s.Post = b.evaluation(n.ExpressionList3, n.Token5)
	case cc.IterationStatementForDecl:
		b.tolerate(&b.fn.Refusals, func() { b.declaration(n.Declaration) })
		s = b.decision(While, n.Token, n.Declaration.Token, n.ExpressionList, n.Token3)
		s.Post = b.evaluation(n.ExpressionList2, n.Token4)
	}
	outer := b.inLoop
	b.inLoop = true
	s.Site.IgnoredTrue = b.ignoredLine(n.Token)
	s.Body, b.inLoop = b.branch(n.Statement, s.Site.IgnoredTrue), outer
	if s.Post != nil && s.Post.Site != nil && s.Site.IgnoredTrue {
		s.Post.Site.Ignored = true
	}
	block.List = append(block.List, s)
	b.close()
	return block
}

func (b *builder) jump(n *cc.JumpStatement) *Stmt {
	s := &Stmt{Site: b.span(n.Token, lts.Statement, n.Token2)}
	switch n.Case {
	case cc.JumpStatementGoto:
		s.Kind, s.Site.Text = Goto, "goto "+n.Token2.SrcStr()
		b.gotos = append(b.gotos, placed{s, b.blocks, n.Token2})
	case cc.JumpStatementGotoExpr:
		b.unsupported(n, "this goto is computed", "pointers to labels")
	case cc.JumpStatementBreak:
		if s.Kind = Break; !b.inLoop && b.inSwitch == nil {
			b.refuse(n, "this break is in no loop or switch; remove it")
		}
	case cc.JumpStatementContinue:
		if s.Kind = Continue; !b.inLoop {
			b.refuse(n, "this continue is in no loop; remove it")
		}
	case cc.JumpStatementReturn:
		if s.Kind = Return; n.ExpressionList != nil {
			s.Expr = b.converted(n.ExpressionList, b.fn.Result)
		}
	}
	return s
}

func (b *builder) labeled(n *cc.LabeledStatement) *Stmt {
	s := &Stmt{Kind: Label}
	switch n.Case {
	case cc.LabeledStatementLabel:
		if _, taken := b.labels[n.Token.SrcStr()]; taken {
			b.refuse(n, "the label %s is defined twice; rename one", n.Token.SrcStr())
		}
		b.labels[n.Token.SrcStr()] = placed{stmt: s, blocks: b.blocks}
	case cc.LabeledStatementCaseLabel, cc.LabeledStatementRange, cc.LabeledStatementDefault:
		if b.inSwitch == nil {
			b.refuse(n, "this %s is in no switch; remove it", n.Token.SrcStr())
		}
		owner := b.inSwitch.stmt
		b.ignoredCase = b.ignoredAbove(n.Token) || b.ignoredLine(n.Token)
		s.Kind, s.Site, s.Enters = Case, b.span(n.Token, lts.Case, n.Token2), entered(b.inSwitch.blocks, b.blocks)
		if n.ConstantExpression2 != nil {
			s.Last = convert(b.integer(n.ConstantExpression2), owner.Expr.Type)
		}
		if n.ConstantExpression != nil {
			s.Expr = convert(b.integer(n.ConstantExpression), owner.Expr.Type)
		} else if slices.ContainsFunc(owner.List, func(c *Stmt) bool { return c.Expr == nil }) {
			b.refuse(n, "this switch has a default already; remove one")
		}
		owner.List, b.landings = append(owner.List, s), append(b.landings, s.Enters...)
	}
	s.Body = b.stmt(n.Statement)
	return s
}
