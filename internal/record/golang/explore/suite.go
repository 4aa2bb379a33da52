package explore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/search"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/safefile"
)

// print gives a test its source, and a name that is not taken. kind is empty for one of the suite.
func (p *subject) print(kind, title string, t source.Test, taken map[string]bool) *printed {
	base := "Test" + kind + title
	if op := p.model.Ops[t.Steps[0].Op]; op.Role == api.Fuzz {
		// go test -fuzz wants its pattern to match one target alone.
		base = "FuzzSempath" + kind + strings.TrimPrefix(op.Name, "Fuzz")
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return &printed{Test: t, name: name, decl: source.Func(p.model, name, t)}
}

// maxCases bounds the calls that stand alone in one test.
const maxCases = 12

// printSuite prints tests in the order of their titles. The inputs of a fuzz
// target all go in one, and so do single calls that have the same title.
func (p *subject) printSuite(kept []search.Kept, taken map[string]bool) (suite []*printed) {
	slices.SortStableFunc(kept, func(a, b search.Kept) int { return a.Steps.Size() - b.Steps.Size() })
	byTitle := p.titles(kept)
	for _, title := range slices.Sorted(maps.Keys(byTitle)) {
		var cases, others []source.Test
		for _, t := range byTitle[title] {
			if t.StandsAlone() {
				cases = append(cases, t)
			} else {
				others = append(others, t)
			}
		}
		room := maxCases
		if p.model.Ops[byTitle[title][0].Steps[0].Op].Role == api.Fuzz {
			cases, others, room = byTitle[title], nil, len(kept)
		}
		for some := range slices.Chunk(cases, room) {
			suite = append(suite, p.print("", title, source.Join(some), taken))
		}
		for _, t := range others {
			suite = append(suite, p.print("", title, t, taken))
		}
	}
	return suite
}

// titles sorts tests by what they call, and those that call the same by where their features lie.
func (p *subject) titles(kept []search.Kept) map[string][]source.Test {
	alike, bodies := map[string][]search.Kept{}, map[string]bool{}
	for _, k := range kept {
		// Two may have shrunk to the same.
		if title, body := source.Title(p.model, k.Test), source.Func(p.model, "", k.Test); !bodies[body] {
			alike[title], bodies[body] = append(alike[title], k), true
		}
	}
	byTitle := map[string][]source.Test{}
	for _, title := range slices.Sorted(maps.Keys(alike)) {
		tests := alike[title]
		fitInOne := len(tests) == 1 || p.model.Ops[tests[0].Steps[0].Op].Role == api.Fuzz ||
			len(tests) <= maxCases && !slices.ContainsFunc(tests, func(k search.Kept) bool { return !k.StandsAlone() })
		for _, k := range tests {
			full := title
			if focus := p.focus(k); focus != "" && !fitInOne {
				full += "_" + focus
			}
			byTitle[full] = append(byTitle[full], k.Test)
		}
	}
	return byTitle
}

// focus names the function in which most of what a test was kept for lies, unless the test calls that itself.
func (p *subject) focus(k search.Kept) (name string) {
	counts := map[string]int{}
	for _, f := range k.For {
		if site, ok := p.layout().Site(f); ok {
			if counts[p.sites[site]]++; counts[p.sites[site]] > counts[name] {
				name = p.sites[site]
			}
		}
	}
	if strings.Contains(source.Title(p.model, k.Test), name) {
		return ""
	}
	return name
}

func declsOf(tests []*printed) (decls []string) {
	for _, t := range tests {
		decls = append(decls, t.decl)
	}
	return decls
}

// suiteText returns the SuiteFile with some tests added.
func (p *subject) suiteText(added []*printed) ([]byte, error) {
	old := fmt.Appendf(nil, "%s\npackage %s_test\n", source.SuiteComment, p.target.Name)
	if p.suite != nil {
		old = p.suite.Content
	}
	return source.File(p.model, old, declsOf(added), nil)
}

// unblamed returns the tests of a file in which the go command found no fault.
func (p *subject) unblamed(tests []*printed, complaint gocmd.Complaint, path string, content []byte) []*printed {
	if content == nil {
		return tests
	}
	f, err := p.parse(path, content)
	if err != nil {
		return tests
	}
	for _, m := range regexp.MustCompile(regexp.QuoteMeta(filepath.Base(path))+`:(\d+):`).FindAllStringSubmatch(string(complaint), -1) {
		line, _ := strconv.Atoi(m[1]) // it is all digits
		for _, decl := range f.Syntax.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && f.Line(decl.Pos()) <= line && line <= f.Line(decl.End()) {
				tests = slices.DeleteFunc(tests, func(t *printed) bool { return t.name == decl.Name.Name })
			}
		}
	}
	return tests
}

// write adds to the SuiteFile the tests that go vet has nothing against, and counts them.
func (p *subject) write(ctx context.Context, added []*printed) (int, error) {
	if len(added) == 0 {
		return 0, nil
	}
	p.progress(p.target, "vetting")
	content, err := p.suiteText(added)
	if err != nil {
		return 0, err
	}
	err = p.stage.Vet(ctx, p.target, map[string][]byte{p.suitePath(): content})
	if complaint, ok := errors.AsType[gocmd.Complaint](err); ok { // it may be of the user's own files
		added = p.unblamed(added, complaint, p.suitePath(), content)
		content, err = p.suiteText(added)
	}
	if err != nil || len(added) == 0 {
		return 0, err
	}
	if now, _ := os.ReadFile(p.suitePath()); p.suite != nil && !bytes.Equal(now, p.suite.Content) || p.suite == nil && now != nil {
		return 0, skip(SuiteFile + " was changed meanwhile, and is left as it is")
	}
	return len(added), safefile.Write(p.suitePath(), func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
