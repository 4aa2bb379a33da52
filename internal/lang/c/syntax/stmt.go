package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// body is what the builder knows of the function that it is in.
type body struct {
	fn       *Func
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

func newBody(f *Func) *body {
	return &body{
		fn: f, blocks: &blockChain{},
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
			b.refuse(jump.name, "there is no label %s in %s; add it", jump.name.SrcStr(), b.fn.Name)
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
		switch item := list.BlockItem; item.Case {
		case cc.BlockItemDecl:
			b.declaration(item.Declaration)
		case cc.BlockItemStmt:
			block.List = append(block.List, b.stmt(item.Statement))
		case cc.BlockItemLabel:
			b.unsupported(item, "this declares a local label", "__label__")
		case cc.BlockItemFuncDef:
			b.unsupported(item, "this function is inside another", "nested functions")
		}
	}
	b.close()
	return block
}

// declaration adds to the innermost block.
func (b *builder) declaration(n *cc.Declaration) {
	if n.Case == cc.DeclarationAuto {
		b.unsupported(n, "this declaration infers its type", "__auto_type")
	}
	b.inspect(n)
	defer b.ignoring(b.ignoredWhole(n))()
	block := b.blocks.block
	for list := n.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		d, init := list.InitDeclarator.Declarator, list.InitDeclarator.Initializer
		b.refuseVariableLength(d)
		if d.IsTypename() || d.IsExtern() || d.IsSynthetic() || d.Type().Kind() == cc.Function {
			continue
		}
		local := &declared{declarator: d, initializer: init, defined: true, owner: b.fn, block: block}
		b.locals[d] = local
		if d.IsStatic() || init == nil && d.ReadCount()+d.WriteCount() == 0 && !d.AddressTaken() {
			continue
		}
		s := &Stmt{Kind: Declare, Object: b.object(local, d)}
		if init != nil {
			end := n.Token
			if list.InitDeclaratorList != nil {
				end = list.InitDeclaratorList.Token
			}
			s.Site = b.span(d, lts.Statement, end)
			s.Init = b.initializer(s.Object.Type, init)
		}
		s.Object.Unsure = init == nil || s.Object.Used
		block.List = append(block.List, s)
	}
}

// refuseVariableLength looks at unused declarations too, as a length may have side effects.
func (b *builder) refuseVariableLength(d *cc.Declarator) {
	for t, ok := d.Type().(*cc.ArrayType); ok; t, ok = t.Elem().(*cc.ArrayType) {
		if t.IsVLA() {
			b.unsupported(d, d.Name()+" is a variable-length array", "such arrays")
		}
	}
}

func (b *builder) stmt(n *cc.Statement) *Stmt {
	if n == nil {
		return &Stmt{Kind: Block}
	}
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
	default:
		b.unsupported(n, "this is an asm statement", "assembly")
		return nil
	}
}

func (b *builder) evaluation(e cc.ExpressionNode, end cc.Token) *Stmt {
	if e == nil {
		return &Stmt{Kind: Block}
	}
	return &Stmt{Kind: Evaluate, Site: b.span(e, lts.Statement, end), Expr: b.discarded(e)}
}

// decision makes the statement for a controlling expression between two tokens.
func (b *builder) decision(kind StmtKind, keyword, before cc.Token, e cc.ExpressionNode, after cc.Token) *Stmt {
	s := &Stmt{Kind: kind, Site: b.site(keyword, lts.True, offset(before)+1, offset(after))}
	if e == nil {
		s.Site.Text, s.Expr = "for (;;)", constant(arith.Of(1), intType)
		return s
	}
	if offset(before) >= offset(after) { // a macro wrote it
		s.Site.Text = text.Excerpt(cc.NodeSource(e))
	}
	s.Site.Text, s.Expr = keyword.SrcStr()+" "+s.Site.Text, b.integer(e)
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
	s.Expr = convert(s.Expr, promoted(s.Expr.Type))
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
		b.declaration(n.Declaration)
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
	case cc.LabeledStatementRange:
		b.refuse(n, "sempath does not model case ranges; list the cases, or use an if")
	default:
		if b.inSwitch == nil {
			b.refuse(n, "this %s is in no switch; remove it", n.Token.SrcStr())
		}
		owner := b.inSwitch.stmt
		b.ignoredCase = b.ignoredAbove(n.Token) || b.ignoredLine(n.Token)
		s.Kind, s.Site, s.Enters = Case, b.span(n.Token, lts.Case, n.Token2), entered(b.inSwitch.blocks, b.blocks)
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
