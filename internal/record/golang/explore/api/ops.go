package api

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

func (m *Model) addPackageLevel() {
	scope := m.Types.Scope()
	for _, name := range scope.Names() {
		switch obj := scope.Lookup(name).(type) {
		case *types.Func:
			if obj.Exported() {
				m.addFunction(obj)
			}
		case *types.TypeName:
			if named, ok := obj.Type().(*types.Named); ok && obj.Exported() {
				if i, ok := named.Underlying().(*types.Interface); ok && !i.IsMethodSet() {
					continue
				}
				if t, _ := instantiate(named, named.TypeParams()); t != nil {
					m.typeOf(t)
				}
			}
		case *types.Var:
			if !obj.Exported() {
				continue
			}
			// A test could change what any other kind of variable refers to.
			if t := m.typeOf(obj.Type()); t.IsError() || t.Class == Func && t.Short != "" || t.Class == Struct && len(t.Fields) == 0 {
				m.addTemplate(Helper, name, m.importName(m.Types)+"."+name, nil, t)
			}
		}
	}
}

func (m *Model) addFunction(f *types.Func) {
	if !m.callable(f, f.Name()) {
		return
	}
	if m.setsPackageState(f) {
		m.skip("they set package-level state, which later tests would see", f.Name())
		return
	}
	t, args := instantiate(f.Type(), f.Signature().TypeParams())
	var spelled []string
	for _, arg := range args {
		spelled = append(spelled, m.spell(arg))
	}
	if t == nil || slices.Contains(spelled, "") {
		m.skip("no simple types fit their type parameters", f.Name())
		return
	}
	sig := t.(*types.Signature)
	op := &Op{Role: Function, Name: f.Name(), Func: m.importName(m.Types) + "." + f.Name() + brackets(spelled)}
	op.Template, op.Params = op.Func+"("+placeholders(0, sig.Params().Len())+")", m.params(sig.Params())
	m.finish(op, f, sig)
}

// callable reports whether a test may call f, and says why not.
func (m *Model) callable(f *types.Func, name string) bool {
	if decl := m.decls[f.Origin()]; decl != nil && m.Barred(decl) {
		m.skip("they are excluded", name)
		return false
	}
	for v := range f.Signature().Params().Variables() {
		if strings.Contains(v.Type().String(), "testing.T") || strings.Contains(v.Type().String(), "unsafe.Pointer") {
			m.skip("they take a testing.T or an unsafe.Pointer", name)
			return false
		}
	}
	return true
}

func (m *Model) finish(op *Op, f *types.Func, sig *types.Signature) {
	op.Results, op.Variadic = m.params(sig.Results()), sig.Variadic()
	op.Panics, op.Shared = MayPanic(m.decls[f.Origin()]), m.returnsPackageState(f)
	for _, result := range op.Results {
		result.Type.result = true
	}
	m.add(op)
}

// addOpsOf adds the ops that make or use a type.
func (m *Model) addOpsOf(t *Type) {
	if t.Name != "" {
		t.Declare = m.addTemplate(Declare, "", "$0", []*Type{t}, t)
		t.Inspect = m.addTemplate(Inspect, "", "$0", []*Type{t}, t)
		t.Inspect.Getter = true
	}
	if t.Own && t.Class != Interface {
		m.typeOf(types.NewPointer(t.Go))
	}
	if t.Own {
		m.addMethods(t)
	}
	switch {
	case t.Class == Interface:
		m.addFake(t)
	case t.Name == "":
	case t.Class == Struct && t.Own:
		m.addFields(t)
	case t.Class == Struct:
		m.addForeignConstructors(t)
	case t.Class == Chan:
		m.addTemplate(Helper, "make", "make(chan "+t.Elem.Name+", 4)", nil, t)
	}
}

// addOpsOnResult adds the ops that make sense for a type only if the package's code returns one.
func (m *Model) addOpsOnResult(t *Type) {
	switch {
	case t.Class == Interface && !t.Own && !t.IsError() && !t.Is("context", "Context") && !t.Is("reflect", "Type"):
		m.addMethods(t)
	case t.Class == Slice && t.Elem.Base().Own:
		m.addTemplate(Part, "First", "$0[0]", []*Type{t}, t.Elem)
		m.addTemplate(Part, "Second", "$0[1]", []*Type{t}, t.Elem)
	case t.Class == Func && !m.isOption(t):
		op := &Op{Role: Invoke, Name: "Call", Params: slices.Concat([]Param{{Type: t}}, t.Params), Results: t.Results, Variadic: t.Variadic}
		op.Template = "$0(" + placeholders(1, len(op.Params)) + ")"
		m.addSpelled(op)
	case t.Class == Chan && t.Go.Underlying().(*types.Chan).Dir() != types.SendOnly:
		m.addTemplate(Part, "Receive", "<-$0", []*Type{t}, t.Elem)
	}
}

// isOption reports whether functions of a type are for the package to call.
func (m *Model) isOption(t *Type) bool {
	return t.Own && slices.ContainsFunc(m.Ops, func(op *Op) bool {
		return op.Variadic && op.Params[len(op.Params)-1].Type.Elem == t
	})
}

var getterName = text.Pattern(`^(Get|Is|Has|Len|Size|Count|State|String|Bytes|Keys|Value|Name)`)

func (m *Model) addMethods(t *Type) {
	set := types.NewMethodSet(t.Go)
	if t.Class != Interface {
		set = types.NewMethodSet(types.NewPointer(t.Go))
	}
	for selection := range set.Methods() {
		f := selection.Obj().(*types.Func)
		// Those of an embedded mutex and the like are not the package's to test.
		foreign := f.Pkg() != m.Types && t.Class != Interface
		if !f.Exported() || foreign || !m.callable(f, t.Short+"."+f.Name()) {
			continue
		}
		receiver, sig := t, selection.Type().(*types.Signature)
		if types.NewMethodSet(t.Go).Lookup(f.Pkg(), f.Name()) == nil {
			receiver = m.typeOf(types.NewPointer(t.Go))
		}
		op := &Op{Role: Method, Receiver: t.Short, Name: f.Name(), Params: slices.Concat([]Param{{Type: receiver}}, m.params(sig.Params()))}
		op.Template = "$0." + f.Name() + "(" + placeholders(1, len(op.Params)) + ")"
		if receiver.Name != "" {
			op.Func = "(" + receiver.Name + ")." + f.Name()
		}
		m.finish(op, f, sig)
		op.Getter = len(op.Params) == 1 && len(op.Results) > 0 && !op.Results[0].Type.IsError() && f.Name() != "Error" &&
			(getterName().MatchString(f.Name()) || m.onlyReads(f))
	}
}

func (m *Model) addFields(t *Type) {
	pointer := m.typeOf(types.NewPointer(t.Go))
	if types.NewMethodSet(pointer.Go).Len() == 0 {
		return
	}
	for _, f := range t.Fields {
		if op := m.addTemplate(Assign, "Set"+f.Name, "$0."+f.Name+" = $1", []*Type{pointer, f.Type}); op != nil {
			op.Receiver, op.Params[1].Name = t.Short, f.Name
		}
		if held := f.Type.Base(); held.Own && (f.Type.Nilable() || held.Class == Struct) || f.Type.Class == Slice && f.Type.Elem.Base().Own {
			f.Type.result = true
			m.addTemplate(Part, f.Name, "$0."+f.Name, []*Type{pointer}, f.Type)
		}
	}
}

// addForeignConstructors lets tests make a struct of another package that has hidden state.
func (m *Model) addForeignConstructors(t *Type) {
	named, ok := t.Go.(*types.Named)
	if !ok || t.Whole || named.TypeArgs().Len() > 0 || slices.Contains(reserved, named.Obj().Pkg().Path()) || !m.wanted(t) {
		return
	}
	pkg := named.Obj().Pkg()
	if whole, err := m.Importer.Import(pkg.Path()); err == nil {
		pkg = whole
	}
	for _, name := range []string{"New", "New" + t.Short} {
		f, ok := pkg.Scope().Lookup(name).(*types.Func)
		if !ok || f.Signature().TypeParams().Len() > 0 || f.Signature().Results().Len() != 1 || pkg.Path() == "os" {
			continue
		}
		if results := m.params(f.Signature().Results()); results[0].Type.Base() == t {
			op := &Op{Role: Helper, Name: name, Func: m.importName(pkg) + "." + name, Results: results, Variadic: f.Signature().Variadic()}
			op.Params = m.params(f.Signature().Params())
			op.Template = op.Func + "(" + placeholders(0, len(op.Params)) + ")"
			m.add(op)
		}
	}
}

// wanted reports whether a function or a method takes a t.
func (m *Model) wanted(t *Type) bool {
	return slices.ContainsFunc(m.Ops, func(op *Op) bool {
		return (op.Own() || op.Role == Assign) && slices.ContainsFunc(op.Params, func(p Param) bool { return p.Type.Base() == t })
	})
}

// maxFakeMethods bounds the interfaces that tests implement.
const maxFakeMethods = 8

// addFake declares a struct of callbacks that implements a small interface.
func (m *Model) addFake(t *Type) {
	methods := slices.Collect(t.Go.Underlying().(*types.Interface).Methods())
	if t.Name == "" || t.Short == "" || t.IsError() || t.Is("context", "Context") || len(methods) == 0 || len(methods) > maxFakeMethods {
		return
	}
	name := "fake" + t.Short
	for n := 2; m.Fakes[name] != "" || m.Taken[name]; n++ {
		name = fmt.Sprint("fake", t.Short, n)
	}
	op := &Op{Role: Fake, Name: name, Results: []Param{{Type: t}}}
	var fields, keys, bodies []string
	for i, method := range methods {
		sig := method.Signature()
		if !method.Exported() || m.spell(sig) == "" {
			return
		}
		f := m.typeOf(types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic()))
		op.Params = append(op.Params, Param{method.Name(), f, i})
		fields, keys = append(fields, "on"+method.Name()+" "+f.Name), append(keys, fmt.Sprintf("on%s: $%d", method.Name(), i))
		bodies = append(bodies, fmt.Sprintf("func (f %s) %s%s", name, method.Name(),
			forward(f.Params, f.Results, f.Variadic, "f.on"+method.Name()+"("+placeholders(0, len(f.Params))+")")))
	}
	m.Fakes[name] = fmt.Sprintf("// %s is a %s made of callbacks.\ntype %[1]s struct {\n%[3]s\n}\n\n%[4]s\n",
		name, t.Name, strings.Join(fields, "\n"), strings.Join(bodies, "\n"))
	op.Template = name + "{\n" + strings.Join(keys, ",\n") + ",\n}"
	m.addSpelled(op)
}

// Placeholder matches $0 and the like in a template.
var Placeholder = text.Pattern(`\$\d+`)

// forward spells the signature and the body of a function that does what a template says.
func forward(params, results []Param, variadic bool, template string) string {
	params = slices.Clone(params)
	for i := range params {
		params[i].Name = fmt.Sprint("a", i)
	}
	body := Placeholder().ReplaceAllStringFunc(template, func(placeholder string) string {
		if name := "a" + placeholder[1:]; !variadic || name != params[len(params)-1].Name {
			return name
		}
		return "a" + placeholder[1:] + "..."
	})
	if len(results) > 0 {
		body = "return " + body
	}
	return Signature(Declared(params, variadic, func(p Param) string { return p.Name }), Declared(results, false, Unnamed)) + " { " + body + " }"
}

func (m *Model) addTemplate(role Role, name, template string, params []*Type, results ...*Type) *Op {
	op := &Op{Role: role, Name: name, Template: template}
	for i, t := range params {
		op.Params = append(op.Params, Param{Type: t, Index: i})
	}
	for i, t := range results {
		op.Results = append(op.Results, Param{Type: t, Index: i})
	}
	return m.addSpelled(op)
}

// addSpelled makes an op's function from its template, so that what runs is what is printed. It needs every type's name.
func (m *Model) addSpelled(op *Op) *Op {
	if slices.ContainsFunc(slices.Concat(op.Params, op.Results), func(p Param) bool { return p.Type.Name == "" }) {
		return nil
	}
	op.Func = "func" + forward(op.Params, op.Results, op.Variadic, op.Template)
	return m.add(op)
}

// addFuzzTargets adds each fuzz target that gives Fuzz a function literal.
func (m *Model) addFuzzTargets() {
	for _, file := range m.Tests {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Recv != nil || decl.Body == nil || !strings.HasPrefix(decl.Name.Name, "Fuzz") || m.Barred(decl) {
				continue
			}
			op := &Op{Role: Fuzz, Name: decl.Name.Name, Func: decl.Name.Name}
			if file.Name.Name == m.Types.Name() {
				op.Func = m.importName(m.Types) + "." + op.Name
			}
			if op.Params = m.fuzzParams(decl); len(op.Params) > 0 {
				op.Template = "f.Add(" + placeholders(0, len(op.Params)) + ")"
				m.add(op)
			}
		}
	}
}

func (m *Model) fuzzParams(decl *ast.FuncDecl) (params []Param) {
	for n := range ast.Preorder(decl.Body) {
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || !strings.HasSuffix(types.ExprString(call.Fun), ".Fuzz") {
			continue
		}
		literal, ok := call.Args[0].(*ast.FuncLit)
		if !ok || len(literal.Type.Params.List) == 0 {
			return nil
		}
		for _, field := range literal.Type.Params.List[1:] {
			t := m.eval(types.ExprString(field.Type))
			if t == nil {
				return nil
			}
			for range max(len(field.Names), 1) {
				params = append(params, Param{Type: t, Index: len(params)})
			}
		}
		break
	}
	return params
}
