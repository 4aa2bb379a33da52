// Package profile writes Go recordings as a profile for go tool cover.
//
// It finds the blocks in the recorded source, and marks those that the recorded
// words prove to have been entered.
package profile

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Options say which runs count, and how files are named.
type Options struct {
	PassingOnly bool
	// Paths gives a file, by its name in labels, a path in place of its import path.
	Paths map[string]string
}

// spot identifies a label within a file.
type spot struct {
	lts.Pos
	kind lts.Kind
}

// Write writes a profile in the mode "set". It leaves out a function of which the report has only excluded labels.
func Write(w io.Writer, s *record.Subject, r *coverage.Report, opts Options) error {
	words := kwords.NewSet(2) // whatever the report's k, since a pair shows that all between its labels ran
	measuring := coverage.Options{K: min(2, s.Describe().RecordedK), PassingOnly: opts.PassingOnly}
	err := coverage.Observe(context.Background(), s, nil, measuring, func(_ lts.Run, own *kwords.Set) {
		if own != nil {
			words.Merge(own, nil)
		}
	})
	if err != nil {
		return err
	}
	labels, wanted := map[spot]recorded{}, map[lts.Pos]bool{}
	for _, u := range s.Units() {
		for i, l := range u.Labels {
			at := spot{lts.Pos{File: u.Pos.File, Line: l.Line, Col: l.Col}, record.Kinds[l.Kind]}
			// A marked event is described twice, and last as it is in the real flow.
			labels[at] = recorded{l, u.IDs[i], u.Handler && l.Next == u.Start, labels[at].overlaps || u.Events && u.Handler}
			if e, _ := r.Lookup(u.IDs[i : i+1]); e.Status != coverage.Excluded && e.Status != coverage.Infeasible {
				wanted[u.Pos] = true
			}
		}
	}
	untyped := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	out := bufio.NewWriter(w) // which keeps the first error
	fmt.Fprintln(out, "mode: set")
	for _, source := range s.Sources() {
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, source.Name, source.Text, parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("%w; this is in the recorded source, so record again", err)
		}
		file := positions.File(syntax.FileStart)
		place := func(p token.Pos) lts.Pos {
			at := file.PositionFor(p, false)
			return lts.Pos{File: source.Name, Line: at.Line, Col: at.Column}
		}
		funcs, _ := (&flow.Package{Fset: positions, Files: []*ast.File{syntax}, Info: untyped}).Funcs(syntax)
		var blocks []block
		entered := map[block]bool{}
		for _, fn := range slices.DeleteFunc(funcs, func(fn *flow.Func) bool { return !wanted[place(fn.Node.Pos())] }) {
			e := evidence{fn: fn, file: file, labels: map[*flow.Label]recorded{}, words: words, reached: map[ast.Node]bool{}}
			for _, d := range fn.Decisions {
				for _, l := range d.Labels {
					e.labels[l] = labels[spot{place(l.From), l.Kind}]
				}
			}
			e.gather()
			for _, b := range blocksOf(file, source.Text, fn.Body) {
				blocks, entered[b] = append(blocks, b), e.entered(b)
			}
		}
		slices.SortFunc(blocks, func(a, b block) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
		name := text.Safe(nameOf(source, opts.Paths))
		for _, b := range blocks {
			from, to, count := place(b.from), place(b.to), 0
			if entered[b] {
				count = 1
			}
			fmt.Fprintf(out, "%s:%d.%d,%d.%d %d %d\n", name, from.Line, from.Col, to.Line, to.Col, b.statements, count)
		}
	}
	return out.Flush()
}

// nameOf spells a file for go tool cover, which takes a name for an import path unless it starts with a dot.
func nameOf(source record.Source, paths map[string]string) string {
	file, given := paths[source.Name]
	switch {
	case !given && strings.HasSuffix(source.Package, ".go") && path.Dir(source.Package) == path.Dir(source.Name):
		return "./" + source.Name // a package that was given as its files has no import path
	case !given:
		return source.Package + "/" + path.Base(source.Name)
	case strings.HasPrefix(file, "../") || path.IsAbs(file):
		return file
	}
	return "./" + file
}
