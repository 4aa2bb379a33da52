package gocmd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record"
)

// choose returns the packages to measure. Those that the command does not build say why.
func (b *build) choose(ctx context.Context) ([]*listed, error) {
	chosen, patterns := slices.Collect(maps.Values(b.packages)), b.in.packages
	if len(b.Packages) == 0 {
		chosen = slices.DeleteFunc(chosen, func(p *listed) bool { return p.ImportPath != filesPackage && (p.Module == nil || !p.Module.Main) })
	} else {
		named, err := b.find(ctx, b.Packages)
		if err != nil {
			return nil, err
		}
		built := map[string]*listed{}
		for _, p := range chosen {
			built[p.Dir] = p
		}
		chosen, patterns = nil, b.Packages
		for _, p := range named {
			if p.Dir == "" {
				return nil, fmt.Errorf("--pkg names %s, which is no package here; check it with go list", p.ImportPath)
			}
			p.unbuilt = notImported
			chosen = append(chosen, cmp.Or(built[p.Dir], p))
		}
	}
	matched := map[string]bool{}
	for _, p := range chosen {
		matched[p.Dir] = true
	}
	passedOver, err := b.passedOver(ctx, patterns, matched)
	chosen = slices.DeleteFunc(append(chosen, passedOver...), func(p *listed) bool { return !p.hasSource() && len(p.leftOut()) == 0 })
	for _, p := range chosen {
		if !p.hasSource() {
			p.unbuilt = record.Excluded
		}
	}
	slices.SortFunc(chosen, func(p, q *listed) int { return strings.Compare(p.ImportPath, q.ImportPath) })
	return chosen, err
}

// refusal says why a package cannot be instrumented, if it cannot.
func (b *build) refusal(p *listed) string {
	first, _, _ := strings.Cut(p.ImportPath, "/")
	switch {
	case p.isBroken(): // it is left as it is, for the go command to say why
		return broken
	case within(b.env.GOMODCACHE, p.Dir):
		return "not instrumented, as the go command takes no overlay in the module cache (go mod vendor lifts this)"
	case !p.Standard:
	case first == "runtime", first == "internal", first == "sync",
		slices.Contains([]string{"syscall", "unsafe", "weak", "math/bits"}, p.ImportPath):
		return "not instrumented, as the runtime or the probe runs on it"
	}
	return ""
}

// embedded reports whether a go:embed directive takes a source file. The
// program would then be given the instrumented text.
func (b *build) embedded(file string) bool {
	for _, p := range b.packages {
		patterns := p.EmbedPatterns
		if b.in.verb == "test" && !p.DepOnly {
			patterns = slices.Concat(patterns, p.TestEmbedPatterns, p.XTestEmbedPatterns)
		}
		for _, pattern := range patterns {
			for name := file; name != p.Dir && within(p.Dir, name); name = filepath.Dir(name) {
				rel, _ := filepath.Rel(p.Dir, name) // within has tried it
				if takes, _ := path.Match(strings.TrimPrefix(pattern, "all:"), filepath.ToSlash(rel)); takes {
					return true
				}
			}
		}
	}
	return false
}

// root is the folder from which labels spell their files.
func (b *build) root() string {
	switch {
	case b.env.GOWORK != "" && b.env.GOWORK != "off":
		return filepath.Dir(b.env.GOWORK)
	case b.env.GOMOD != "" && b.env.GOMOD != os.DevNull:
		return filepath.Dir(b.env.GOMOD)
	}
	return b.workDir
}

// fileName spells a file the same on every machine.
func (b *build) fileName(p *listed, base string) string {
	if rel, err := filepath.Rel(b.root(), p.Dir); err == nil && filepath.IsLocal(rel) && !p.Standard {
		return path.Join(filepath.ToSlash(rel), base)
	}
	return p.ImportPath + "/" + base
}

// importPath tells apart the packages that are given as files.
func (b *build) importPath(p *listed) string {
	if p.ImportPath != filesPackage {
		return p.ImportPath
	}
	return b.fileName(p, slices.Concat(p.GoFiles, p.CgoFiles)[0])
}

// probeHome finds a place for the probe's packages, from which every package
// can import them and go.mod need not name them. That is the standard library,
// unless the toolchain was downloaded into the module cache.
func (b *build) probeHome(chosen []*listed) (dir, importPath string, err error) {
	const name = "_sempath"
	if !within(b.env.GOMODCACHE, b.env.GOROOT) {
		return filepath.Join(b.env.GOROOT, "src", name), name, nil
	}
	for _, p := range slices.Concat(b.targets, chosen) {
		if p.Module != nil && p.Module.Main {
			return filepath.Join(p.Module.Dir, name), p.Module.Path + "/" + name, nil
		}
	}
	return "", "", fmt.Errorf("the Go toolchain is in the module cache, so the probe needs a main module; name a package of one, not its files")
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
