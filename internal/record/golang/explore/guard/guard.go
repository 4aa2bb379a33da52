// Package guard patches the standard library of a worker, so that generated
// input stays within the process.
//
// Neither names nor a call graph show what a function can reach, so the guard
// stands where everything must pass: at each system call and each call of C. A
// goroutine that comes there is ended, which no recover can undo. The same
// patches cap memory, and seed all that the runtime leaves to chance.
//
// They go to the go command in an overlay, and Go's own files stay as they are.
package guard

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
)

// hookName is package hook's name in the patched files.
const hookName = "_sempathHook"

// Packages lists the standard packages that are patched.
func Packages() (paths []string) {
	for _, p := range patches() {
		if !slices.Contains(paths, p.pkg) {
			paths = append(paths, p.pkg)
		}
	}
	return paths
}

// Patch returns the changed and added files of one of the Packages, given the
// paths of those that it is built from. If files has one already, it is patched from there.
func Patch(pkg string, paths []string, files map[string][]byte) error {
	unmatched := slices.DeleteFunc(slices.Clone(patches()), func(p patch) bool { return p.pkg != pkg })
	own := slices.Clone(unmatched)
	for _, path := range paths {
		f, err := parse(path, files[path])
		if err != nil {
			return err
		}
		for _, decl := range f.Syntax.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil {
				continue
			}
			for _, p := range own {
				if name := edit.FuncName(decl); p.funcs.MatchString(name) && (p.except == nil || !p.except.MatchString(name)) {
					f.Insert(decl.Body.Lbrace+1, p.statements(decl))
					unmatched = slices.DeleteFunc(unmatched, func(q patch) bool { return q == p })
				}
			}
		}
		if f.Import(hookName, linked.Hook); f.Changed() {
			files[path] = f.Bytes()
		}
	}
	for _, p := range unmatched {
		if !p.optional {
			return fmt.Errorf("the guard does not fit this version of Go, whose package %s has no %s; use a newer sempath, or an older Go", pkg, p.funcs)
		}
	}
	if pkg == "runtime" {
		files[filepath.Join(filepath.Dir(paths[0]), "zz_sempath.go")] = fmt.Appendf(nil, runtimeFile, linked.Hook)
	}
	return nil
}

func parse(path string, content []byte) (_ *edit.File, err error) {
	if content == nil {
		if content, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, path, content, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &edit.File{Syntax: syntax, Tokens: fset.File(syntax.FileStart), Content: content}, nil
}

// statements spells the patch with the names that a declaration gives its parameters.
func (p patch) statements(decl *ast.FuncDecl) string {
	code := strings.ReplaceAll(p.code, "hook.", hookName+".")
	if decl.Recv != nil && len(decl.Recv.List[0].Names) > 0 {
		code = strings.ReplaceAll(code, "$0", decl.Recv.List[0].Names[0].Name)
	}
	n := 0
	for _, field := range decl.Type.Params.List {
		for _, name := range field.Names {
			n++
			code = strings.ReplaceAll(code, "$"+strconv.Itoa(n), name.Name)
		}
	}
	return code + ";"
}
