package gocmd

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/instrument"
	"github.com/sempath/sempath/internal/record/golang/probe"
	"github.com/sempath/sempath/internal/text"
)

// measured is a package that has been through the instrumenter, or been refused.
type measured struct {
	*instrument.Result
	source   instrument.Source
	path, id string
	changed  time.Time // when its newest file was
}

func (b *build) instrumentAll(ctx context.Context, chosen []*listed, root probe.Root) ([]measured, error) {
	unbuilt := slices.DeleteFunc(slices.Clone(chosen), func(p *listed) bool { return p.unbuilt == "" })
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(p *listed) bool { return p.unbuilt != "" })
	results, errs := make([]measured, len(chosen)), make([]error, len(chosen))
	cache := openCache()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range chosen {
		group.Go(func() error {
			if errs[i] = ctx.Err(); errs[i] == nil {
				results[i], errs[i] = b.instrument(p, root, cache)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs, so that the first is always the same one
	if len(unbuilt) > 0 {
		m, err := b.describeUnbuilt(unbuilt)
		results, errs = append(results, m), append(errs, err)
	}
	return results, cmp.Or(errs...)
}

func (b *build) instrument(p *listed, root probe.Root, cache cache) (m measured, err error) {
	m.path = b.importPath(p)
	m.id = fmt.Sprintf("p%.8x", sha256.Sum256([]byte(m.path)))
	if why := b.refusal(p); why != "" {
		m.Result = &instrument.Result{Cells: 1}
		if why != broken { // the go command says that
			m.Warnings = []string{why + ": " + m.path}
		}
		m.Head, err = record.NewHead(&record.Package{
			Path: m.path, K: b.K, Cells: 1, Skipped: []record.Skipped{{What: m.path, Why: why}},
		})
		return m, err
	}
	src := instrument.Source{
		Path: m.path, Cgo: len(p.CgoFiles) > 0, Sizes: types.SizesFor("gc", b.env.GOARCH),
		Build: b.configuration(), Digest: b.sourceDigests(m.path, p),
		Importer: &importer{from: p, packages: b.packages, fset: token.NewFileSet(), loaded: map[string]*types.Package{}},
	}
	if b.in.verb == "test" && !p.DepOnly {
		src.Redeclared = b.redeclaredByTests(p)
	}
	for _, base := range p.leftOut() {
		src.Others = append(src.Others, b.fileName(p, base))
	}
	for _, base := range slices.Concat(p.CFiles, p.CXXFiles, p.MFiles, p.FFiles, p.SFiles) {
		src.Foreign = append(src.Foreign, b.fileName(p, base))
	}
	for _, base := range slices.Sorted(slices.Values(slices.Concat(p.GoFiles, p.CgoFiles))) {
		f := instrument.File{Path: filepath.Join(p.Dir, base), Name: b.fileName(p, base)}
		f.Embedded = b.embedded(f.Path)
		if f.Content, err = os.ReadFile(b.overlay.actual(f.Path)); err != nil {
			return m, text.FileError(f.Path, err)
		}
		if info, err := os.Stat(b.overlay.actual(f.Path)); err == nil && info.ModTime().After(m.changed) {
			m.changed = info.ModTime()
		}
		src.Files = append(src.Files, f)
	}
	m.source = src
	m.Result, err = cache.instrument(p.BuildID, src, instrument.Options{K: b.K, Handlers: b.handlers, Cells: root.Cells(m.id), Check: b.Check})
	return m, err
}

// configuration describes all that decides which files are compiled, and how large a word is.
func (b *build) configuration() string {
	return fmt.Sprintf("%s %s/%s cgo=%s experiment=%s tags=%s race=%t msan=%t asan=%t", b.env.GOVERSION, b.env.GOOS, b.env.GOARCH,
		b.env.CGO_ENABLED, b.env.GOEXPERIMENT, b.in.flags["tags"], b.in.has("race"), b.in.has("msan"), b.in.has("asan"))
}

// sourceDigests returns the Digest of an [instrument.Source]. The standard library is part of the configuration.
func (b *build) sourceDigests(ownPath string, own *listed) func(importPath string) string {
	known := map[string]string{}
	return func(importPath string) string {
		p := b.packages[importPath]
		if importPath == ownPath {
			p = own
		}
		if known[importPath] == "" && p != nil && !p.Standard {
			digest := sha256.New()
			for _, base := range slices.Sorted(slices.Values(slices.Concat(p.GoFiles, p.CgoFiles, p.leftOut()))) {
				source, _ := text.ReadFile(b.overlay.actual(filepath.Join(p.Dir, base))) // then it only differs from others
				fmt.Fprintf(digest, "%d %s", len(source), source)
			}
			known[importPath] = fmt.Sprintf("%x", digest.Sum(nil))
		}
		return known[importPath]
	}
}

// redeclaredByTests lists the predeclared names that a package's own test files declare anew.
func (b *build) redeclaredByTests(p *listed) (names []string) {
	for _, base := range p.TestGoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), b.overlay.actual(filepath.Join(p.Dir, base)), nil, 0)
		if err != nil {
			continue // the go command will say why
		}
		for _, name := range types.Universe.Names() {
			if file.Scope.Lookup(name) != nil { //nolint:staticcheck // it is exact for a file's own declarations
				names = append(names, name)
			}
		}
	}
	return names
}

const archive = "!<arch>\n"

// importer reads the types of one package's imports from their compiled files.
type importer struct {
	from     *listed
	packages map[string]*listed
	fset     *token.FileSet
	loaded   map[string]*types.Package
}

func (im *importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	path = cmp.Or(im.from.ImportMap[path], path)
	if p := im.loaded[path]; p != nil && p.Complete() {
		return p, nil
	}
	if im.packages[path] == nil {
		return nil, fmt.Errorf("go list did not name %s", path)
	}
	f, err := os.Open(im.packages[path].Export)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	var export io.Reader = buffered
	if start, _ := buffered.Peek(len(archive)); string(start) == archive {
		if export, err = gcexportdata.NewReader(buffered); err != nil { //nolint:staticcheck // up to Go 1.27, go list gives archives
			return nil, err
		}
	}
	return gcexportdata.Read(export, im.fset, im.loaded, path)
}
