package api

import (
	"fmt"
	"go/token"
	"go/types"
	"go/version"
	"path"
	"slices"
	"strconv"
	"strings"
)

// reserved has the standard packages that tests may use whatever the API is.
var reserved = []string{
	"bytes", "context", "errors", "fmt", "io", "math", "reflect", "strings", "sync", "testing", "testing/iotest", "testing/synctest", "time",
}

// StandardImports lists the standard packages whose types the Importer must have.
var StandardImports = []string{"bytes", "context", "io", "strings", "testing", "time"}

func (m *Model) reserveImports() {
	for _, importPath := range reserved {
		m.Imports[path.Base(importPath)], m.names[importPath] = importPath, path.Base(importPath)
	}
	m.importName(m.Types)
}

func (m *Model) importName(pkg *types.Package) string {
	if name, ok := m.names[pkg.Path()]; ok {
		return name
	}
	name := pkg.Name()
	if name == "main" && token.IsIdentifier(path.Base(pkg.Path())) {
		name = path.Base(pkg.Path())
	}
	for base, n := name, 1; m.Imports[name] != "" || m.Taken[name] || slices.Contains([]string{"main", "t", "f", "start", "calls"}, name); n++ {
		name = base + "pkg" + strings.TrimPrefix(strconv.Itoa(n), "1")
	}
	m.Imports[name], m.names[pkg.Path()] = pkg.Path(), name
	return name
}

// importable applies the go command's rule for internal packages.
func (m *Model) importable(pkg *types.Package) bool {
	importPath := "/" + pkg.Path() + "/"
	if i := strings.LastIndex(importPath, "/internal/"); i >= 0 {
		return i > 0 && strings.HasPrefix("/"+m.Types.Path()+"/", importPath[:i+1])
	}
	return pkg == m.Types || !strings.Contains(importPath, "/vendor/") && pkg.Path() != "C" && pkg.Path() != "unsafe"
}

// Allows reports whether tests may use what came with a version of Go.
func (m *Model) Allows(release string) bool {
	return m.Language == "" || version.Compare(version.Lang(m.Language), release) >= 0
}

// spell returns a type as a test would write it, or nothing if a test cannot.
func (m *Model) spell(t types.Type) string {
	const cannot = "\x00"
	var spell func(types.Type) string
	spell = func(t types.Type) string {
		switch t := types.Unalias(t).(type) {
		case *types.Basic:
			if t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer {
				return t.Name()
			}
		case *types.Named:
			obj := t.Obj()
			if obj.Pkg() == nil {
				return obj.Name()
			}
			if obj.Exported() && obj.Parent() == obj.Pkg().Scope() && m.importable(obj.Pkg()) {
				var args []string
				for arg := range t.TypeArgs().Types() {
					args = append(args, spell(arg))
				}
				return m.importName(obj.Pkg()) + "." + obj.Name() + brackets(args)
			}
		case *types.Pointer:
			return "*" + spell(t.Elem())
		case *types.Slice:
			return "[]" + spell(t.Elem())
		case *types.Array:
			return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem()))
		case *types.Map:
			return "map[" + spell(t.Key()) + "]" + spell(t.Elem())
		case *types.Chan:
			if _, nested := t.Elem().(*types.Chan); !nested {
				return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + spell(t.Elem())
			}
		case *types.Signature:
			return "func" + signature(t, spell)
		case *types.Interface:
			if t.Empty() && m.Allows("go1.18") {
				return "any"
			}
			var methods []string
			for method := range t.Methods() {
				if methods = append(methods, method.Name()+signature(method.Signature(), spell)); !method.Exported() {
					return cannot
				}
			}
			return "interface{" + strings.Join(methods, "; ") + "}"
		case *types.Struct:
			var fields []string
			for i := range t.NumFields() {
				if f := t.Field(i); !f.Exported() || f.Embedded() || t.Tag(i) != "" && !strconv.CanBackquote(t.Tag(i)) || strings.Contains(t.Tag(i), "$") {
					return cannot
				}
				fields = append(fields, t.Field(i).Name()+" "+spell(t.Field(i).Type()))
				if t.Tag(i) != "" {
					fields[i] += " `" + t.Tag(i) + "`"
				}
			}
			return "struct{" + strings.Join(fields, "; ") + "}"
		}
		return cannot
	}
	if spelled := spell(t); !strings.Contains(spelled, cannot) {
		return spelled
	}
	return ""
}

func brackets(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return "[" + strings.Join(args, ", ") + "]"
}

func signature(sig *types.Signature, spell func(types.Type) string) string {
	var params, results []string
	for v := range sig.Params().Variables() {
		params = append(params, spell(v.Type()))
	}
	for v := range sig.Results().Variables() {
		results = append(results, spell(v.Type()))
	}
	if sig.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	return Signature(params, results)
}

// Signature joins parameters and results.
func Signature(params, results []string) string {
	text := "(" + strings.Join(params, ", ") + ")"
	if len(results) > 1 {
		return text + " (" + strings.Join(results, ", ") + ")"
	}
	return strings.TrimSpace(text + " " + strings.Join(results, ""))
}

// Declared spells parameters with names, and the last with dots if it is variadic.
func Declared(params []Param, variadic bool, name func(Param) string) (spelled []string) {
	for i, p := range params {
		t := p.Type.Name
		if variadic && i == len(params)-1 {
			t = "..." + p.Type.Elem.Name
		}
		spelled = append(spelled, strings.TrimSpace(name(p)+" "+t))
	}
	return spelled
}

// Unnamed is a name for Declared that leaves all names out.
func Unnamed(Param) string { return "" }

// placeholders returns "$from, ..., $to-1".
func placeholders(from, to int) string {
	var all []string
	for i := from; i < to; i++ {
		all = append(all, "$"+strconv.Itoa(i))
	}
	return strings.Join(all, ", ")
}
