// Package docs_test holds the manual to the product: its commands run, and its links lead somewhere.
package docs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = ".."

// pages returns the text of every Markdown page, by its path from the root.
func pages(t *testing.T) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git") {
			return fs.SkipDir
		}
		if filepath.Ext(name) == ".md" {
			page, err := os.ReadFile(filepath.Join(root, name))
			found[name] = string(page)
			return err
		}
		return nil
	}))
	require.Contains(t, found, "README.md")
	return found
}

var (
	fence   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link    = regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notWord = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for name, page := range all {
		for _, parts := range link.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
			target, anchor := name, parts[2]
			if parts[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(name), parts[1]))
			}
			_, err := os.Stat(filepath.Join(root, target))
			if assert.NoError(t, err, "a link in %s", name) && anchor != "" {
				assert.Contains(t, anchors(all[target]), anchor, "a link from %s to %s", name, target)
			}
		}
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	checked := 0
	for _, block := range fence.FindAllStringSubmatch(pages(t)["docs/ci.md"], -1) {
		if strings.Contains(block[2], "runs-on:") {
			lint := exec.Command("actionlint", "-")
			lint.Stdin = strings.NewReader(block[2])
			said, err := lint.CombinedOutput()
			assert.NoError(t, err, "%s", said)
			checked++
		}
	}
	require.NotZero(t, checked)
}

func anchors(page string) (names []string) {
	for _, parts := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notWord.ReplaceAllString(strings.ToLower(parts[1]), ""), " ", "-"))
	}
	return names
}
