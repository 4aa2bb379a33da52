package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
)

// helpers are what tests share. NAME is the name that one has in a file.
var helpers = map[string]string{
	"wantEqual": `func NAME(t *testing.T, got, want interface{}) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}`,
	"wantClose": `func NAME(t *testing.T, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6*math.Abs(want)) {
		t.Fatalf("got %v, want %v", got, want)
	}
}`,
	"wantError": `func NAME(t *testing.T, err error) {
	t.Helper()
	if err == nil {
		t.Fatal("got no error")
	}
}`,
	"wantNoError": `func NAME(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}`,
	"allowLeaks": `// NAME is deferred by a test that has no way to end the goroutines that it starts.
func NAME() {
	if r := recover(); r != nil && !strings.Contains(fmt.Sprint(r), "main bubble goroutine has exited") {
		panic(r)
	}
}`,
	"callLog": `// NAME has a line for each call of a callback.
type NAME struct {
	mu   sync.Mutex
	text string
}

func (l *NAME) add(values ...interface{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += fmt.Sprintln(values...)
}

func (l *NAME) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text
}`,
}

func (p *printer) helper(name string) string { return helperName(p.Model, name) }

func helperName(m *api.Model, name string) string {
	for m.Taken[name] {
		name += "_"
	}
	return name
}

// SuiteComment opens a new suite. It is not Go's mark of generated code, since people are meant to edit the file.
const SuiteComment = `// These tests were written by "sempath go explore --write". They assert what the
// package did then, which may not be what it should do. Edit or delete any of
// them: a later run keeps this file, and adds only what is new.
`

// synctestSince is the first release that has testing/synctest.
const synctestSince = "go1.25"

// File returns a test file that has all of old, which may be nil, and then some
// declarations, with the helpers and imports that they need. Another file of
// the package already declares the names in elsewhere.
func File(m *api.Model, old []byte, decls []string, elsewhere map[string]bool) ([]byte, error) {
	if old == nil {
		old = fmt.Appendf(nil, "package %s_test\n", m.Types.Name())
	}
	text := slices.Concat(old, []byte("\n"+strings.Join(decls, "\n")))
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	shared := maps.Clone(m.Fakes)
	for name, decl := range helpers {
		if name = helperName(m, name); m.Allows("go1.18") {
			decl = strings.ReplaceAll(decl, "interface{}", "any")
		}
		shared[name] = strings.ReplaceAll(decl, "NAME", name) + "\n"
	}
	var missing []string
	for _, name := range unresolved(file) {
		if shared[name] != "" && !elsewhere[name] {
			missing = append(missing, shared[name])
		}
	}
	if len(missing) > 0 {
		return File(m, text, missing, elsewhere)
	}
	for _, name := range unresolved(file) {
		importPath := m.Imports[name]
		if importPath == "" {
			continue
		}
		if importPath == m.Types.Path() && name == m.Types.Name() || name == path.Base(importPath) && importPath != m.Types.Path() {
			name = ""
		}
		astutil.AddNamedImport(fset, file, name, importPath)
	}
	var out bytes.Buffer
	if err := format.Node(&out, fset, file); err != nil {
		return nil, err
	}
	return format.Source(constrained(m, file, groupImports(out.Bytes())))
}

func unresolved(file *ast.File) (names []string) {
	for _, id := range file.Unresolved { //nolint:staticcheck // names that the file does not declare are just what is wanted
		names = append(names, id.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// groupImports puts a blank line between the standard library's imports and the rest, in a block that has none.
func groupImports(text []byte) []byte {
	before, rest, found := strings.Cut(string(text), "\nimport (\n")
	block, after, _ := strings.Cut(rest, ")\n")
	if !found || strings.Contains(block, "\n\n") || strings.Contains(block, "//") {
		return text
	}
	var standard, other string
	for line := range strings.Lines(block) {
		_, quoted, _ := strings.Cut(line, `"`)
		if first, _, _ := strings.Cut(quoted, "/"); strings.Contains(first, ".") {
			other += line
		} else {
			standard += line
		}
	}
	return []byte(before + "\nimport (\n" + standard + "\n" + other + ")\n" + after)
}

// constrained hides a file that uses synctest from the older toolchains that the module allows.
func constrained(m *api.Model, file *ast.File, text []byte) []byte {
	synctest := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote("testing/synctest") })
	head, _, _ := bytes.Cut(text, []byte("\npackage "))
	if !synctest || m.Allows(synctestSince) || bytes.Contains(head, []byte("//go:build ")) {
		return text
	}
	return slices.Concat([]byte("//go:build "+synctestSince+"\n\n"), text)
}

// Declared returns the names that some files declare at package level.
func Declared(files ...*ast.File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		for name := range file.Scope.Objects { //nolint:staticcheck // it is exact for a file's own declarations
			names[name] = true
		}
	}
	return names
}
