package defuse

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/record/golang/flow/flowtest"
)

const prelude = `package p
import "sync/atomic"
var _ atomic.Bool
type door struct { open bool; count int; flags int32; next *door }
type logger interface { Infof(string, ...any); Panicf(string, ...any) }
func (d *door) shut() { d.slam() }
func (d *door) slam() { d.open = false; d.count++ }
func (d *door) isOpen() bool { return d.open }
func (d *door) counted() int { return d.count }
func (d door) opened() door { d.open = true; return d }
func (d *door) at(int) int { return 0 }
`

// accesses spells what each line of a function's body does, with ? for a callee's part.
func accesses(t *testing.T, body ...string) []string {
	pkg, funcs := flowtest.Parse(t, prelude+"func f(d *door, s []int, log logger, hook func(*door)) (n int) {\n"+strings.Join(body, "\n")+"\nreturn }")
	var f rank.Flow
	require.NoError(t, json.Unmarshal(New(pkg).Function(funcs[6], false), &f))
	require.True(t, f.Valid())
	lines := make([]string, len(body)+2)
	for _, s := range f.Steps {
		parts := []string{lines[s.Line], string(s.Role)}
		for i, list := range [][]int{s.Reads, s.MayRead, s.Writes, s.MayWrite} {
			for _, v := range slices.DeleteFunc(list, func(v int) bool { return f.Vars[v].Name == "" }) {
				parts = append(parts, fmt.Sprintf([]string{"r:%s", "r?%s", "w:%s", "w?%s"}[i], f.Vars[v].Name))
			}
		}
		lines[s.Line] = strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	}
	return lines[1 : len(body)+1]
}

func TestCalleesAreFollowed(t *testing.T) {
	require.Equal(t, []string{"w?d.open w?door.count", "r:d.open", "r?d.open", "r?door.count w:n"},
		accesses(t, "d.shut()", "if d.open {}", "if d.isOpen() {}", "n = d.counted()"))
}

func TestACalleesOwnCopyIsNotTheCallers(t *testing.T) {
	require.NotContains(t, accesses(t, "_ = d.opened()", "if d.open {}")[0], "w?")
}

func TestACallbackMayChangeWhatItIsGiven(t *testing.T) {
	require.Equal(t, []string{"r:d r?d.open w?d w?d.open", "r:d.open r:d"}, accesses(t, "hook(d)", "if d.open {}"))
}

func TestAClosureWritesWhatItCaptures(t *testing.T) {
	require.Equal(t, []string{"w:set", "r:set w?n", "r:n"}, accesses(t, "set := func() { n = 1 }", "set()", "if n > 0 {}"))
}

func TestToReplaceAVariableWritesItsFields(t *testing.T) {
	require.Equal(t, []string{"w:e w:e.open", "r:e.open r:e"}, accesses(t, "e := door{}", "if e.open {}"))
}

func TestEachValueOfAnAssignmentGoesToItsOwnTarget(t *testing.T) {
	require.Equal(t, []string{"w:i w:j", "r:i w:i r:j w:j", "r:j r:i w:i w:j"}, accesses(t, "i, j := 0, 0", "i, j = i+1, j+1", "i, j = j, i"))
}

func TestASubscriptIsNoUseOfTheIndex(t *testing.T) {
	require.Equal(t, []string{"advances w:i", "w:n", "w:n", "r:i w:n", "r:i w:n", ""},
		accesses(t, "for i := range s {", "n = s[i]", "n = d.at(i)", "n = s[i-1]", "n = i", "}"))
}

func TestALoopsLastClauseAdvancesIt(t *testing.T) {
	require.Equal(t, []string{"r:n", "advances r:n w:n", "", "advances", ""},
		accesses(t, "for ; n < 9;", "n += 2 {", "for ; d != nil;", "d = d.next {", "}}"))
}

func TestAnAtomicLoadWritesNothing(t *testing.T) {
	require.NotContains(t, accesses(t, "_ = atomic.LoadInt32(&d.flags)")[0], "w?")
	require.Contains(t, accesses(t, "_ = atomic.AddInt32(&d.flags, 1)")[0], "w?d.flags")
}

func TestLoggingAndPanicsAreMarked(t *testing.T) {
	require.Equal(t, []string{"prints", "panics", "r:s panics"},
		accesses(t, `log.Infof("a")`, `log.Panicf("b")`, `if len(s) > 0 { panic("c") }`))
}
