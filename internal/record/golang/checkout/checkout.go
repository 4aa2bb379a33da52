// Package checkout finds the files of Go recordings on the disk.
//
// A recording names a file by its import path and from its module's root, so
// that it can be read anywhere. The go.mod and go.work files near the user say
// which folder that is here. The go command is not needed.
package checkout

import (
	"cmp"
	"context"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/text"
)

// File is a source file of a subject.
type File struct {
	Name    string // as labels spell it, or would
	Package string
	Path    string // on the disk; "" if it was not found
	Edited  bool   // since it was recorded
}

// Checkout is where the recorded files are.
type Checkout struct {
	Files []File

	roots map[string]bool // of the modules that hold them, and of their workspaces
}

// Find looks in the modules of the working directory, then anywhere in its git
// work tree, and last in the modules of some other folders.
func Find(ctx context.Context, sources []record.Source, near ...string) *Checkout {
	searches := []func() []module{
		sync.OnceValue(func() []module { return append(modulesAround("."), module{path: ".", dir: ancestors(".")[0]}) }),
		sync.OnceValue(func() []module { return modulesBelow(ctx, cmp.Or(innermost(".", ".git"), ancestors(".")[0])) }),
		sync.OnceValue(func() []module { return modulesAround(near...) }),
	}
	c := &Checkout{roots: map[string]bool{}}
	for _, source := range sources {
		f := File{Name: source.Name, Package: source.Package}
		for _, search := range searches {
			if f.Path == "" {
				c.findAmong(search(), source.Text, &f)
			}
		}
		c.Files = append(c.Files, f)
	}
	return c
}

// findAmong prefers, of the copies of a file, one that still has the recorded text.
func (c *Checkout) findAmong(modules []module, recorded string, f *File) {
	then, _ := text.Clean(f.Name, []byte(recorded)) // if it is too large, so is the file
	var home module
	for _, m := range modules {
		place := m.place(f.Package, f.Name)
		now, err := text.ReadFile(place)
		if edited := now != then; err == nil && (f.Path == "" || f.Edited && !edited) {
			f.Path, f.Edited, home = place, edited, m
		}
	}
	if home.path != "" { // the rest of a vendor folder is not the user's
		for _, root := range append([]string{innermost(filepath.Dir(f.Path), "go.mod")}, home.workspace...) {
			c.roots[root] = true
		}
	}
}

// Unrecorded lists the other source files of the modules that hold a recorded
// one, and of their workspaces. Tests are no source, nor is what ./... leaves out.
func (c *Checkout) Unrecorded(ctx context.Context) (files []File) {
	recorded := map[string]bool{}
	for _, f := range c.Files {
		recorded[f.Path] = true
	}
	for _, root := range slices.Sorted(maps.Keys(c.roots)) {
		own := readModule(root)
		if root == "" || len(own) == 0 {
			continue
		}
		top := root + string(filepath.Separator)                                          // with which a link to a folder is followed
		_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error { // nor can go build what cannot be read
			if err != nil || file == top {
				return nil
			}
			base := entry.Name()
			hidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
			switch {
			case entry.IsDir() && (hidden || base == "testdata" || base == "vendor" || exists(filepath.Join(file, "go.mod"))):
				return fs.SkipDir
			case !entry.IsDir() && !hidden && strings.HasSuffix(base, ".go") && !strings.HasSuffix(base, "_test.go") && !recorded[file] && exists(file):
				name := filepath.ToSlash(strings.TrimPrefix(file, top))
				pkg := path.Join(own[0].path, path.Dir(name))
				if fromWorkspace, err := filepath.Rel(innermost(root, "go.work"), file); err == nil {
					name = filepath.ToSlash(fromWorkspace)
				}
				files = append(files, File{Name: name, Package: pkg, Path: file})
			}
			return ctx.Err()
		})
	}
	return files
}

// HasFunction reports whether sempath go would measure a function of the file
// whose lines are accepted. A file that does not parse may have one.
func (f File) HasFunction(accept func(first, last int) bool) bool {
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, f.Path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return true
	}
	if ast.IsGenerated(syntax) || isNeverBuilt(syntax) {
		return false
	}
	line := func(p token.Pos) int { return positions.PositionFor(p, false).Line }
	for n := range ast.Preorder(syntax) {
		decl, _ := n.(*ast.FuncDecl)
		if _, literal := n.(*ast.FuncLit); (literal || decl != nil && decl.Body != nil && decl.Name.Name != "_") && accept(line(n.Pos()), line(n.End())) {
			return true
		}
	}
	return false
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
