package instrument

import (
	"go/types"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record"
)

// instrumented takes a package of one file with no imports, whose line 2 is the first of source.
func instrumented(t *testing.T, source string, k int, handlers ...string) (*Result, error) {
	opts := Options{K: k, Cells: "cells"}
	for _, value := range handlers {
		flag, err := ParseHandler(value)
		require.NoError(t, err)
		opts.Handlers = append(opts.Handlers, flag)
	}
	return Package(Source{
		Path: "example.com/p", Files: []File{{Path: "/p.go", Name: "p.go", Content: []byte("package p\n" + source)}},
		Sizes: types.SizesFor("gc", "amd64"), Digest: func(string) string { return "" },
	}, opts)
}

// rewritten spells the prefix of inserted names as _.
func rewritten(r *Result) string {
	return regexp.MustCompile(`_sempath[0-9a-f]{12}`).ReplaceAllString(string(r.Files["/p.go"]), "_")
}

func TestProbesAddNoLine(t *testing.T) {
	r, err := instrumented(t, "func f(a func() bool) {\n\tfor a() {\n\t\tif a() { break }\n\t}\n}", 1)
	require.NoError(t, err)
	assert.Equal(t, `package p; import _ "cells"
func f(a func() bool) {_skip := 0;
	for a() {_.Mark(0);
		if a() {_.Mark(2); _skip = 1;break } else {_.Mark(3);}
	};if _skip == 0 {_.Mark(1);} else {_skip = 0};
}`, rewritten(r))
}

func TestAProbeIsLeftOutOnlyIfTheNextMustShowIt(t *testing.T) {
	for condition, probes := range map[string]int{"n > 1": 3, "9/n > 1": 4} {
		r, err := instrumented(t, "func f(n int) { if n >= 0 { if "+condition+" {} } }", 3)
		require.NoError(t, err)
		assert.Equal(t, probes, strings.Count(rewritten(r), "_.Mark("), condition)
	}
}

func TestWhereAHandlersWindowLives(t *testing.T) {
	const source = "type T struct{}\nfunc (t *T) method(u *T) { if u == t {} }\nfunc plain(n int, conn *T) { if n > 0 {} }"
	for flag, want := range map[string]struct{ begin, says string }{
		"p.(*T).method":   {"BeginOn(t)", ""},
		"method=u":        {"BeginOn(u)", ""},
		"p.plain=conn":    {"BeginOn(conn)", ""},
		"com/p.plain$":    {"Begin()", "p.go:4:1: p.plain has no pointer receiver, so its window lives with the process and joins all its calls; name the parameter that has the state, as in --handler 'plain$=conn'"},
		"plain=n":         {"", "p.go:4:1: the parameter n is not a pointer, so no window can live with it; name one that is, or none"},
		"plain=something": {"", "p.go:4:1: p.plain has no parameter something; name the pointer parameter that has the state, or none"},
	} {
		r, err := instrumented(t, source, 2, flag)
		if want.begin == "" {
			assert.EqualError(t, err, want.says)
			continue
		}
		require.NoError(t, err)
		assert.Contains(t, rewritten(r), want.begin)
		assert.Equal(t, want.says, strings.Join(r.Warnings, "\n"))
	}
	_, err := ParseHandler("plain=")
	assert.ErrorContains(t, err, "needs the name of a parameter")
}

func TestMisplacedEvents(t *testing.T) {
	const event = "\n//sempath:event\n"
	for body, want := range map[string]string{
		"for {" + event + "if n > 0 {} }":                          "p.go:3:1: //sempath:event does nothing here; put it on the line above a switch or select",
		event + "switch n { case 1: }":                             "p.go:3:1: //sempath:event does nothing here, as one call has one event; mark p.f with //sempath:handler too",
		"for {" + strings.Repeat(event+"switch n {}", 2) + "}":     "p.go:5:1: p.f has //sempath:event twice; keep it above the one switch or select that tells its events apart",
		"for n > 0 {" + event + "select { default: if n > 1 {} }}": "",
	} {
		r, err := instrumented(t, "func f(n int) {"+body+"}", 2)
		if err != nil {
			assert.EqualError(t, err, want)
		} else {
			assert.Equal(t, want, strings.Join(r.Warnings, "\n"))
		}
	}
}

func TestConstantsOfAFunction(t *testing.T) {
	constants := func(source string) string {
		r, err := instrumented(t, source, 1)
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, (&record.Recording{Package: &record.Package{}, Head: r.Head, Cells: make([]byte, r.Cells)}).AddTo(dir))
		folder, err := record.Read(dir)
		require.NoError(t, err)
		return folder.Recordings[0].Package.Files[0].Funcs[0].Constants
	}
	for source, changes := range map[string]bool{
		"const a = #; const b = a * 2; func f(n int) bool { return n > b }": true,
		"const ( _ = iota + #; b ); func f(n int) { switch n { case b: } }": true,
		"type T struct{ a [#]int }; func f(t *T) { for range t.a {} }":      true,
		"const a, b = #, 2; func f(n int) bool { return n > b }":            false,
		"var a = #; func f(n int) bool { return n > a }":                    false,
	} {
		assert.Equal(t, changes, constants(strings.ReplaceAll(source, "#", "5")) != constants(strings.ReplaceAll(source, "#", "9")), source)
	}
}
