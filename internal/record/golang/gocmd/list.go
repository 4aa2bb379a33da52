package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/proctree"
)

// environment is what go env says.
type environment struct{ GOROOT, GOMODCACHE, GOMOD, GOWORK, GOOS, GOARCH, GOVERSION, GOFLAGS, GOEXPERIMENT, CGO_ENABLED string }

// listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir                                string
	Export, BuildID                                      string
	Standard, DepOnly                                    bool
	GoFiles, CgoFiles                                    []string
	IgnoredGoFiles                                       []string
	CFiles, CXXFiles, MFiles, FFiles, SFiles             []string
	TestGoFiles, XTestGoFiles                            []string
	TestImports, XTestImports                            []string
	EmbedPatterns, TestEmbedPatterns, XTestEmbedPatterns []string
	Imports                                              []string
	ImportMap                                            map[string]string
	Module                                               *struct {
		Path, Dir, GoVersion string
		Main                 bool
	}

	// unbuilt says why the command does not build a package that was asked for.
	unbuilt string
}

func (p *listed) hasSource() bool { return len(p.GoFiles)+len(p.CgoFiles) > 0 }

// isBroken reports whether the go command tried a package, and could not compile it.
func (p *listed) isBroken() bool {
	return p.Export == "" && p.ImportPath != "unsafe" && p.unbuilt == ""
}

func (p *listed) isBuilt() bool { return p.unbuilt == "" && !p.isBroken() }

const (
	listedFields = "ImportPath,Name,Dir,Export,BuildID,Standard,DepOnly,GoFiles,CgoFiles,IgnoredGoFiles,CFiles,CXXFiles,MFiles,FFiles,SFiles," +
		"TestGoFiles,XTestGoFiles,TestImports,XTestImports,EmbedPatterns,TestEmbedPatterns,XTestEmbedPatterns,Imports,ImportMap,Module"
	// filesPackage is the import path of a package that is given as its files.
	filesPackage = "command-line-arguments"
)

// query runs a go command that only answers a question.
func (b *build) query(ctx context.Context, args ...string) ([]byte, error) {
	var out, complaint bytes.Buffer
	cmd := exec.Command(b.goCommand, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.workDir, &out, &complaint
	if err := proctree.Run(ctx, cmd); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("go %s failed: %s (%w)", args[0], strings.TrimSpace(complaint.String()), err)
	}
	return out.Bytes(), nil
}

func (b *build) readEnvironment(ctx context.Context) error {
	out, err := b.query(ctx, "env", "-json", "GOROOT", "GOMODCACHE", "GOMOD", "GOWORK", "GOOS", "GOARCH", "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "CGO_ENABLED")
	if err != nil {
		return err
	}
	return json.Unmarshal(out, &b.env)
}

func (b *build) list(ctx context.Context, flags, patterns []string) ([]*listed, error) {
	// With -pgo, each main package would have its own copy of every other. With
	// -buildvcs, each would fail where git cannot read the checkout, though its tests run.
	always := []string{"-e", "-pgo=off", "-buildvcs=false", "-n=false"}
	out, err := b.query(ctx, slices.Concat([]string{"list"}, b.in.build, always, flags, []string{"--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	var packages []*listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := &listed{}
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("go list gave output that cannot be read: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// load compiles, plainly, all that the command will build but the tests
// themselves. That gives the types of imports, and leaves a package that does
// not compile without an Export, so that its errors are those of its own source.
func (b *build) load(ctx context.Context) error {
	compile := []string{"-deps", "-export", "-json=" + listedFields}
	first, err := b.list(ctx, compile, b.in.packages)
	if err != nil {
		return err
	}
	b.packages = map[string]*listed{}
	for _, p := range first {
		if b.packages[p.ImportPath] = p; !p.DepOnly {
			b.targets = append(b.targets, p)
		}
	}
	var forTests []string
	for _, p := range b.targets {
		for _, path := range slices.Concat(p.TestImports, p.XTestImports) {
			if b.in.verb == "test" && b.packages[path] == nil && !slices.Contains(forTests, path) && b.mayLeadToChosen(path) {
				forTests = append(forTests, path)
			}
		}
	}
	if len(forTests) == 0 {
		return nil
	}
	second, err := b.list(ctx, compile, forTests)
	for _, p := range second {
		if b.packages[p.ImportPath] == nil {
			b.packages[p.ImportPath] = p
		}
	}
	return err
}

// mayLeadToChosen saves a go list where tests import only the standard library.
func (b *build) mayLeadToChosen(path string) bool {
	return len(b.Packages) > 0 || !isDir(filepath.Join(b.env.GOROOT, "src", path))
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && filepath.IsLocal(rel)
}
