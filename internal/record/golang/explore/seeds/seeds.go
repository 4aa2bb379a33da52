// Package seeds gathers the values from which arguments are made: the
// constants of a package's source, and the literals of each of its tests.
package seeds

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sempath/sempath/internal/text"
)

// MaxText bounds the length of a seed, and of any generated text.
const MaxText = 2048

// Pool is some values, each once.
type Pool struct {
	Texts     []string
	Ints      []int64
	Floats    []float64
	Durations []int64
	Bytes     bool // some text was written as a []byte
	seen      map[string]bool
}

// Place is an argument of the functions that have some name, or with Arg -1 a field.
type Place struct {
	Name string
	Arg  int
}

// Theme is the literals of one test. Values that were written together tend to work together.
type Theme struct {
	Pool
	At map[Place]*Pool
	// Calls has, by the name of the function, the arguments of each call that has several literals. The others are unknown.
	Calls map[string][][]constant.Value
	// Fields names those that its struct literals set.
	Fields map[string]bool
}

func newTheme() *Theme {
	return &Theme{At: map[Place]*Pool{}, Calls: map[string][][]constant.Value{}, Fields: map[string]bool{}}
}

// Seeds is all that was gathered.
type Seeds struct {
	Source Pool
	Themes []*Theme
	Tests  Theme // of all the tests
}

func (p *Pool) add(v constant.Value, duration bool) {
	key := v.ExactString() + strconv.FormatBool(duration)
	if p.seen[key] {
		return
	}
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	p.seen[key] = true
	n, exact := constant.Int64Val(constant.ToInt(v))
	switch {
	case v.Kind() == constant.String:
		text := constant.StringVal(v)
		p.Texts = append(p.Texts, text[:min(len(text), MaxText)])
	case exact && duration:
		p.Durations = append(p.Durations, n)
	case exact:
		p.Ints = append(p.Ints, n)
	case v.Kind() == constant.Float:
		f, _ := constant.Float64Val(v)
		p.Floats = append(p.Floats, f)
	}
}

// Gather reads a package's checked files, its parsed tests, and the small files in dir's testdata.
func Gather(files []*ast.File, info *types.Info, tests []*ast.File, dir string) *Seeds {
	s := &Seeds{Tests: *newTheme()}
	for _, file := range files {
		s.source(file, info)
	}
	for _, file := range tests {
		for _, decl := range file.Decls {
			g := gatherer{all: &s.Tests, own: newTheme(), entered: map[ast.Node]bool{}}
			if g.walk(decl); len(g.own.seen) > 0 {
				s.Themes = append(s.Themes, g.own)
			}
		}
	}
	s.testdata(filepath.Join(dir, "testdata"))
	return s
}

// prose matches the functions whose texts are for people.
var prose = text.Pattern(`^(panic|errors\.New|.*\.(Errorf|Fatalf?|Logf?|Skipf?|Printf|Println|Panicf|Wrapf?)|[tb]\.Error)$`)

func (s *Seeds) source(file *ast.File, info *types.Info) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.CallExpr:
			if prose().MatchString(types.ExprString(n.Fun)) {
				return false
			}
		}
		e, ok := n.(ast.Expr)
		if !ok || info.Types[e].Value == nil {
			return true
		}
		t := info.Types[e]
		s.Source.add(t.Value, t.Type.String() == "time.Duration")
		if literal, ok := e.(*ast.BasicLit); ok && literal.Kind == token.CHAR {
			char, _ := constant.Int64Val(t.Value)
			s.Source.add(constant.MakeString(string(rune(char))), false)
		}
		return false
	})
}

// gatherer reads one declaration of a test file.
type gatherer struct {
	all, own *Theme
	entered  map[ast.Node]bool
}

func (g *gatherer) walk(root ast.Node) {
	if g.entered[root] {
		return
	}
	g.entered[root] = true
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec, *ast.Field:
			return false
		case *ast.Ident: // a table or a document that is declared outside the test
			if spec, ok := declaration(n).(*ast.ValueSpec); ok {
				g.walk(spec)
			}
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok {
				g.note(n.Value, &Place{key.Name, -1})
				g.own.Fields[key.Name] = true
			}
		case *ast.CallExpr:
			name := types.ExprString(n.Fun)
			if prose().MatchString(name) {
				return false
			}
			if strings.HasSuffix(name, ".Run") && len(n.Args) == 2 {
				g.walk(n.Args[1])
				return false
			}
			if decl, ok := root.(*ast.FuncDecl); ok && name == "f.Add" {
				name = decl.Name.Name
			}
			g.noteCall(name[strings.LastIndex(name, ".")+1:], n.Args)
		}
		e, ok := n.(ast.Expr)
		return !ok || !g.note(e, nil)
	})
}

func (g *gatherer) noteCall(name string, args []ast.Expr) {
	values, known := make([]constant.Value, len(args)), 0
	for i, arg := range args {
		if values[i], _ = evaluate(arg, 0); g.note(arg, &Place{name, i}) {
			known++
		}
	}
	if known > 1 {
		g.all.Calls[name], g.own.Calls[name] = append(g.all.Calls[name], values), append(g.own.Calls[name], values)
	}
}

// note adds the value of e, if it is plain to see.
func (g *gatherer) note(e ast.Expr, at *Place) bool {
	v, duration := evaluate(e, 0)
	if v.Kind() == constant.Unknown {
		return false
	}
	for _, theme := range []*Theme{g.all, g.own} {
		if theme.add(v, duration); at != nil {
			if theme.At[*at] == nil {
				theme.At[*at] = &Pool{}
			}
			theme.At[*at].add(v, duration)
			if call, ok := e.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "[]byte" {
				theme.At[*at].Bytes = true
			}
		}
	}
	return true
}

func declaration(id *ast.Ident) ast.Node {
	if id.Obj == nil { //nolint:staticcheck // it is exact for what the file itself declares
		return nil
	}
	decl, _ := id.Obj.Decl.(ast.Node) //nolint:staticcheck // likewise
	return decl
}

var units = map[string]time.Duration{
	"time.Nanosecond": time.Nanosecond, "time.Microsecond": time.Microsecond, "time.Millisecond": time.Millisecond,
	"time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour,
}

// evaluate folds literals, and the variables that were declared with them. Bytes come out as a string.
func evaluate(e ast.Expr, depth int) (v constant.Value, duration bool) {
	const maxDepth = 20
	if depth++; depth > maxDepth {
		return constant.MakeUnknown(), false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if e.Kind != token.IMAG {
			return constant.MakeFromLiteral(e.Value, e.Kind, 0), false
		}
	case *ast.SelectorExpr:
		if unit, ok := units[types.ExprString(e)]; ok {
			return constant.MakeInt64(int64(unit)), true
		}
	case *ast.Ident:
		if value := initialValue(e); value != nil {
			return evaluate(value, depth)
		}
	case *ast.UnaryExpr:
		if v, duration = evaluate(e.X, depth); e.Op == token.SUB && v.Kind() != constant.String {
			return constant.UnaryOp(e.Op, v, 0), duration
		}
	case *ast.BinaryExpr:
		x, left := evaluate(e.X, depth)
		y, right := evaluate(e.Y, depth)
		texts := x.Kind() == constant.String
		if texts == (y.Kind() == constant.String) && (e.Op == token.ADD || e.Op == token.MUL && !texts) {
			return constant.BinaryOp(x, e.Op, y), left || right
		}
	case *ast.CallExpr:
		if name := types.ExprString(e.Fun); len(e.Args) == 1 && slices.Contains([]string{"[]byte", "string", "strings.NewReader", "bytes.NewReader"}, name) {
			return evaluate(e.Args[0], depth)
		}
	case *ast.CompositeLit:
		return bytesOf(e, depth), false
	}
	return constant.MakeUnknown(), false
}

func initialValue(id *ast.Ident) ast.Expr {
	switch decl := declaration(id).(type) {
	case *ast.ValueSpec:
		if len(decl.Names) == 1 && len(decl.Values) == 1 {
			return decl.Values[0]
		}
	case *ast.AssignStmt:
		if len(decl.Lhs) == 1 {
			return decl.Rhs[0]
		}
	}
	return nil
}

// bytesOf reads []byte{...}, or {0x01, ...} within a table.
func bytesOf(literal *ast.CompositeLit, depth int) constant.Value {
	var text []byte
	for _, elem := range literal.Elts {
		v, _ := evaluate(elem, depth)
		n, exact := constant.Int64Val(constant.ToInt(v))
		if !exact || n < 0 || n > 255 {
			return constant.MakeUnknown()
		}
		text = append(text, byte(n))
	}
	if len(text) == 0 || literal.Type == nil && !strings.HasPrefix(types.ExprString(literal.Elts[0]), "0x") ||
		literal.Type != nil && types.ExprString(literal.Type) != "[]byte" {
		return constant.MakeUnknown()
	}
	return constant.MakeString(string(text))
}

// testdata makes a theme of small files, and of the texts in a fuzz corpus.
func (s *Seeds) testdata(dir string) {
	const maxFiles = 200
	theme := &Theme{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // there may be none
		if err != nil || len(theme.Texts) >= maxFiles {
			return fs.SkipAll
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxText {
			return nil
		}
		content, _ := os.ReadFile(path)
		texts := []string{string(content)}
		if corpus, ok := strings.CutPrefix(string(content), "go test fuzz v1\n"); ok {
			texts = nil
			for line := range strings.Lines(corpus) {
				_, quoted, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(line), ")"), "(")
				if text, err := strconv.Unquote(quoted); err == nil {
					texts = append(texts, text)
				}
			}
		}
		for _, text := range texts {
			theme.add(constant.MakeString(text), false)
			s.Tests.add(constant.MakeString(text), false)
		}
		return nil
	})
	if len(theme.Texts) > 0 {
		s.Themes = append(s.Themes, theme)
	}
}
