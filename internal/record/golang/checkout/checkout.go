// Package checkout finds the files of Go recordings on the disk.
//
// A recording names a file by its import path and from its module's root, so
// that it can be read anywhere. The go.mod and go.work files near the user say
// which folder that is here. The go command is not needed.
package checkout

import (
	"cmp"
	"context"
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

	// roots has the folders of the modules that hold them and of those beside, each
	// with the folder from which labels spell files.
	roots map[string]string
}

// Find looks in the modules of the working directory, then anywhere in its git
// work tree, and last in the modules of some other folders.
func Find(ctx context.Context, sources []record.Source, near ...string) *Checkout {
	searches := []func() []module{
		sync.OnceValue(func() []module { return append(modulesAround("."), module{path: ".", dir: ancestors(".")[0]}) }),
		sync.OnceValue(func() []module { return modulesBelow(ctx, cmp.Or(innermost(".", ".git"), ancestors(".")[0])) }),
		sync.OnceValue(func() []module { return modulesAround(near...) }),
	}
	c := &Checkout{roots: map[string]string{}}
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
		for _, root := range append([]string{innermost(filepath.Dir(f.Path), "go.mod")}, home.beside...) {
			c.roots[root] = cmp.Or(c.roots[root], home.top)
		}
	}
}

// foreign has the extensions of the other source that the go command compiles.
var foreign = strings.Fields(".c .cc .cpp .cxx .m .s .S .sx .f .F .for .f90")

// Unrecorded lists the other source files of the modules that hold a recorded one,
// of their workspaces and of their local replacements. Tests are no source, nor is
// what ./... leaves out. C and assembly are, in a package that was recorded.
func (c *Checkout) Unrecorded(ctx context.Context) (files []File) {
	recorded := map[string]bool{}
	for _, f := range c.Files {
		recorded[f.Path], recorded[filepath.Dir(f.Path)] = true, true
	}
	isSource := func(file string) bool {
		extension := filepath.Ext(file)
		return extension == ".go" && !strings.HasSuffix(file, "_test.go") || slices.Contains(foreign, extension) && recorded[filepath.Dir(file)]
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
			case entry.IsDir() && (hidden || own[0].leavesOut(file)):
				return fs.SkipDir
			case !entry.IsDir() && !hidden && isSource(file) && !recorded[file] && exists(file):
				name := path.Join(own[0].path, filepath.ToSlash(strings.TrimPrefix(file, top)))
				f := File{Name: name, Package: path.Dir(name), Path: file}
				if below, err := filepath.Rel(c.roots[root], file); err == nil && filepath.IsLocal(below) {
					f.Name = filepath.ToSlash(below)
				}
				files = append(files, f)
			}
			return ctx.Err()
		})
	}
	return files
}
