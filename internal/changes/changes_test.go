package changes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

func TestParsePatch(t *testing.T) {
	patch := "diff --git a b.go a b.go\n--- a b.go\t\n+++ a b.go\t\n" +
		"@@ -3 +3 @@ func f() {\n-x\n+++ not a header\n@@ -9,2 +8,0 @@\n-y\n-z\n" +
		"diff --git old \"q\\\"\"\n--- old\n+++ \"q\\\"\"\n@@ -0,0 +1,4 @@\n+// new\n+w\n@@ -7,2 +11 @@\n-\n-  // old\n+// new\n\\ No newline at end of file\n"
	require.Equal(t, map[string]Lines{"a b.go": {{3, 3, false}, {8, 9, true}}, `q"`: {{1, 4, false}}}, parsePatch(patch))
}

func TestLinesThatHaveBecomeCodeAreChanged(t *testing.T) {
	renamed := func(from, to string) string {
		return "diff --git " + from + " " + to + "\nsimilarity index 100%\nrename from " + from + "\nrename to " + to + "\n"
	}
	patch := renamed("a_test.go", "a.go") + renamed("b.c.txt", "b.c") + renamed("testdata/c.go", "c.go") + renamed("old/d.go", "new/d.go") +
		"diff --git e.go e.go\n--- e.go\n+++ e.go\n@@ -1,2 +0,0 @@\n-//go:build ignore\n-\n" +
		"diff --git f.c f.c\n--- f.c\n+++ f.c\n@@ -3 +2,0 @@\n-/* not yet\n@@ -20 +18,0 @@\n-*/\n@@ -30 +28 @@\n-x; /* a */\n+y;\n"
	require.Equal(t, map[string]Lines{
		"a.go": WholeFile, "b.c": WholeFile, "c.go": WholeFile, "e.go": WholeFile,
		"f.c": {{2, 3, true}, {18, 19, true}, {3, 18, false}, {28, 28, false}},
	}, parsePatch(patch))
}

func TestALongStatementIsTouchedToItsEnd(t *testing.T) {
	g := randprog.Lower("if [x == 0" + strings.Repeat(" ||\n x == 1000000", 30) + "]long {\n // a comment\n [skip]inner\n}").Graph
	for line, want := range map[int]bool{1: true, 31: true, 32: false, 33: false} {
		labels := Labels(g, map[string]Lines{g.Units()[0].Pos.File: {{first: line, last: line}}})
		require.Equal(t, want, labels[g.Out(g.Units()[0].Start)[0].Label], "line %d", line)
	}
}

func TestWhatALineTouches(t *testing.T) {
	p := randprog.Lower(`[n := 0]start
		while ([n < 5 &&
		        x]loop) {
		  if [x]odd
		    [n := n + 1]count
		  // a comment
		}`)
	for _, c := range []struct {
		alphabet lts.Alphabet
		line     int
		want     string
	}{
		{lts.AllLabels, 3, "loop.T loop.F"},
		{lts.AllLabels, 5, "count"},
		{lts.AllLabels, 6, ""},
		{lts.Decisions, 5, "odd.T"},
		{lts.Decisions, 1, "loop.T loop.F"},
	} {
		g := p.Graph.Project(c.alphabet)
		var got []lts.Label
		for label, yes := range Labels(g, map[string]Lines{g.Units()[0].Pos.File: {{first: c.line, last: c.line}}}) {
			if yes {
				got = append(got, lts.Label(label))
			}
		}
		require.Equal(t, c.want, g.Format(got), "line %d", c.line)
	}
}
