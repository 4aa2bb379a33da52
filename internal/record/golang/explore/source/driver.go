package source

import (
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked"
)

// Link says what a driver hands to its worker.
type Link struct {
	Cells string // the import path of the package's cells
	Sites int
	// Ops says whether to list the ops. Without them, the worker runs only Tests.
	Ops   bool
	Tests []string
}

// Driver returns a file of the package's external tests that makes their binary a worker.
func Driver(m *api.Model, link Link) ([]byte, error) {
	var b strings.Builder
	fmt.Fprintf(&b, `
func init() { _sempathWorker.Start(_sempathDriver()) }

func _sempathDriver() (d _sempathWorker.Driver) {
var start time.Time
d.Start, d.Cells, d.Forget, d.Sites = &start, _sempathCells.Early[:], _sempathCells.Forget, %d
d.Tests = map[string]any{
`, link.Sites)
	for _, name := range link.Tests {
		fmt.Fprintf(&b, "%q: %[1]s,\n", name)
	}
	b.WriteString("}\n")
	if link.Ops {
		writeOps(&b, m)
	}
	b.WriteString("return d\n}\n")
	body := b.String()
	if link.Ops { // under names of their own, since the suite may have older ones
		for _, name := range slices.Sorted(maps.Keys(m.Fakes)) {
			body += m.Fakes[name]
		}
		for name := range m.Fakes {
			body = strings.NewReplacer("return "+name+"{", "return _"+name+"{", "type "+name+" ", "type _"+name+" ", "(f "+name+")", "(f _"+name+")").Replace(body)
		}
	}
	head := fmt.Sprintf("//go:build %s\n\npackage %s_test\nimport _sempathWorker %q\nimport _sempathCells %q\n", synctestSince, m.Types.Name(), linked.Worker, link.Cells)
	file, err := parser.ParseFile(token.NewFileSet(), "", head+body, 0)
	if err != nil {
		return nil, err
	}
	for _, name := range unresolved(file) {
		if importPath := m.Imports[name]; importPath != "" {
			head += fmt.Sprintf("import %s %q\n", name, importPath)
		}
	}
	return []byte(head + body), nil
}

func writeOps(b *strings.Builder, m *api.Model) {
	b.WriteString("d.Types = []any{\n")
	for _, t := range m.Table {
		if t.Name == "" {
			b.WriteString("nil,\n")
		} else {
			fmt.Fprintf(b, "(*(%s))(nil),\n", t.Name)
		}
	}
	b.WriteString("}\nd.Ops = []_sempathWorker.Op{\n")
	for _, op := range m.Ops {
		how := "Func: " + op.Func
		switch {
		case op.Role == api.Fuzz:
			how = "Fuzz: " + op.Func
		case op.Func == "":
			how = fmt.Sprintf("Method: _sempathWorker.ByName(%q)", op.Name)
		case op.Role == api.Declare, op.Role == api.Inspect: // a function for each of them would double the time to compile
			how = fmt.Sprintf("Func: _sempathWorker.Identity(d.Types[%d])", op.Results[0].Type.ID)
		}
		fmt.Fprintf(b, "{%s, Own: %t},\n", how, op.Own())
	}
	b.WriteString("}\n")
}
