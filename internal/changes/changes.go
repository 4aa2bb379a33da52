// Package changes finds the lines that have changed since a git revision, and the labels that they touch.
package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/internal/text"
)

// Since compares files with a revision or a range, each in its own repository.
// The notes name what could not be compared.
func Since(ctx context.Context, revision string, files []string) (changed map[string]Lines, notes []string, err error) {
	byRoot := map[string][]string{}
	for _, file := range files {
		root := workTreeOf(file)
		byRoot[root] = append(byRoot[root], file)
	}
	if outside := byRoot[""]; len(outside) > 0 {
		if delete(byRoot, ""); len(byRoot) == 0 {
			return nil, nil, fmt.Errorf("--diff: the folder of %s is not a git repository, nor within one; measure a checkout, or leave out --diff", outside[0])
		}
		notes = append(notes, "in no git repository, so taken as unchanged: "+text.Some(outside))
	}
	home, compared := workTreeOf("."), false
	var unknown error
	changed = map[string]Lines{}
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		base, err := baseOf(ctx, root, home, revision)
		if _, isUnknown := errors.AsType[unknownRevision](err); isUnknown && root != home {
			notes = append(notes, fmt.Sprintf("the repository %s cannot be compared with %s, so all its lines count as changed", root, revision))
			unknown = cmp.Or(unknown, err)
		} else if compared = true; err != nil {
			return nil, nil, err
		}
		if err := compare(ctx, repository{root: root}, base, byRoot[root], changed); err != nil {
			return nil, nil, err
		}
	}
	if !compared && unknown != nil {
		return nil, nil, unknown
	}
	return changed, notes, nil
}

// workTreeOf returns the root of the innermost work tree that holds a file or folder, or "".
func workTreeOf(file string) string {
	dir, _ := filepath.Abs(file) // it fails only with no working directory, and then no file is found
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		dir = actual
	}
	for ; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

// baseOf returns the commit to compare a work tree with, or "" if all of it is new.
// The revision is one of home, the user's work tree. For a submodule of that, it
// stands for the commit that it pins. Any other repository looks it up by name.
func baseOf(ctx context.Context, root, home, revision string) (string, error) {
	repo := repository{root: root}
	super, err := repo.git(ctx, "", "rev-parse", "--show-superproject-working-tree")
	if err != nil {
		return "", err
	}
	if below, err := filepath.Rel(home, root); super == "" || err != nil || below == "." || !filepath.IsLocal(below) {
		return repo.resolve(ctx, revision)
	}
	super = workTreeOf(super)
	base, err := baseOf(ctx, super, home, revision)
	if base == "" {
		return "", err
	}
	path, _ := filepath.Rel(super, root) // both are absolute
	pinned, err := repository{root: super}.git(ctx, "", "rev-parse", "--verify", base+":"+filepath.ToSlash(path))
	if err != nil {
		return "", nil // it has been added since
	}
	return repo.commit(ctx, pinned)
}

// compare adds the changes of some files of one repository to changed.
func compare(ctx context.Context, repo repository, base string, files []string, changed map[string]Lines) error {
	if base == "" {
		for _, file := range files {
			changed[file] = WholeFile
		}
		return nil
	}
	byPath, err := repo.since(ctx, base)
	if err != nil {
		return err
	}
	// One file has many names, through links and on a disk that ignores case.
	infos := make([]os.FileInfo, len(files))
	for i, file := range files {
		if infos[i], err = os.Stat(file); err != nil {
			return text.FileError(file, err)
		}
	}
	for path, lines := range byPath {
		info, err := os.Lstat(filepath.Join(repo.root, path))
		for i, file := range files {
			if err == nil && os.SameFile(info, infos[i]) {
				changed[file] = append(changed[file], lines...)
			}
		}
	}
	return nil
}
