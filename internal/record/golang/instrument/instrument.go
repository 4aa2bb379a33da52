// Package instrument adds the probe to the source of one Go package, and
// describes the package for its recording.
//
//	if x > 0 {            if x > 0 {p.Last(w, 12); w = w>>16 + 0x30004;
//		break                 skip = 1; break
//	}                     } else {p.Last(w, 13); w = w>>16 + 0x50006}
//
// It only inserts text, and never a line. What it inserts names nothing but
// its own identifiers, so no declaration of the user's can shadow it, and it
// leaves every expression alone, so that types and the order of evaluation
// stay as they were.
package instrument

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/defuse"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/record/golang/lower"
	"github.com/sempath/sempath/internal/record/golang/probe"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Source is a package that compiles.
type Source struct {
	Path   string // its import path
	Files  []File
	Others []string // the names of files that build constraints leave out
	// Redeclared has the predeclared names, such as min, to which its test files give another meaning.
	Redeclared []string
	Cgo        bool
	Importer   types.Importer
	Sizes      types.Sizes
}

// File is one of a package's files.
type File struct {
	Path     string // on the disk
	Name     string // in labels
	Content  []byte
	Embedded bool // its text is data too, and so must stay as it is
}

// Options say what to record.
type Options struct {
	K        int
	Handlers []*regexp.Regexp
	Cells    string // the import path of the package's cells
	// Check adds a second, plain account of where control is. It marks the
	// recording if the two ever differ.
	Check bool
}

// Result is an instrumented package.
type Result struct {
	Files    map[string][]byte // by Path; only those that changed
	Head     record.Head
	Cells    int
	Handlers []probe.Handler
	Matched  []bool // which of Options.Handlers named a function
	Warnings []string
}

// maxQuote bounds the bytes that are read to quote a statement, which may hold a whole function.
const maxQuote = 1024

type instrumenter struct {
	Options
	pkg         *flow.Package
	defuse      *defuse.Package
	description record.Package
	result      Result
	prefix      string // of every name that is inserted
	proofs      bool
	used        int // cells
}

// Package instruments a package.
func Package(src Source, opts Options) (*Result, error) {
	in := &instrumenter{
		Options:     opts,
		description: record.Package{Path: src.Path, K: opts.K, Others: src.Others, Cells: 1},
		result:      Result{Files: map[string][]byte{}, Matched: make([]bool, len(opts.Handlers))},
	}
	if err := in.load(src); err != nil {
		return nil, err
	}
	in.defuse = defuse.New(in.pkg)
	for i, file := range src.Files {
		if err := in.file(file, in.pkg.Files[i]); err != nil {
			return nil, err
		}
	}
	var err error
	in.result.Cells = in.description.Cells
	in.result.Head, err = record.NewHead(&in.description)
	return &in.result, err
}

func (in *instrumenter) load(src Source) error {
	in.pkg = &flow.Package{Fset: token.NewFileSet(), Sizes: src.Sizes, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	contents := map[string][]byte{}
	in.pkg.Text = func(n ast.Node) string {
		file := in.pkg.Fset.File(n.Pos())
		return text.Shorten(text.Excerpt(string(contents[file.Name()][file.Offset(n.Pos()):min(file.Offset(n.End()), file.Offset(n.Pos())+maxQuote)])), 80)
	}
	digest := sha256.New()
	for _, file := range src.Files {
		syntax, err := parser.ParseFile(in.pkg.Fset, file.Path, file.Content, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		in.pkg.Files = append(in.pkg.Files, syntax)
		contents[file.Path] = file.Content
		digest.Write(file.Content)
	}
	// No source holds its own digest, so no name of the user's can clash with these.
	in.prefix = fmt.Sprintf("_sempath%x", digest.Sum(nil)[:6])
	config := types.Config{
		Importer: src.Importer, Sizes: src.Sizes, FakeImportC: true,
		Error: func(error) {}, // go on, since only proofs need every type
	}
	_, err := config.Check(src.Path, in.pkg.Fset, in.pkg.Files, in.pkg.Info)
	switch in.proofs = err == nil && !src.Cgo; {
	case src.Cgo:
		in.skip(src.Path, "recorded, but with no proofs from the values of variables, because of cgo")
	case err != nil:
		in.skip(src.Path, "recorded, but with no proofs from the values of variables, because the types could not be checked")
	case in.usesPredeclared(src.Redeclared):
		in.proofs = false
		in.skip(src.Path, "recorded, but with no proofs from the values of variables, because a test file redeclares a built-in name")
	}
	return nil
}

func (in *instrumenter) usesPredeclared(names []string) bool {
	for _, used := range in.pkg.Info.Uses {
		if used.Parent() == types.Universe && slices.Contains(names, used.Name()) {
			return true
		}
	}
	return false
}

func (in *instrumenter) skip(what, why string) {
	in.description.Skipped = append(in.description.Skipped, record.Skipped{What: what, Why: why})
}

// sourceFile is a file that is being instrumented.
type sourceFile struct {
	File
	tokens     *token.File
	directives map[int]*ast.Comment // by the line of the function that they are above
	ignored    []span
	edits      edits
}

func (f *sourceFile) pos(p token.Pos) lts.Pos {
	at := f.tokens.PositionFor(p, false) // where it is, whatever //line says
	return lts.Pos{File: f.Name, Line: at.Line, Col: at.Column}
}

func (f *sourceFile) text(from, to token.Pos) string {
	return strings.ReplaceAll(string(f.Content[f.tokens.Offset(from):f.tokens.Offset(to)]), "\r\n", "\n")
}

func (in *instrumenter) file(file File, syntax *ast.File) error {
	funcs, bodiless := in.pkg.Funcs(syntax)
	switch {
	case len(funcs) > 0 && ast.IsGenerated(syntax):
		in.skip(file.Name, "not instrumented, as generated")
		return nil
	case len(funcs) > 0 && file.Embedded:
		in.skip(file.Name, "not instrumented, as go:embed takes their text")
		return nil
	}
	for _, name := range bodiless {
		in.skip(name, "not instrumented, having no body in Go")
	}
	f := &sourceFile{File: file, tokens: in.pkg.Fset.File(syntax.FileStart)}
	f.findDirectives(syntax)
	f.findIgnored(syntax)
	described := record.File{Name: file.Name}
	for _, fn := range funcs {
		d, err := in.function(f, fn)
		if err != nil {
			return err
		}
		described.Funcs = append(described.Funcs, d)
	}
	in.result.Warnings = append(in.result.Warnings, f.strayDirectives()...)
	if len(funcs) == 0 {
		return nil
	}
	clean := bytes.ReplaceAll(bytes.TrimPrefix(file.Content, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	described.Text = string(clean)
	in.description.Files = append(in.description.Files, described)
	if f.edits.mention(in.prefix + ".") { // dead code has no probes, and an unused import does not compile
		f.edits.insert(syntax.Name.End(), fmt.Sprintf("; import %s %q", in.prefix, in.Cells))
	}
	in.result.Files[file.Path] = f.edits.apply(f.tokens, file.Content)
	return nil
}

func (in *instrumenter) function(file *sourceFile, fn *flow.Func) (record.Func, error) {
	handler, err := in.handler(file, fn)
	if err != nil {
		return record.Func{}, err
	}
	at := file.pos(fn.Node.Pos())
	p := newPlan(fn, handler != nil)
	d := record.Func{
		Name: fn.Name, Line: at.Line, Col: at.Col, K: in.K, First: in.used, Start: p.start,
		Handler: handler != nil, Likely: handler == nil && likelyHandler(in.pkg.Info, fn), Labels: p.described,
	}
	// The labels have no positions yet, so the sum survives a move.
	flowText, _ := json.Marshal([]any{d.Handler, d.Start, d.Labels}) // plain data always encodes
	sum := sha256.Sum256(append(flowText, file.text(fn.Node.Pos(), fn.Node.End())...))
	d.Sum = fmt.Sprintf("%x", sum[:12])
	for i, l := range p.labels {
		at := file.pos(l.From)
		d.Labels[i].Line, d.Labels[i].Col, d.Labels[i].Text = at.Line, at.Col, text.Excerpt(file.text(l.From, l.To))
		d.Labels[i].Ignored, d.Labels[i].Lines = file.ignores(l), file.linesOf(fn, l)
	}
	d.Dataflow = in.defuse.Function(fn, d.Handler)
	if in.proofs {
		d.Proof = lower.Function(in.pkg, fn, d.Handler)
	}
	numbering := record.Fit(&d)
	in.used = numbering.Stray() + 1
	in.description.Cells = max(in.description.Cells, numbering.Reach())
	r := rewriter{plan: p, numbering: numbering, described: &d, edits: &file.edits, prefix: in.prefix, check: in.Check}
	if handler != nil {
		start := numbering.Start()
		r.begin = handler.begin(&r, len(in.result.Handlers))
		in.result.Handlers = append(in.result.Handlers, probe.Handler{First: d.First, Words: numbering.Words, Low: start.Low, High: start.High})
	}
	r.rewrite()
	return d, nil
}
