package explore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"io"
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

// print gives a test a name that is not taken, and its source. kind is
// empty for one of the suite. A hint tells it from others that make the same calls.
func (p *subject) print(kind string, t source.Test, taken map[string]bool, hint string) *printed {
	base := "Test" + kind + source.Title(p.model, t)
	if op := p.model.Ops[t.Steps[0].Op]; op.Role == api.Fuzz {
		// go test -fuzz wants its pattern to match one target alone.
		base = "FuzzSempath" + kind + strings.TrimPrefix(op.Name, "Fuzz")
	}
	name := base
	if taken[name] && hint != "" {
		base += "_" + hint
		name = base
	}
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return &printed{Test: t, name: name, decl: source.Func(p.model, name, t)}
}

// printSuite prints tests in the order of their names. The inputs of a fuzz target all go in one.
func (p *subject) printSuite(kept []search.Kept, taken map[string]bool) (suite []*printed) {
	slices.SortStableFunc(kept, func(a, b search.Kept) int { return a.Steps.Size() - b.Steps.Size() })
	var merged []search.Kept
	for _, k := range kept {
		op := p.model.Ops[k.Steps[0].Op]
		if at := slices.IndexFunc(merged, func(m search.Kept) bool { return m.Steps[0].Op == op.ID }); op.Role == api.Fuzz && at >= 0 {
			merged[at].Steps = append(slices.Clip(merged[at].Steps), k.Steps...)
		} else {
			merged = append(merged, k)
		}
	}
	bodies := map[string]bool{}
	for _, k := range merged {
		// Two may have shrunk to the same.
		if body := source.Func(p.model, "", k.Test); !bodies[body] {
			bodies[body], suite = true, append(suite, p.print("", k.Test, taken, p.focus(k)))
		}
	}
	slices.SortFunc(suite, func(a, b *printed) int { return strings.Compare(a.name, b.name) })
	return suite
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
