package explore

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/record/golang/explore/guard"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
	"github.com/sempath/sempath/internal/record/golang/explore/search"
	"github.com/sempath/sempath/internal/record/golang/explore/seeds"
	"github.com/sempath/sempath/internal/record/golang/explore/sites"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// subject is a package that is being explored.
type subject struct {
	*explorer
	*gocmd.Instrumented
	target *gocmd.Target
	fset   *token.FileSet
	plain  []*edit.File // as Source.Files
	byPath map[string]ownFile

	model *api.Model
	seeds *seeds.Seeds
	// suite is the SuiteFile that it has already, if any.
	suite   *edit.File
	tests   []*ast.File       // all its others
	sites   []string          // the function that each is in
	overlay map[string][]byte // all that a worker is built from, but its driver
}

func (e *explorer) load(t *gocmd.Target) (p *subject, err error) {
	p = &subject{explorer: e, target: t, fset: token.NewFileSet(), overlay: map[string][]byte{}}
	if p.Instrumented, err = e.stage.Instrument(t); err != nil {
		return nil, err
	}
	barred := map[ast.Node]bool{}
	for _, file := range p.Source.Files {
		f, err := p.parse(file.Path, file.Content)
		if err != nil {
			return nil, err
		}
		p.plain = append(p.plain, f)
		maps.Copy(barred, p.barred(t.Path, file.Name, f))
	}
	p.indexFiles()
	taken, err := p.loadTests(barred)
	if err != nil {
		return nil, err
	}
	pkg, info := p.check(p.plain)
	p.model = api.New(api.Package{
		Types: pkg, Info: info, Files: syntaxOf(p.plain), Tests: p.tests, Importer: p.Importer, Sizes: p.Sizes,
		Language: t.Language, Taken: taken, Barred: func(decl *ast.FuncDecl) bool { return barred[decl] },
	})
	p.seeds = seeds.Gather(syntaxOf(p.plain), info, p.tests, t.Dir)
	unsteady := sites.Leaked(pkg, syntaxOf(p.plain), p.tests)
	maps.Copy(unsteady, sites.OfMachine(syntaxOf(p.plain), info))
	return p, p.fillOverlay(unsteady)
}

func (p *subject) parse(path string, content []byte) (_ *edit.File, err error) {
	if content == nil {
		if content, err = os.ReadFile(path); err != nil {
			return nil, text.FileError(path, err)
		}
	}
	syntax, err := parser.ParseFile(p.fset, path, content, parser.ParseComments)
	if err != nil {
		return nil, skip(err.Error())
	}
	return &edit.File{Syntax: syntax, Tokens: p.fset.File(syntax.FileStart), Content: content}, nil
}

func syntaxOf(files []*edit.File) (syntax []*ast.File) {
	for _, f := range files {
		syntax = append(syntax, f.Syntax)
	}
	return syntax
}

// loadTests parses the test files, and returns the names that the external ones declare.
func (p *subject) loadTests(barred map[ast.Node]bool) (taken map[string]bool, err error) {
	taken = map[string]bool{}
	for _, path := range slices.Concat(p.target.TestFiles, p.target.XTestFiles) {
		f, err := p.parse(path, nil)
		if err != nil {
			return nil, err
		}
		external := slices.Contains(p.target.XTestFiles, path)
		if external && path == p.suitePath() {
			p.suite = f
			continue
		}
		p.tests = append(p.tests, f.Syntax)
		if maps.Copy(barred, p.barred(p.target.Path, filepath.Base(path), f)); external {
			maps.Copy(taken, source.Declared(f.Syntax))
		}
	}
	if _, err := os.Lstat(p.suitePath()); err == nil && p.suite == nil && p.Write {
		return nil, lts.Pos{File: p.suitePath()}.Errorf("tests cannot be added to it, as it is not built as part of package %s_test; give it another name", p.target.Name)
	}
	return taken, nil
}

// check goes on after errors: what has no type is merely not used.
func (p *subject) check(files []*edit.File) (*types.Package, *types.Info) {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	config := types.Config{Importer: p.Importer, Sizes: p.Sizes, FakeImportC: true, Error: func(error) {}}
	pkg, _ := config.Check(p.target.Path, p.fset, syntaxOf(files), info)
	return pkg, info
}

var ignoreComment = text.Pattern(`^(//|/\*)\s*sempath:ignore\b`)

// barred returns the functions and variables of a file that are excluded, or have sempath:ignore above them or on their first line.
func (p *subject) barred(pkg, name string, f *edit.File) map[ast.Node]bool {
	ignored := map[int]bool{}
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if ignoreComment().MatchString(c.Text) {
				ignored[f.Line(c.Pos())] = true
			}
		}
	}
	barred := map[ast.Node]bool{}
	note := func(n ast.Node, doc *ast.CommentGroup, function string) {
		first := n.Pos()
		if doc != nil {
			first = doc.Pos()
		}
		for line := f.Line(first); line <= f.Line(n.Pos()); line++ {
			barred[n] = barred[n] || ignored[line]
		}
		barred[n] = barred[n] || p.Excluded != nil && p.Excluded(pkg, name, f.Syntax.Name.Name+"."+function)
	}
	for _, decl := range f.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			note(decl, decl.Doc, edit.FuncName(decl))
		case *ast.GenDecl:
			note(decl, decl.Doc, "")
			for _, spec := range decl.Specs {
				if v, ok := spec.(*ast.ValueSpec); ok {
					note(v, v.Doc, v.Names[0].Name)
				}
			}
		}
	}
	return barred
}

func (p *subject) fillOverlay(leaked map[string]bool) error {
	var probed []*edit.File
	for _, file := range p.Source.Files {
		content := p.Result.Files[file.Path]
		if content == nil {
			content = file.Content
		}
		f, err := p.parse(file.Path, content)
		if err != nil {
			return err
		}
		guard.Bar(f, p.barred(p.target.Path, file.Name, f))
		probed = append(probed, f)
	}
	_, info := p.check(probed)
	p.sites = sites.Add(probed, info, leaked)
	for i, file := range p.Source.Files {
		if !file.Embedded {
			p.overlay[file.Path] = probed[i].Bytes()
		}
	}
	for _, dependency := range p.target.Dependencies {
		for _, file := range dependency.Files {
			f, err := p.parse(file.Path, nil)
			if err != nil {
				return err
			}
			if guard.Bar(f, p.barred(dependency.Path, file.Name, f)); f.Changed() {
				p.overlay[file.Path] = f.Bytes()
			}
		}
	}
	maps.Copy(p.overlay, p.Probe)
	for name, content := range linked.Source() {
		p.overlay[filepath.Join(p.stage.GOROOT, "src", name)] = content
	}
	for _, pkg := range guard.Packages() {
		if err := guard.Patch(pkg, p.standard[pkg], p.overlay); err != nil {
			return err
		}
	}
	return nil
}

// sources returns the digests of the source that the package's tests may run, as far as it is the user's.
func (p *subject) sources() map[string]string {
	digests := map[string]string{p.target.Path: p.Digest(p.target.Path)}
	for _, dependency := range p.target.Dependencies {
		digests[dependency.Path] = p.Digest(dependency.Path)
	}
	return digests
}

var testName = text.Pattern(`^(Test|Fuzz)([^a-z]|$)`)

// writtenTests names the tests that the suite has already, if more are to be added.
func (p *subject) writtenTests() (names []string) {
	if p.suite == nil || !p.Write {
		return nil
	}
	for _, decl := range p.suite.Syntax.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Recv == nil && testName().MatchString(decl.Name.Name) && decl.Name.Name != "TestMain" {
			names = append(names, decl.Name.Name)
		}
	}
	return names
}

const driverFile = "zz_sempath_driver_test.go"

// build compiles a worker, with some further files.
func (p *subject) build(ctx context.Context, link source.Link, further map[string][]byte) (_ pool.Binary, err error) {
	files := maps.Clone(p.overlay)
	maps.Copy(files, further)
	link.Cells, link.Sites = p.CellsPath, len(p.sites)
	if files[filepath.Join(p.target.Dir, driverFile)], err = source.Driver(p.model, link); err != nil {
		return pool.Binary{}, err
	}
	binary := pool.Binary{Path: filepath.Join(p.temp, fmt.Sprintf("worker-%t.exe", link.Ops)), Dir: p.target.Dir}
	return binary, p.stage.BuildTest(ctx, p.target, files, binary.Path)
}

// explain says whose fault it is that a worker does not build.
func (p *subject) explain(ctx context.Context, err error) error {
	if _, ok := errors.AsType[gocmd.Complaint](err); !ok {
		return err
	}
	if p.stage.BuildTest(ctx, p.target, nil, filepath.Join(p.temp, "plain.exe")) != nil {
		return skip("its tests do not compile")
	}
	return skip("SEMPATH HAS A BUG: its worker does not compile. Please report it. " + text.Shorten(err.Error(), 1000))
}

func (p *subject) place(f trial.Frame) (search.Place, bool) {
	file, ok := p.byPath[f.File]
	return search.Place{File: file.name, Line: f.Line, Documented: file.mayPanic[f.Line]}, ok
}

// ownFile is what a frame needs of a file of the package.
type ownFile struct {
	name     string
	mayPanic map[int]bool // the lines of the functions that say so
}

func (p *subject) indexFiles() {
	p.byPath = map[string]ownFile{}
	for i, f := range p.plain {
		file := ownFile{p.Source.Files[i].Name, map[int]bool{}}
		for _, decl := range f.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && api.MayPanic(decl) {
				for line := f.Line(decl.Pos()); line <= f.Line(decl.End()); line++ {
					file.mayPanic[line] = true
				}
			}
		}
		p.byPath[filepath.ToSlash(p.Source.Files[i].Path)] = file
	}
}

func (p *subject) isStandard(f trial.Frame) bool {
	return p.stage.IsStandard(f.File) && !strings.HasPrefix(f.File, filepath.ToSlash(p.target.Dir)+"/")
}

func (p *subject) fuzzTargets() map[string]search.Place {
	places := map[string]search.Place{}
	for _, file := range p.tests {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && strings.HasPrefix(decl.Name.Name, "Fuzz") {
				at := p.fset.Position(decl.Pos())
				places[decl.Name.Name] = search.Place{File: path.Join(path.Dir(p.Source.Files[0].Name), filepath.Base(at.Filename)), Line: at.Line}
			}
		}
	}
	return places
}
