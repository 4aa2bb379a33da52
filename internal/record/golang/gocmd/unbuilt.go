package gocmd

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/instrument"
)

// Why a package that was asked for is not in the score.
const (
	notImported = "not measured, as the go command did not build them"
	broken      = "not measured, as they or their imports do not compile"
)

// leftOut lists the files that build constraints exclude, other than tests.
func (p *listed) leftOut() []string {
	return slices.DeleteFunc(slices.Clone(p.IgnoredGoFiles), isTest)
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// find lists packages without compiling them.
func (b *build) find(ctx context.Context, patterns []string) ([]*listed, error) {
	return b.list(ctx, []string{"-find", "-json=ImportPath,Dir,GoFiles,CgoFiles,IgnoredGoFiles"}, patterns)
}

// passedOver returns the packages that a pattern such as ./... omits in silence,
// because build constraints exclude all their files. matched has the others' folders.
func (b *build) passedOver(ctx context.Context, patterns []string, matched map[string]bool) ([]*listed, error) {
	var folders []string
	for _, pattern := range patterns {
		top := b.folderOf(pattern)
		_ = filepath.WalkDir(top, func(name string, e fs.DirEntry, err error) error { // the go command reports what cannot be read
			if err != nil || name == top {
				return nil
			}
			hidden, dir := strings.ContainsAny(e.Name()[:1], "._"), filepath.Dir(name)
			if e.IsDir() {
				if _, err := os.Stat(filepath.Join(name, "go.mod")); err == nil || hidden || e.Name() == "testdata" || e.Name() == "vendor" {
					return filepath.SkipDir
				}
			} else if !hidden && isFile(name) && !isTest(name) && !matched[dir] {
				folders, matched[dir] = append(folders, dir), true
			}
			return nil
		})
	}
	if len(folders) == 0 {
		return nil, nil
	}
	found, err := b.find(ctx, folders)
	return slices.DeleteFunc(found, (*listed).hasSource), err
}

// folderOf returns the top folder of a pattern that ends in /... and is within a main module, or else "".
func (b *build) folderOf(pattern string) string {
	top, ok := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	switch {
	case !ok:
		return ""
	case filepath.IsAbs(top):
		return filepath.Clean(top)
	case isFolder(top):
		return filepath.Join(b.workDir, top)
	}
	for _, p := range b.targets {
		if p.Module != nil && p.Module.Main {
			if below, ok := strings.CutPrefix(top+"/", p.Module.Path+"/"); ok {
				return filepath.Join(p.Module.Dir, below)
			}
		}
	}
	return ""
}

// describeUnbuilt returns a recording that only names the packages which were asked for and are not built.
func (b *build) describeUnbuilt(unbuilt []*listed) (m measured, err error) {
	described := record.Package{Path: "unbuilt", K: b.K, Cells: 1, Unbuilt: true}
	for _, p := range unbuilt {
		described.Skipped = append(described.Skipped, record.Skipped{What: p.ImportPath, Why: p.unbuilt})
	}
	m = measured{Result: &instrument.Result{Cells: 1}, path: described.Path, id: "unbuilt"}
	m.Head, err = record.NewHead(&described)
	return m, err
}
