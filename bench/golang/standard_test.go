//go:build long

package golang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/cover"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/lts"
)

// String also gives the share of the words not run that are infeasible. It
// counts every k-word of the graph, where a report lists only the minimal ones.
func (m measured) String() string {
	g, allowed := m.Graph, 0
	for _, u := range g.Units() {
		allowed += wordsOf(g, u, m.K)
	}
	c := m.Counts(m.K)
	infeasible := allowed - c.Obligations()
	return fmt.Sprintf("%d lines, %d functions: %g%% at k=1, %g%% at k=%d (%d of %d); of %d words not run, %d (%.1f%%) are infeasible",
		m.lines, len(g.Units()), m.Counts(1).Score(), c.Score(), m.K, c.Covered, c.Obligations(),
		allowed-c.Covered, infeasible, 100*float64(infeasible)/float64(allowed-c.Covered))
}

// wordsOf counts the walks from each decision that the start of a unit leads to.
func wordsOf(g *lts.Graph, u lts.Unit, k int) (words int) {
	if u.MaxK > 0 {
		k = min(k, u.MaxK)
	}
	var walks func(from lts.Node, length int) int
	walks = func(from lts.Node, length int) (count int) {
		if length == 0 || from == lts.Exit {
			return 1
		}
		for _, e := range g.Out(from) {
			count += walks(e.To, length-1)
		}
		return count
	}
	seen := map[lts.Node]bool{lts.Exit: true}
	for todo := []lts.Node{u.Start}; len(todo) > 0; todo = todo[1:] {
		if !seen[todo[0]] {
			seen[todo[0]], words = true, words+walks(todo[0], k)
			for _, e := range g.Out(todo[0]) {
				todo = append(todo, e.To)
			}
		}
	}
	return words
}

// TestSelf runs all of sempath's tests instrumented.
func TestSelf(t *testing.T) {
	b := harness.New(t)
	defer func() { t.Log(measure(b, b.Path("recorded"))) }() // even if a test fails
	b.Run("../..", "sempath", "go", "--self-check", "--dir", b.Path("recorded"), "test", "-timeout=30m", "./...")
}

// TestStandardLibrary runs five packages' own tests instrumented, and holds
// the labels that they hit against the blocks of go test -cover.
func TestStandardLibrary(t *testing.T) {
	shared := harness.New(t)
	for _, pkg := range []string{"encoding/json", "regexp", "compress/flate", "text/template", "go/parser"} {
		t.Run(path.Base(pkg), func(t *testing.T) {
			b := harness.Folder{TB: t, Dir: shared.Dir}
			b.Run(workload, "sempath", "go", "--self-check", "--dir", b.Path("recorded"), "--pkg", pkg, "test", pkg)
			m := measure(b, b.Path("recorded"))
			b.Run(workload, "go", "test", "-coverprofile", b.Path("profile"), pkg)
			profiles, err := cover.ParseProfiles(b.Path("profile"))
			require.NoError(t, err)
			compared := 0
			for _, profile := range profiles {
				compared += m.agrees(t, profile)
			}
			require.NotZero(t, compared)
			t.Logf("%s; %d labels compared with blocks", m, compared)
		})
	}
}

// agrees checks each label that opens a block: it was hit exactly if the block
// was. A case that another falls into is left out, since its block counts both ways in.
func (m measured) agrees(t *testing.T, profile *cover.Profile) (compared int) {
	source, ok := m.Graph.Source(profile.FileName)
	if !ok {
		return 0 // generated
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, profile.FileName, source, 0)
	require.NoError(t, err)
	check := func(keyword token.Pos, outcome string, from, to token.Pos) {
		label, ok := m.Graph.Lookup(fset.PositionFor(keyword, false).String() + outcome)
		if !ok {
			assert.Equal(t, ".entry", outcome, "%s has no label", fset.Position(keyword))
			return
		}
		e, _ := m.Lookup([]lts.Label{label})
		lo, hi := fset.Position(from), fset.Position(to)
		for _, block := range profile.Blocks { // in the order of the source
			after := block.StartLine > lo.Line || block.StartLine == lo.Line && block.StartCol >= lo.Column
			if after && (block.StartLine < hi.Line || block.StartLine == hi.Line && block.StartCol <= hi.Column) {
				assert.Equal(t, block.Count > 0, e.Status == coverage.Covered, m.Graph.Info(label).Name())
				compared++
				return
			}
		}
	}
	fallenInto := map[ast.Node]bool{}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Body != nil {
				check(n.Pos(), ".entry", n.Body.Pos(), n.Body.End())
			}
		case *ast.FuncLit:
			check(n.Pos(), ".entry", n.Body.Pos(), n.Body.End())
		case *ast.IfStmt:
			if check(n.Pos(), ".T", n.Body.Pos(), n.Body.End()); n.Else != nil {
				check(n.Pos(), ".F", n.Body.End()+1, n.Else.End())
			}
		case *ast.ForStmt:
			if n.Cond != nil {
				check(n.Pos(), ".T", n.Body.Pos(), n.Body.End())
			}
		case *ast.RangeStmt:
			check(n.Pos(), ".T", n.Body.Pos(), n.Body.End())
		case *ast.SwitchStmt:
			for i, clause := range n.Body.List {
				if body := clause.(*ast.CaseClause).Body; len(body) > 0 {
					if jump, ok := body[len(body)-1].(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
						fallenInto[n.Body.List[i+1]] = true
					}
				}
			}
		case *ast.CaseClause:
			if !fallenInto[n] {
				check(n.Pos(), ".case", n.Colon, n.End())
			}
		case *ast.CommClause:
			check(n.Pos(), ".case", n.Colon, n.End())
		}
	}
	return compared
}
