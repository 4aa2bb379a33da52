package changes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// misleading are the variables that change the form of a patch, or that hold git
// to one repository, as they do within a hook.
var misleading = []string{
	"GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
}

// repository is one work tree.
type repository struct {
	root  string
	index string // if not "", stands in for its own
}

func (r repository) git(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.root, "-c", "core.quotePath=false", "-c", "core.fsmonitor="}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(misleading, name)
	})
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("--diff needs git, which is not on PATH; install it")
	case err != nil:
		cause, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		return "", cmp.Or(ctx.Err(), fmt.Errorf("--diff: git failed in %s: %s", r.root, cause))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, "", append([]string{"ls-files", "-z"}, args...)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// unknownRevision is a revision that one repository cannot be compared with.
type unknownRevision struct{ error }

func (r repository) commit(ctx context.Context, name string) (string, error) {
	commit, err := r.git(ctx, "", "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", unknownRevision{fmt.Errorf("--diff: git knows no revision %q in %s; check its name, and fetch it if the clone is shallow", name, r.root)}
	}
	return commit, nil
}

// resolve returns the commit with which a revision or a range starts: for A...B the merge base.
func (r repository) resolve(ctx context.Context, revision string) (string, error) {
	from, to, isRange := strings.Cut(revision, "..")
	if !isRange {
		return r.commit(ctx, revision)
	}
	to, fromMergeBase := strings.CutPrefix(to, ".")
	first, err := r.commit(ctx, cmp.Or(from, "HEAD"))
	if err != nil {
		return "", err
	}
	last, err := r.commit(ctx, cmp.Or(to, "HEAD"))
	if err != nil {
		return "", err
	}
	if _, err := r.git(ctx, "", "merge-base", "--is-ancestor", last, "HEAD"); err != nil {
		return "", unknownRevision{fmt.Errorf("--diff: the work tree is what is measured, and that of %s does not hold %q; check it out first", r.root, to)}
	}
	if fromMergeBase {
		if first, err = r.git(ctx, "", "merge-base", first, last); err != nil {
			return "", unknownRevision{fmt.Errorf("--diff: git finds no merge base for %q in %s; if the clone is shallow, run git fetch --unshallow", revision, r.root)}
		}
	}
	return first, nil
}

// since compares the work tree with a commit, and gives the changes by path from the root.
// It uses diff-index, which unlike diff reads few of the user's settings; the flags overrule those.
func (r repository) since(ctx context.Context, commit string) (map[string]Lines, error) {
	scratch, err := os.MkdirTemp("", "sempath-index")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := r.distrustIndex(ctx, scratch); err != nil {
		return nil, err
	}
	patch, err := r.git(ctx, "", "diff-index", "--patch", "--unified=0", "--text", "--find-renames", "-l1000", "--diff-algorithm=myers",
		"--indent-heuristic", "--ignore-cr-at-eol", "--ignore-submodules", "--no-prefix", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := r.list(ctx, "--others", "--exclude-standard")
	changed := parsePatch(patch)
	for _, path := range untracked {
		changed[path] = WholeFile
	}
	return changed, err
}

// distrustIndex makes git read the files that it has been told are unchanged.
// It clears their flags in a copy of the index, which it keeps in dir.
func (r *repository) distrustIndex(ctx context.Context, dir string) error {
	entries, err := r.list(ctx, "-v")
	var hidden strings.Builder
	for _, entry := range entries {
		if tag, path, _ := strings.Cut(entry, " "); (tag == "h" || tag == "s" || tag == "S") && exists(filepath.Join(r.root, path)) {
			hidden.WriteString(path + "\x00")
		}
	}
	if err != nil || hidden.Len() == 0 {
		return err
	}
	own, err := r.git(ctx, "", "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(own, "index"))
	if err != nil {
		return err
	}
	r.index = filepath.Join(dir, "index")
	if err := os.WriteFile(r.index, index, 0o600); err != nil {
		return err
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := r.git(ctx, hidden.String(), "update-index", flag, "-z", "--stdin"); err != nil {
			return err
		}
	}
	// Git does not trust the times in an index that is older than its files.
	return os.Chtimes(r.index, time.Time{}, time.Unix(1, 0))
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
