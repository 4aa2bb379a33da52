package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/internal/record/golang/flow/flowtest"
)

func parse(t *testing.T, body string) *flow.Func {
	_, funcs := flowtest.Parse(t, "package p\nfunc f(a, b bool, n int, s []int, p *struct{ x int }, c chan int) {\n"+body+"\n}\n"+
		"func die() { panic(0) }\nfunc recovers() { defer func() { recover() }(); panic(0) }")
	return funcs[0]
}

// TestWhatFollowsEachLabel spells each decision as the successors of its labels.
func TestWhatFollowsEachLabel(t *testing.T) {
	for body, want := range map[string]string{
		"n++":                                        "end",
		"if a { return }; if b {}":                   "end 1 | end end",
		"if a {} else if b { n++ }; if a {}":         "2 1 | 2 2 | end end",
		"for a { if b { break } }":                   "1 end | end 0",
		"for { if a { continue }; if b { return } }": "0 1 | end 0",
		"L: for range s { for range n { if a { continue L } } }": "1 end | 2 0 | 0 1",
		"switch n { case 0: fallthrough; case 1: if a {} }":      "end 1 1 | end end",
		"switch { case a: break; default: return }; if b {}":     "1 end | end end",
		"select { case <-c: select {}; default: for {} }":        "stuck never",
		"L: if a { goto L }":                          "0 end",
		"if a { die() } else { recovers() }; if b {}": "end 1 | end end",
	} {
		f := parse(t, body)
		var decisions []string
		for _, d := range f.Decisions {
			var next []string
			for _, l := range d.Labels {
				switch stop, _ := flow.Ahead(l.Next); {
				case stop == nil:
					next = append(next, "never")
				case stop.Kind == flow.Decide:
					next = append(next, fmt.Sprint(slices.Index(f.Decisions, stop)))
				default:
					next = append(next, map[flow.Kind]string{flow.Return: "end", flow.Stuck: "stuck"}[stop.Kind])
				}
			}
			decisions = append(decisions, strings.Join(next, " "))
		}
		assert.Equal(t, want, strings.Join(decisions, " | "), body)
	}
}

func TestWhatCanPanicOrBlock(t *testing.T) {
	for between, safe := range map[string]bool{
		"n++": true, "n /= 2": true, "n = len(s) << 1": true, "b = p == nil": true,
		"n = 2 / n": false, "n = 1 << n": false, "n = s[0]": false, "n = p.x": false, "<-c": false, "recovers()": false,
	} {
		assert.Equal(t, safe, parse(t, "if a { "+between+" }; if b {}").Decisions[0].Labels[0].SurelyDecides(), between)
	}
}

func TestNames(t *testing.T) {
	_, funcs := flowtest.Parse(t, `package p
type T[E any] struct{}
var v = func() {}
func (*T[E]) m() { _, _ = func() { _ = func() {} }, func() {} }
func (T[E]) n() {}
func _() {}`)
	var names []string
	for _, f := range funcs {
		names = append(names, f.Name)
	}
	assert.Equal(t, []string{"p.v.func1", "p.(*T).m", "p.(*T).m.func1", "p.(*T).m.func1.func1", "p.(*T).m.func2", "p.T.n"}, names)
	pattern, err := flow.Pattern("p.(*T).m")
	require.NoError(t, err)
	assert.Equal(t, []string{"p.(*T).m"}, slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) }))
}
