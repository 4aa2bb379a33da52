package gocmd

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/proctree"
	"github.com/sempath/sempath/internal/record/golang/instrument"
	"github.com/sempath/sempath/internal/record/golang/probe"
)

// Stage builds test binaries whose cells stay in memory, with further files of the caller's.
type Stage struct {
	Targets           []*Target
	GOROOT, GoVersion string

	b *build
}

// Target is a package that the command line names.
type Target struct {
	Path, Name, Dir string
	Language        string // of its go line, such as go1.21; empty outside a module
	Main            bool   // it is in a main module
	// Refusal says why it cannot be built with other files, if it cannot.
	Refusal               string
	TestFiles, XTestFiles []string
	// Dependencies are the packages of the main modules that it imports, directly or not.
	Dependencies []Dependency

	listed *listed
}

// Dependency is a package that a target imports.
type Dependency struct {
	Path  string
	Files []instrument.File // with no content
}

// Instrumented is a target with its probes.
type Instrumented struct {
	instrument.Source
	*instrument.Result
	// CellsPath is the import path of its cells, and Probe has that package and those that it needs.
	CellsPath string
	Probe     map[string][]byte
}

// stageRoot is where the probe goes. A stage can always put it in the standard library.
const stageRoot = probe.Root("_sempath")

// NewStage lists the packages that go test would take from args. The importer
// of each can also import the standard packages in extra.
func NewStage(ctx context.Context, opts Options, args, extra []string) (*Stage, error) {
	b, err := newBuild(ctx, opts, "test", args)
	if err != nil {
		return nil, err
	}
	if b.in.namesFiles() {
		return nil, errors.New("explore takes packages, not files; name the folder")
	}
	if !b.in.runs() || b.in.isDryRun() {
		return nil, errors.New("explore runs the tests, which does not go with -c, -n, -list or -count=0; to run none, give -run='^$'")
	}
	if b.in.has("exec") {
		return nil, errors.New("explore starts its workers itself, which does not go with -exec; run sempath under that command")
	}
	if err := b.load(ctx); err != nil {
		return nil, err
	}
	standard, err := b.list(ctx, []string{"-deps", "-export", "-json=" + listedFields}, extra)
	if err != nil {
		return nil, err
	}
	for _, p := range standard {
		if b.packages[p.ImportPath] == nil {
			b.packages[p.ImportPath] = p
		}
	}
	s := &Stage{GOROOT: b.env.GOROOT, GoVersion: b.env.GOVERSION, b: b}
	for _, p := range b.targets {
		s.Targets = append(s.Targets, b.target(p))
	}
	return s, nil
}

func (b *build) target(p *listed) *Target {
	t := &Target{
		Path: p.ImportPath, Name: p.Name, Dir: p.Dir, Refusal: b.refusal(p), listed: p,
		TestFiles: pathsIn(p.Dir, p.TestGoFiles), XTestFiles: pathsIn(p.Dir, p.XTestGoFiles),
	}
	switch {
	case !p.hasSource():
		t.Refusal = "it has no source but tests"
	case p.isBroken():
		t.Refusal = "it does not compile"
	case strings.HasPrefix(p.ImportPath, "_"):
		t.Refusal = "it has no import path by which a test could name it; run go mod init"
	}
	if p.Module != nil {
		t.Main, t.Language = p.Module.Main, "go1.16" // as the go command takes a go.mod with no go line
		if p.Module.GoVersion != "" {
			t.Language = "go" + p.Module.GoVersion
		}
	}
	seen := map[string]bool{}
	for todo := slices.Clone(p.Imports); len(todo) > 0; todo = todo[1:] {
		if d := b.packages[todo[0]]; d != nil && !seen[todo[0]] && d.Module != nil && d.Module.Main {
			seen[todo[0]], todo = true, append(todo, d.Imports...)
			dependency := Dependency{Path: d.ImportPath}
			for _, base := range slices.Concat(d.GoFiles, d.CgoFiles) {
				dependency.Files = append(dependency.Files, instrument.File{Path: filepath.Join(d.Dir, base), Name: b.fileName(d, base)})
			}
			t.Dependencies = append(t.Dependencies, dependency)
		}
	}
	return t
}

func pathsIn(dir string, bases []string) (paths []string) {
	for _, base := range bases {
		paths = append(paths, filepath.Join(dir, base))
	}
	return paths
}

// StandardFiles lists the Go files from which each of some standard packages is built.
func (s *Stage) StandardFiles(ctx context.Context, paths []string) (map[string][]string, error) {
	packages, err := s.b.list(ctx, []string{"-find", "-json=ImportPath,Dir,GoFiles,CgoFiles"}, paths)
	files := map[string][]string{}
	for _, p := range packages {
		files[p.ImportPath] = pathsIn(p.Dir, slices.Concat(p.GoFiles, p.CgoFiles))
	}
	return files, err
}

// Instrument gives a target the probes that Run gives it.
func (s *Stage) Instrument(t *Target) (_ *Instrumented, err error) {
	if s.b.overlay, err = newOverlay(s.b.in.flags["overlay"], s.b.workDir); err != nil {
		return nil, err
	}
	defer s.b.overlay.remove()
	m, err := s.b.instrument(t.listed, stageRoot, openCache())
	if err != nil {
		return nil, err
	}
	in := &Instrumented{Source: m.source, Result: m.Result, CellsPath: stageRoot.Cells(m.id), Probe: map[string][]byte{}}
	for name, content := range stageRoot.InMemory(probe.Package{ID: m.id, Cells: m.Cells, Handlers: m.Handlers}) {
		in.Probe[filepath.Join(s.GOROOT, "src", string(stageRoot), name)] = []byte(content)
	}
	return in, nil
}

// TestFlags returns the flags with which a test binary runs the tests that the command line chose. They will
// not do if that has flags of the tests' own, without which they might do what they should not.
func (s *Stage) TestFlags() (flags []string, ok bool) {
	for _, name := range []string{"run", "short", "skip"} {
		if value := s.b.in.flags[name]; value != "" {
			flags = append(flags, "-test."+name+"="+value)
		}
	}
	return flags, !s.b.in.forTests
}

// Complaint is what the go command said when it failed.
type Complaint string

func (c Complaint) Error() string { return strings.TrimSpace(string(c)) }

// BuildTest compiles a target's tests, with files in place of those on the disk.
func (s *Stage) BuildTest(ctx context.Context, t *Target, files map[string][]byte, binary string) error {
	// Stacks must name the files as they are on the disk.
	return s.goWith(ctx, files, "test", "-c", "-o", binary, "-vet=off", "-trimpath=false", "-race=false", "-gcflags="+t.Path+"=-e", "-ldflags=-s -w", t.Path)
}

// Vet runs go vet on a target, with files in place of those on the disk.
func (s *Stage) Vet(ctx context.Context, t *Target, files map[string][]byte) error {
	return s.goWith(ctx, files, "vet", t.Path)
}

func (s *Stage) goWith(ctx context.Context, files map[string][]byte, verb string, args ...string) error {
	b := s.b
	o, err := newOverlay(b.in.flags["overlay"], b.workDir)
	if err != nil {
		return err
	}
	defer o.remove()
	goroot, err := s.overlayableRoot()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		moved := name
		if within(s.GOROOT, name) {
			moved = goroot + strings.TrimPrefix(name, s.GOROOT)
		}
		if err := o.put(moved, files[name]); err != nil {
			return err
		}
	}
	saved, err := saveJSON(o.dir, "overlay.json", o)
	if err != nil {
		return err
	}
	cmd := exec.Command(b.goCommand, slices.Concat([]string{verb}, b.in.build, []string{"-overlay=" + saved}, args)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = b.workDir, &complaint
	if goroot != s.GOROOT {
		cmd.Path, cmd.Env = filepath.Join(goroot, "bin", filepath.Base(b.goCommand)), append(cmd.Environ(), "GOROOT="+goroot, "GOTOOLCHAIN=local")
	}
	if err := proctree.Run(ctx, cmd); ctx.Err() != nil || err == nil || complaint.Len() == 0 {
		return errors.Join(ctx.Err(), err)
	}
	said := complaint.String()
	for name, copied := range o.Replace {
		said = strings.ReplaceAll(said, filepath.Base(copied), filepath.Base(name))
	}
	return Complaint(said)
}

// IsStandard reports whether a file in a stack is of the standard library.
func (s *Stage) IsStandard(file string) bool {
	goroot, _ := s.overlayableRoot() // a binary has been built, so it is there
	return within(goroot, filepath.FromSlash(file))
}

// overlayableRoot returns GOROOT, or a link to it if it was downloaded into
// the module cache, where the go command takes no overlay. The link stays, since
// the build cache knows packages by their folders.
func (s *Stage) overlayableRoot() (string, error) {
	if !within(s.b.env.GOMODCACHE, s.GOROOT) {
		return s.GOROOT, nil
	}
	home, err := os.UserCacheDir()
	link := filepath.Join(home, "sempath", fmt.Sprintf("goroot-%.8x", sha256.Sum256([]byte(s.GOROOT))))
	if err == nil && !isDir(link) {
		err = errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(s.GOROOT, link))
	}
	if err != nil && !isDir(link) {
		return "", fmt.Errorf("the Go toolchain is in the module cache, and no link to it can be made (%w); install this version of Go", err)
	}
	return link, nil
}
