package checkout

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// module is a folder that holds the packages below an import path.
type module struct {
	path, dir string
	// Of a main module: the folder from which labels spell files, and those of the
	// modules that its workspace uses or that are replaced by local ones.
	top    string
	beside []string
	// ignored has the paths of its ignore directives.
	ignored []string
}

// leavesOut reports whether ./... passes over a folder of the module whose name is not hidden.
func (m module) leavesOut(dir string) bool {
	below, _ := filepath.Rel(m.dir, dir) // it is below
	below = "/" + filepath.ToSlash(below)
	ignores := func(pattern string) bool {
		if strings.HasPrefix(pattern, "./") {
			return below == path.Clean(pattern[1:])
		}
		return strings.HasSuffix(below, path.Clean("/"+pattern))
	}
	// A folder named vendor may be a package itself.
	return path.Base(below) == "testdata" || path.Base(path.Dir(below)) == "vendor" || slices.ContainsFunc(m.ignored, ignores) || exists(filepath.Join(dir, "go.mod"))
}

// ancestors lists a folder and those above it.
func ancestors(dir string) (dirs []string) {
	for dir, _ = filepath.Abs(dir); !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// innermost returns the nearest of dir's ancestors that holds a file of this name, or "".
func innermost(dir, name string) string {
	for _, above := range ancestors(dir) {
		if exists(filepath.Join(above, name)) {
			return above
		}
	}
	return ""
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// modulesAround lists the modules that the go command would see from some folders.
func modulesAround(dirs ...string) (modules []module) {
	for _, dir := range dirs {
		if work := os.Getenv("GOWORK"); filepath.IsAbs(work) {
			modules = append(modules, readWorkspace(work)...)
		} else if root := innermost(dir, "go.work"); root != "" && work != "off" {
			modules = append(modules, readWorkspace(filepath.Join(root, "go.work"))...)
		}
		if root := innermost(dir, "go.mod"); root != "" {
			modules = append(modules, readModule(root)...)
		}
	}
	return modules
}

// modulesBelow lists those that it would see from any module in a tree.
func modulesBelow(ctx context.Context, top string) (modules []module) {
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not found
		switch {
		case err != nil:
		case entry.IsDir() && name != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Name() == "go.mod" || entry.Name() == "go.work":
			modules = append(modules, modulesAround(filepath.Dir(name))...)
		}
		return ctx.Err()
	})
	return modules
}

// readModule returns the module in a folder, its vendor folder and its local
// replacements. A go.mod that does not parse still gives its path.
func readModule(dir string) []module {
	content, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return nil
	}
	own := module{path: modfile.ModulePath(content), dir: dir, top: dir}
	var replaced []module
	if parsed, err := modfile.Parse("go.mod", content, nil); err == nil {
		replaced = replacements(dir, parsed.Replace)
		own.beside = foldersOf(replaced)
		for _, ignore := range parsed.Ignore {
			own.ignored = append(own.ignored, ignore.Path)
		}
	}
	return append([]module{own, {dir: filepath.Join(dir, "vendor")}}, replaced...)
}

func readWorkspace(file string) (modules []module) {
	content, _ := os.ReadFile(file) // then it has no modules
	parsed, err := modfile.ParseWork(file, content, nil)
	if err != nil {
		return nil
	}
	replaced := replacements(filepath.Dir(file), parsed.Replace)
	var used []string
	for _, use := range parsed.Use {
		used = append(used, resolve(filepath.Dir(file), use.Path))
	}
	for _, dir := range used {
		if own := readModule(dir); len(own) > 0 {
			own[0].top, own[0].beside = filepath.Dir(file), slices.Concat(own[0].beside, used, foldersOf(replaced))
			modules = append(modules, own...)
		}
	}
	return append(replaced, modules...)
}

func foldersOf(modules []module) (dirs []string) {
	for _, m := range modules {
		dirs = append(dirs, m.dir)
	}
	return dirs
}

func replacements(dir string, directives []*modfile.Replace) (modules []module) {
	for _, r := range directives {
		if modfile.IsDirectoryPath(r.New.Path) {
			modules = append(modules, module{path: r.Old.Path, dir: resolve(dir, r.New.Path)})
		}
	}
	return modules
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// place returns where the module would have a file, or "".
func (m module) place(pkg, name string) string {
	if strings.HasSuffix(pkg, ".go") && exists(filepath.Join(m.dir, pkg)) && !exists(filepath.Join(m.dir, pkg, path.Base(name))) {
		return filepath.Join(m.dir, name) // a package that was given as its files is named after the first
	}
	if rest, within := strings.CutPrefix(pkg+"/", m.path+"/"); within || m.path == "" {
		return filepath.Join(m.dir, rest, path.Base(name))
	}
	return ""
}
