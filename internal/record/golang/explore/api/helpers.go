package api

import (
	"go/token"
	"go/types"
	"slices"
)

// helpers make the values that APIs commonly take from the standard library. start is when the test began.
var helpers = []struct{ template, signature string }{
	{"strings.NewReader($0)", "func(string) *strings.Reader"},
	{"bytes.NewReader($0)", "func([]byte) *bytes.Reader"},
	{"iotest.OneByteReader(strings.NewReader($0))", "func(string) io.Reader"},
	// DataErrReader alone never returns from a read of no bytes.
	{"iotest.OneByteReader(iotest.DataErrReader(strings.NewReader($0)))", "func(string) io.Reader"},
	{"io.MultiReader(strings.NewReader($0), iotest.ErrReader(io.ErrClosedPipe))", "func(string) io.Reader"},
	{"io.NopCloser(strings.NewReader($0))", "func(string) io.ReadCloser"},
	{"bytes.NewBufferString($0)", "func(string) *bytes.Buffer"},
	{"new(bytes.Buffer)", "func() *bytes.Buffer"},
	{`errors.New("failure")`, "func() error"},
	{"io.EOF", "func() error"},
	{"context.Background()", "func() context.Context"},
	{"context.WithCancel(context.Background())", "func() (context.Context, context.CancelFunc)"},
	{"context.WithTimeout(context.Background(), $0)", "func(time.Duration) (context.Context, context.CancelFunc)"},
	{"start.Add($0)", "func(time.Duration) time.Time"},
	{"time.Now()", "func() time.Time"},
}

// anyTypes are what tests put in an empty interface. The struct is for functions that fill one.
var anyTypes = []string{
	"string", "int", "string", "int", "[]byte", "bool", "float64", "int64", "uint8", "[]string", "[]any", "map[string]any", "*string", "*int", "*any",
	"*struct{Name string; Count int; On bool; Ratio float64; List []string}",
}

// eval returns a type that is spelled with the StandardImports, or nil.
func (m *Model) eval(spelled string) *Type {
	if t := m.check(spelled); t != nil {
		return m.typeOf(t)
	}
	return nil
}

// check is eval, but leaves the type out of the table.
func (m *Model) check(spelled string) types.Type {
	scope := types.NewPackage("", "")
	for _, path := range StandardImports {
		pkg := m.Types
		if path != pkg.Path() {
			pkg, _ = m.Importer.Import(path) // if it fails, so does what names it
		}
		if pkg != nil {
			scope.Scope().Insert(types.NewPkgName(token.NoPos, scope, pkg.Name(), pkg))
		}
	}
	t, err := types.Eval(token.NewFileSet(), scope, token.NoPos, spelled)
	if err != nil || !t.IsType() {
		return nil
	}
	return t.Type
}

func (m *Model) addHelpers() {
	for _, h := range helpers {
		if f := m.eval(h.signature); f != nil {
			m.addSpelled(&Op{Role: Helper, Template: h.template, Params: f.Params, Results: f.Results})
		}
	}
	for _, spelled := range anyTypes {
		m.Table[0].Dynamic = append(m.Table[0].Dynamic, m.eval(spelled))
	}
	for _, spelled := range m.taggedStructs() {
		if t := m.eval(spelled); t != nil && t.Name != "" {
			m.Tagged = append(m.Tagged, t)
		}
	}
	if buffer := m.eval("*bytes.Buffer"); buffer != nil && !buffer.Elem.Own {
		m.addTemplate(Part, "String", "$0.String()", []*Type{buffer}, m.eval("string")).Getter = true
	}
	if cancel := m.eval("context.CancelFunc"); cancel != nil {
		m.addTemplate(Part, "Cancel", "$0()", []*Type{cancel})
	}
	timed := slices.ContainsFunc(m.Types.Imports(), func(p *types.Package) bool { return p.Path() == "time" || p.Path() == "context" })
	if duration := m.eval("time.Duration"); timed && duration != nil {
		m.Sleep = m.addTemplate(Helper, "Sleep", "time.Sleep($0)", []*Type{duration})
		m.Elapsed = m.addTemplate(Helper, "Elapsed", "time.Since(start)", nil, duration)
		m.Elapsed.Shared = true
	}
}

// instantiate gives a generic type or function the first simple type arguments that fit. Keys are strings, if they can be.
func instantiate(generic types.Type, params *types.TypeParamList) (types.Type, []types.Type) {
	if params.Len() == 0 {
		return generic, nil
	}
	integer, text := types.Typ[types.Int], types.Typ[types.String]
	const room = 2000
	args, tries := make([]types.Type, params.Len()), 0
	var fit func(i int) types.Type
	fit = func(i int) types.Type {
		if i == len(args) {
			tries++
			t, _ := types.Instantiate(nil, generic, args, true) // nil if they do not fit
			return t
		}
		candidates := []types.Type{
			integer, text, types.Typ[types.Float64], types.Typ[types.Uint], types.NewSlice(integer), types.NewSlice(types.Typ[types.Byte]), types.NewMap(text, integer),
		}
		if params.At(i).Obj().Name()[0] == 'K' {
			candidates[0], candidates[1] = text, integer
		}
		if constraint, ok := types.Unalias(params.At(i).Constraint()).(*types.Named); ok && constraint.TypeArgs().Len() == 0 &&
			constraint.Underlying().(*types.Interface).IsMethodSet() {
			candidates = append(candidates, constraint)
		}
		for _, args[i] = range candidates {
			if t := fit(i + 1); t != nil || tries > room {
				return t
			}
		}
		return nil
	}
	return fit(0), args
}
