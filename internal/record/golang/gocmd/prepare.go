package gocmd

import (
	"context"
	"fmt"
	"go/version"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/pertest"
	"github.com/sempath/sempath/internal/record/golang/probe"
	"github.com/sempath/sempath/internal/text"
)

// prepare fills the overlay and the folder of recordings, and returns the go command's arguments.
func (b *build) prepare(ctx context.Context, chosen []*listed) ([]string, error) {
	home, importPath, err := b.probeHome(chosen)
	if err != nil {
		return nil, err
	}
	root := probe.Root(importPath)
	all, err := b.instrumentAll(ctx, chosen, root)
	if err != nil {
		return nil, err
	}
	if err := b.review(all); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var linked []probe.Package
	for _, m := range all {
		for name, content := range m.Files {
			files[name] = content
		}
		// One with no probe is linked too, so that the program names it wherever it records.
		stamp := record.StampOf(m.changed)
		linked = append(linked, probe.Package{
			ID: m.id, FileName: m.Head.FileName(m.path), Head: m.Head, Stamp: stamp[:], Cells: m.Cells, Handlers: m.Handlers,
		})
	}
	for name, content := range root.Source(b.Dir, linked) {
		files[filepath.Join(home, name)] = []byte(content)
	}
	linkFile, err := b.link(files, root)
	if err != nil {
		return nil, err
	}
	for name, content := range files {
		if err := b.overlay.put(name, content); err != nil {
			return nil, err
		}
	}
	if b.session != nil {
		b.startRecordings(all)
	}
	saved, err := saveJSON(b.overlay.dir, "overlay.json", b.overlay)
	if err != nil || len(b.PerTest) == 0 {
		return b.in.instrumented(saved, linkFile), err
	}
	runner, err := b.testRunner()
	return slices.Insert(b.in.instrumented(saved, linkFile), 1, "-exec="+runner), err
}

// testRunner returns the value of -exec that runs each test by itself.
func (b *build) testRunner() (string, error) {
	plan := pertest.Plan{Dir: b.Dir, Packages: map[string]string{}}
	for _, p := range b.targets {
		plan.Packages[p.Dir] = p.ImportPath
	}
	planFile, err := saveJSON(b.overlay.dir, "plan.json", plan)
	return quote(append(slices.Clip(b.PerTest), planFile)), err
}

// review passes on what the instrumenter has to say.
func (b *build) review(all []measured) error {
	for _, m := range all {
		for _, warning := range m.Warnings {
			b.warn(warning)
		}
		if len(m.Handlers) > 0 && version.IsValid(b.env.GOVERSION) && version.Compare(b.env.GOVERSION, "go1.24") < 0 {
			return fmt.Errorf("handlers need the weak pointers of Go 1.24, and this is %s; use a newer toolchain", b.env.GOVERSION)
		}
	}
	for i, pattern := range b.Handlers {
		if !slices.ContainsFunc(all, func(m measured) bool { return i < len(m.Matched) && m.Matched[i] }) {
			b.warn(fmt.Sprintf("--handler %s matches no function; names look like main.(*Door).handle", pattern))
		}
	}
	return nil
}

func (b *build) warn(message string) { fmt.Fprintln(b.Stderr, "sempath:", text.Safe(message)) }

func (b *build) inform(message string) {
	if !b.Quiet {
		b.warn(message)
	}
}

// link adds to each program, or each package's tests, a file that imports the
// probe. Nothing imports those, so no other package is initialised any later for it.
func (b *build) link(files map[string][]byte, root probe.Root) (name string, err error) {
	for _, p := range b.targets {
		source := fmt.Sprintf("package %s\nimport _ %q\n", p.Name, root.Link())
		switch {
		case p.Name == "": // not even its package clause can be read
			continue
		case b.in.verb == "test" && len(p.TestGoFiles)+len(p.XTestGoFiles) > 0:
			name = "zz_sempath_link_test.go"
			source = fmt.Sprintf("package %s_test\nimport _ %q\nimport _ %q\n", p.Name, root.Link(), root.Usage())
		case b.in.verb != "test" && p.Name == "main":
			name = "zz_sempath_link.go"
		default:
			continue
		}
		if within(b.env.GOMODCACHE, p.Dir) {
			return "", fmt.Errorf("%s is in the module cache, where the go command takes no overlay; build it from a copy of its source", p.ImportPath)
		}
		files[filepath.Join(p.Dir, name)] = []byte(source)
	}
	return name, nil
}

// startRecordings writes each package's recording with no word in it, so that
// a package which never runs still counts. A folder that cannot be written
// stops nothing: the program may run elsewhere, and warns if it cannot record.
func (b *build) startRecordings(all []measured) {
	var unwritten []string
	var why error
	now := record.StampOf(time.Now())
	for _, m := range all {
		r := record.Recording{Package: &record.Package{Path: m.path}, Head: m.Head, Stamp: now, Cells: make([]byte, m.Cells)}
		if err := b.session.Start(&r); err != nil {
			unwritten, why = append(unwritten, m.path), err
		}
	}
	switch {
	case why == nil:
	case len(unwritten) < len(all):
		b.warn(fmt.Sprintf("%v; the report may lack %s", why, strings.Join(unwritten, ", ")))
	case b.in.verb != "run": // go test hides what a passing test says
		b.warn(why.Error())
	}
}
