// Package probe holds the source that is added to a measured program.
//
//	main or its test ─▶ link ─▶ attach ─▶ syscall
//	       │             ├────▶ objects ─▶ weak     (only if there are handlers)
//	       ▼             ▼
//	measured package ─▶ its own copy of cells
//
// The packages below this one are that source. They are compiled here too, to
// be vetted and tested, and use no language newer than a go.mod may ask for.
// This package writes the rest: the sizes of the cells, and link, which lists them.
package probe

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed cells/cells.go cells/handler.go
//go:embed attach/attach.go attach/unix.go attach/windows.go attach/linux.go attach/notlinux.go attach/flock.go attach/noflock.go
//go:embed usage/usage.go
//go:embed objects/objects.go objects/table.go objects/race.go objects/norace.go
var source embed.FS

const home = "github.com/sempath/sempath/internal/record/golang/probe"

// Root is the import path below which the probe's packages are put.
type Root string

// Files maps paths below a Root to their content.
type Files map[string]string

// Package is what the probe needs to know of one measured package.
type Package struct {
	ID       string // an identifier that is its own, and stays the same when it is edited
	FileName string // of its recording, less the extension
	Head     []byte // of its recording
	Stamp    []byte
	Cells    int
	Handlers []Handler
}

// Handler describes a handler. Instrumented code knows it as Handlers[i].
type Handler struct {
	First, Words int
	Low, High    uint64 // the first window
}

// Cells returns the import path of a package's copy of package cells.
func (r Root) Cells(id string) string { return string(r) + "/cells/" + id }

// Link returns the import path that a program needs in order to record.
func (r Root) Link() string { return string(r) + "/link" }

// Usage returns the import path that a test binary needs as well.
func (r Root) Usage() string { return string(r) + "/usage" }

// Source returns the probe for a program that records these packages in dir.
func (r Root) Source(dir string, packages []Package) Files {
	files := Files{}
	r.copy(files, "attach/*", "attach")
	r.copy(files, "usage/*", "usage")
	var imports, list strings.Builder
	handlers := false
	for _, p := range packages {
		folder := "cells/" + p.ID
		r.copy(files, "cells/cells.go", folder)
		if len(p.Handlers) > 0 {
			r.copy(files, "cells/handler.go", folder)
			handlers = true
		}
		files[folder+"/size.go"] = p.data()
		fmt.Fprintf(&imports, "import %s %q\n", p.ID, r.Cells(p.ID))
		fmt.Fprintf(&list, "{Name: %q, Stamp: %q, Head: %[3]s.Head, Base: &%[3]s.Base, Early: %[3]s.Early[:]},\n", p.FileName, p.Stamp, p.ID)
	}
	files["link/start/start.go"] = fmt.Sprintf("package start\nimport %q\n%sfunc init() { attach.All(%q, []attach.Package{\n%s}) }\n",
		r+"/attach", &imports, dir, &list)
	// start must not wait for what objects imports, so link imports the two.
	files["link/link.go"] = fmt.Sprintf("package link\nimport _ %q\n", r+"/link/start")
	if handlers {
		r.copy(files, "objects/*", "objects")
		files["link/link.go"] += fmt.Sprintf("import _ %q\n", r+"/objects")
	}
	return files
}

// InMemory returns the probe for a program that reads one package's cells
// itself, and records nothing. Its Forget drops the windows of the handlers.
func (r Root) InMemory(p Package) Files {
	files, forget := r.Source("", []Package{p}), "package cells\nfunc Forget() {}\n"
	if len(p.Handlers) > 0 {
		forget = fmt.Sprintf("package cells\nimport _ %q\nfunc Forget() { for i := range Handlers { Handlers[i].table = nil } }\n", r+"/objects")
	}
	files["cells/"+p.ID+"/forget.go"] = forget
	return files
}

func (p Package) data() string {
	var b strings.Builder
	fmt.Fprintf(&b, "package cells\nvar Early [%d]byte\nvar Head = %+q\n", p.Cells, p.Head)
	if len(p.Handlers) > 0 {
		b.WriteString("var Handlers = [...]Handler{\n")
		for _, h := range p.Handlers {
			fmt.Fprintf(&b, "{First: %d, Words: %d, Start: Wide{%d, %d}},\n", h.First, h.Words, h.Low, h.High)
		}
		b.WriteString("}\n")
	}
	return b.String()
}

func (r Root) copy(files Files, pattern, folder string) {
	names, _ := fs.Glob(source, pattern) // the patterns are constant, and the files embedded
	for _, name := range names {
		content, _ := source.ReadFile(name)
		files[folder+"/"+path.Base(name)] = strings.ReplaceAll(string(content), home, string(r))
	}
}
