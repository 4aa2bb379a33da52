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
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/defuse"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/record/golang/lower"
	"github.com/sempath/sempath/internal/record/golang/order"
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
	Foreign    []string // the names of its files in C, assembly and the like
	Build      string   // see record.Package
	// Digest returns a digest of the source of this package or one below it,
	// whatever the system, or "" for the standard library.
	Digest   func(importPath string) string
	Cgo      bool
	Importer types.Importer
	Sizes    types.Sizes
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
	Handlers []HandlerFlag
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
	lower       *lower.Package
	description record.Package
	result      Result
	prefix      string // of every name that is inserted
	proofs      bool
	used        int // cells
	order       *order.Analysis
}

// Package instruments a package.
func Package(src Source, opts Options) (*Result, error) {
	in := &instrumenter{
		Options:     opts,
		description: record.Package{Path: src.Path, K: opts.K, Others: src.Others, Build: src.Build, Cells: 1},
		result:      Result{Files: map[string][]byte{}, Matched: make([]bool, len(opts.Handlers))},
	}
	if err := in.load(src); err != nil {
		return nil, err
	}
	if in.defuse = defuse.New(in.pkg); in.proofs {
		in.lower = lower.New(in.pkg)
	}
	in.order = order.New(in.pkg, src.Path, in.positions(src))
	in.description.Order, in.description.Sources = &in.order.Order, in.sources(src)
	for _, name := range src.Foreign {
		in.skip(name, "not instrumented, as not in Go")
	}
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

// positions returns a function that spells any place in the package as labels do.
func (in *instrumenter) positions(src Source) func(token.Pos) lts.Pos {
	names := map[string]string{}
	for _, file := range src.Files {
		names[file.Path] = file.Name
	}
	return func(p token.Pos) lts.Pos {
		at := in.pkg.Fset.PositionFor(p, false)
		return lts.Pos{File: names[at.Filename], Line: at.Line, Col: at.Column}
	}
}

func (in *instrumenter) warn(format string, args ...any) {
	in.result.Warnings = append(in.result.Warnings, fmt.Sprintf(format, args...))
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
	tokens           *token.File
	handlers, events directives
	ignored          []span
	edits            edits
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
		described.Funcs = append(described.Funcs, d...)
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

// function instruments a function, and describes it: twice, if its events are marked.
func (in *instrumenter) function(file *sourceFile, fn *flow.Func) (described []record.Func, err error) {
	h, err := in.handler(file, fn)
	if err != nil {
		return nil, err
	}
	event, err := in.event(file, fn, h != nil)
	if err != nil {
		return nil, err
	}
	p := newPlan(fn, h != nil && event == nil)
	d := in.describe(file, p, h != nil && event == nil)
	d.Dataflow = in.defuse.Function(fn, h != nil && (event == nil || !repeats(event))) // it serves the events too
	d.Likely = h == nil && event == nil && likelyHandler(in.pkg.Info, fn)
	r := rewriter{plan: p, described: &d, edits: &file.edits, prefix: in.prefix, check: in.Check}
	if event != nil {
		d.K, d.Branches = 1, true
		described = append(described, in.events(&r, event, h))
	}
	if r.numbering = in.number(&d); d.Handler {
		r.begin = in.begin(h, &r, &d, r.numbering)
	}
	r.rewrite()
	return append(described, d), nil
}

func (in *instrumenter) describe(file *sourceFile, p *plan, isHandler bool) record.Func {
	fn, at := p.fn, file.pos(p.fn.Node.Pos())
	d := record.Func{
		Name: fn.Name, Line: at.Line, Col: at.Col, K: in.K, Start: p.start, Handler: isHandler, Labels: p.described,
		Constants: in.constants(fn),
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
	d.Node, d.Unordered = in.order.Func(fn)
	if in.proofs {
		d.Proof = in.lower.Function(fn, d.Handler)
	}
	return d
}

// number gives a function its cells.
func (in *instrumenter) number(d *record.Func) *record.Numbering {
	d.First = in.used
	numbering := record.Fit(d)
	in.used = numbering.Stray() + 1
	in.description.Cells = max(in.description.Cells, numbering.Reach())
	return numbering
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
