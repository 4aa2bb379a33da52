package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// version returns a recording of a package with one function, after some edits to its description.
func version(t *testing.T, ran byte, edits ...func(*Package, *Func)) *Recording {
	p := &Package{Path: "p", K: 1, Cells: 2, Build: "linux", Sources: map[string]string{"p": "1", "q": "1"}, Files: []File{{
		Name: "p.go", Funcs: []Func{{Name: "p.F", Sum: "text", K: 1, Constants: "5", Labels: []Label{{Kind: "entry", Next: End, Final: true}}}},
	}}}
	for _, edit := range edits {
		edit(p, &p.Files[0].Funcs[0])
	}
	head, err := NewHead(p)
	require.NoError(t, err)
	return &Recording{Package: p, Head: head, Cells: []byte{ran, 0}}
}

func TestWhichOlderWordsCount(t *testing.T) {
	type edit = func(*Package, *Func)
	var (
		moved      = func(_ *Package, f *Func) { f.Line = 9 }
		text       = func(_ *Package, f *Func) { f.Sum = "other" }
		constant   = func(_ *Package, f *Func) { f.Constants = "9" }
		system     = func(p *Package, _ *Func) { p.Build = "windows" }
		dependency = func(p *Package, _ *Func) { p.Sources["q"] = "2" }
		imports    = func(p *Package, _ *Func) { p.Sources = map[string]string{"p": "1", "w": "1"} }
		format1    = func(p *Package, f *Func) { p.Build, p.Sources, f.Constants = "", nil, "" }
	)
	for name, c := range map[string]struct {
		edits  []edit
		counts bool
	}{
		"moved":                           {[]edit{moved, dependency}, true},
		"edited":                          {[]edit{text}, false},
		"a constant edited":               {[]edit{constant}, false},
		"a constant of another system":    {[]edit{constant, system, imports}, true},
		"a constant edited, and a system": {[]edit{constant, system, dependency}, false},
		"format 1":                        {[]edit{format1}, true},
	} {
		packages, _ := current([]*Recording{version(t, 0), version(t, 1, c.edits...)})
		assert.Equal(t, c.counts, len(packages[0].files[0].funcs[0].samples) == 2, name)
		assert.Equal(t, c.counts, packages[0].setAside == nil, name)
	}
}

func TestWhatNoBuildMeasuresIsNamed(t *testing.T) {
	linux := version(t, 0, func(p *Package, _ *Func) { p.Others = []string{"made_windows.go", "p_plan9.go", "p_windows.go"} })
	windows := version(t, 0, func(p *Package, _ *Func) {
		p.Others, p.Files[0].Name, p.Skipped = []string{"p.go", "p_plan9.go"}, "p_windows.go", []Skipped{{"made_windows.go", "generated"}}
	})
	asked := &Recording{Package: &Package{Unbuilt: true, Skipped: []Skipped{{"p", "not built"}, {"q", "not built"}}}}
	packages, unbuilt := current([]*Recording{asked, linux, windows})
	require.Len(t, packages, 1)
	assert.Len(t, packages[0].files, 2)
	assert.Equal(t, []Skipped{{"made_windows.go", "generated"}, {"p_plan9.go", Excluded}}, packages[0].skipped)
	assert.Equal(t, []Skipped{{"q", "not built"}}, unbuilt)
}

func TestSpanOfTwoCalls(t *testing.T) {
	// if a {}; switch { case b: if c {}; case d: ; default: }
	u := Unit{function: &function{Func: &Func{Handler: true, Labels: []Label{
		{At: 0, Next: 1}, {At: 0, Next: 1}, {At: 1, Next: 2, Line: 7}, {At: 1, Next: 0}, {At: 1, Next: 0}, {At: 2, Next: 0}, {At: 2, Next: 0},
	}}}}
	first, k := u.spanOfTwoCalls()
	assert.Equal(t, 7, first.Line)
	assert.Equal(t, 4, k) // b, c, a, and the next event
}
