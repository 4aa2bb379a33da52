package pga

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
)

func subjectOf(t testing.TB, source string, alphabet lts.Alphabet) *Subject {
	t.Helper()
	s, err := read("x.pga", source, program.Options{Alphabet: alphabet, Solver: program.None})
	require.NoError(t, err, source)
	return s
}

func testOf(t testing.TB, line string) lts.Test {
	t.Helper()
	test, err := suite.ParseTest(line, suite.Names)
	require.NoError(t, err)
	return test
}

const section75 = "+f.m; #3; +g.m2; #3; h.m2; !; f.m; !"

func TestRuns(t *testing.T) {
	const halfAdder = "input a, b; output sum, carry\n+a.get; sum.com; -b.get; !; -sum.com; carry.set:1; !"
	for _, c := range []struct{ name, source, test, path, output, flag string }{
		{"true goes on", section75, "true 0", "i1.T i2 i5 i6", "f.m h.m2", "terminated-ok"},
		{"false skips", section75, "false TRUE 1", "i1.F i3.T i4 i7 i8", "f.m g.m2 f.m", "terminated-ok"},
		{"false skips twice", section75, "0 0 1", "i1.F i3.F i5 i6", "f.m g.m2 h.m2", "terminated-ok"},
		{"a call is seen before its reply", section75, "0", "i1.F", "f.m g.m2", "waiting-for-reply"},
		{"a negative test goes on at false", "-f.m; !; g.m; !", "0", "i1.F i2", "f.m", "terminated-ok"},
		{"a negative test skips at true", "-f.m; !; g.m; !", "1 1", "i1.T i3 i4", "f.m g.m", "terminated-ok"},
		{"a last call still waits", "f.m", "", "", "f.m", "waiting-for-reply"},
		{"and then has nowhere to go", "f.m", "1", "i1.fault", "f.m", "terminated-nok"},
		{"a test skips the last instruction", "+f.m; !", "0", "i1.F i1.fault", "f.m", "terminated-nok"},
		{"a jump of zero", "#0; !", "", "i1.fault", "", "terminated-nok"},
		{"a jump out of range", "#2; !", "", "i1.fault", "", "terminated-nok"},
		{"a long jump out of range", "#100000000000000000000001; !", "", "i1.fault", "", "terminated-nok"},
		{"a long jump into the tail", "#100000000000000000000001; (f.m; !; g.m)^w", "", "i1 i3", "", "terminated-ok"},
		{"a jump onto its own next copy", "(#1)^w", "", "(i1)^ω", "", "aborted"},
		{"one and one", halfAdder, "a=1 b=true", "i1.T i2 i3.T i5.F i6 i7", "sum=0 carry=1", "terminated-ok"},
		{"one and zero", halfAdder, "a=1 b=0", "i1.T i2 i3.F i4", "sum=1 carry=0", "terminated-ok"},
		{"no final values after a fault", "output g; g.set:1", "", "i1.fault", "", "terminated-nok"},
		{"a keyword as a focus", "input.m; aux:1.m; thread.m; !", "1 1 1", "i1 i2 i3 i4", "input.m aux:1.m thread.m", "terminated-ok"},
		{"only a call ends a turn", "thread p { #1; a.m; b.m; ! } thread q { c.m; ! }", "(1)*", "p.i1 p.i2 q.i1 p.i3 q.i2 p.i4", "a.m c.m b.m", "terminated-ok"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := subjectOf(t, c.source, lts.AllLabels)
			run, _ := s.Run(t.Context(), testOf(t, c.test), lts.RunOptions{})
			assert.Equal(t, c.path, run.Path.Format(s.Graph()))
			assert.Equal(t, "["+c.output+"]", fmt.Sprint(run.Output))
			assert.Equal(t, c.flag, s.Describe().EndNames[run.End])
		})
	}
}

func TestTheSequenceOfSection75HasThreePaths(t *testing.T) {
	s := subjectOf(t, section75, lts.AllLabels)
	classes, complete := s.Paths(t.Context(), 100, coverage.Options{})
	assert.True(t, complete)
	var paths []string
	for _, class := range classes {
		paths = append(paths, class.Path.Format(s.Graph()))
	}
	assert.ElementsMatch(t, []string{"i1.T i2 i5 i6", "i1.F i3.F i5 i6", "i1.F i3.T i4 i7 i8"}, paths)
}

func TestAChainOfJumpsDivergesWithNoReplyTaken(t *testing.T) {
	for _, alphabet := range []lts.Alphabet{lts.AllLabels, lts.Decisions} {
		run, _ := subjectOf(t, "(#2; +g.m1)^ω", alphabet).Run(t.Context(), testOf(t, "1 0"), lts.RunOptions{K: 2})
		assert.Equal(t, lts.Diverges, run.End)
		assert.Zero(t, run.Reads)
		assert.Empty(t, run.Output)
	}
}

// Section 7.6: X never calls f.w, and X(l+1) does only after l+1 replies.
func TestBoundedTestsCannotTellWhatAWordTells(t *testing.T) {
	const l = 6
	x := subjectOf(t, "(+f.u; !; #1)^ω", lts.AllLabels)
	longer := subjectOf(t, fmt.Sprintf("(+f.u; !; #1)^%d; f.w; !", l+1), lts.AllLabels)
	observe := func(s *Subject, test lts.Test) string {
		run, _ := s.Run(t.Context(), test, lts.RunOptions{})
		return fmt.Sprint(run.Output, run.End)
	}
	bounded := []lts.Test{{}}
	for i := 0; i < len(bounded); i++ {
		test := bounded[i]
		require.Equal(t, observe(x, test), observe(longer, test), test.String())
		if len(test.Stream) < l {
			bounded = append(bounded, testOf(t, test.String()+" 0"), testOf(t, test.String()+" 1"))
		}
	}
	require.Len(t, bounded, 1<<(l+1)-1)

	report, err := coverage.Measure(t.Context(), longer, bounded, coverage.Options{K: 1})
	require.NoError(t, err)
	call, _ := report.Graph.Lookup(fmt.Sprint("i", 3*(l+1)+1))
	require.Equal(t, "f.w", report.Graph.Info(call).Text)
	entry, _ := report.Lookup([]lts.Label{call})
	require.Equal(t, coverage.Missing, entry.Status)
	assert.Contains(t, observe(longer, *entry.Witness), "f.w")
	assert.NotContains(t, observe(x, *entry.Witness), "f.w")
}

func TestInstructionsCountOnPassingRunsAndBranchesOnAll(t *testing.T) {
	passes, fails, unjudged := testOf(t, "1 1"), testOf(t, "0 1 1"), testOf(t, "0 0 1")
	passes.Expect, fails.Expect = &lts.Expect{End: lts.Terminated}, &lts.Expect{End: lts.Waiting}
	for _, alphabet := range []lts.Alphabet{lts.AllLabels, lts.Decisions} {
		for passingOnly, want := range map[bool]string{
			false: "instruction-coverage inadequate 4/8 branch-coverage adequate 4/4 ",
			true:  "instruction-coverage inadequate 4/8 branch-coverage inadequate 1/4 ",
		} {
			c, err := coverage.Compare(t.Context(), subjectOf(t, section75, alphabet), []lts.Test{passes, fails, unjudged}, coverage.Options{PassingOnly: passingOnly})
			require.NoError(t, err)
			got := ""
			for _, criterion := range c.Criteria {
				if strings.HasSuffix(criterion.Name, "-coverage") {
					got += fmt.Sprintf("%s %s %d/%s ", criterion.Name, criterion.Verdict, criterion.Covered, criterion.Total)
				}
			}
			assert.Equal(t, want, got)
		}
	}
}

func TestManyOutputsKeepTheirOrder(t *testing.T) {
	var names []string
	for i := range 200 {
		names = append(names, fmt.Sprint("g", i))
	}
	s := subjectOf(t, "output "+strings.Join(names, ",")+"; g1.com; g199.com; !", lts.AllLabels)
	run, _ := s.Run(t.Context(), lts.Test{}, lts.RunOptions{})
	require.EqualValues(t, 200, run.Outputs)
	for i, name := range names {
		assert.Equal(t, lts.Value(name)+"="+spellBit(i == 1 || i == 199), run.Output[i])
	}
}

var mistakes = map[string]string{
	"":                              "1:1: expected an instruction (f.m, +f.m, -f.m, #n or !), but found the end of the file",
	"f.m;; !":                       `1:5: expected an instruction (f.m, +f.m, -f.m, #n or !), but found ";"`,
	"f.m // no semicolon\n  g.m":    `2:3: expected ";" or the end of the file, but found "g.m"`,
	"+f":                            `1:2: expected a call, which is a focus, a dot and a method, such as f.m, but found "f"`,
	"f.m.n":                         "1:1: expected a call",
	"# a comment":                   `1:1: a jump is "#" and a distance of 0 or more, such as #2; a comment starts with "//"`,
	"#-1":                           "1:1: a jump is",
	`f.m; \#1`:                      "1:6: there are no backward jumps",
	"!; (f.m":                       `1:8: expected ";" or the ")" for the "(" at 1:4`,
	"()^w":                          "1:2: expected an instruction",
	"(ω.m)^ω; !":                    "1:10: nothing can follow a part that repeats for ever",
	"((f.m)^w)^2":                   "1:11: this repeats a part that already goes on for ever",
	"(f.m)^0":                       `1:7: expected ω, w or a number from 1 up after "^", but found "0"`,
	"f.m^w":                         "1:4: only a part in parentheses can repeat",
	"((f.m)^999)^999":               "1:13: this passes the limit of 500,000 instructions",
	"(!)^99999999999999999999":      "1:5: this passes the limit of 500,000 instructions",
	"aux a\na.flip":                 `2:1: the bit "a" has no method "flip"; use get,`,
	"aux a; a.x/1":                  `1:8: the bit "a" has no method "x/1"`,
	"aux a; input a; !":             `1:14: "a" is declared twice`,
	"aux a; thread p { aux a; ! }":  `1:23: "a" is declared twice`,
	"aux 1":                         "1:5: expected the name of a bit",
	"f.m; aux a":                    "1:6: declarations come before the instructions",
	"thread p { input a; ! }":       "1:12: all threads share the inputs and outputs",
	"thread p { ! } thread p { ! }": `1:23: there is already a thread "p"`,
	"thread p { ! } f.m":            `1:16: expected another "thread NAME { ... }"`,
	"thread p { !":                  `1:13: expected ";" or the "}" that ends the thread`,
	"!; thread p { ! }":             "1:4: threads do not nest or follow bare instructions",
	"f.m; \x1b":                     `1:6: expected an instruction (f.m, +f.m, -f.m, #n or !), but found "\x1b"`,
}

func TestMistakesHaveAPlaceAndACause(t *testing.T) {
	for source, want := range mistakes {
		_, err := parse("x.pga", source)
		assert.ErrorContains(t, err, "x.pga:"+want, source)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("(", depth) + "!" + strings.Repeat(")", depth) }
	subjectOf(t, nested(maxNesting), lts.AllLabels)
	_, err := parse("x.pga", nested(maxNesting+1))
	assert.ErrorContains(t, err, "limit of 10,000 levels")

	var threads strings.Builder
	for i := range 100 {
		fmt.Fprintf(&threads, "thread t%d { (+f.m; g.m; h.m)^w }\n", i)
	}
	_, err = read("x.pga", threads.String(), program.Options{})
	assert.ErrorContains(t, err, "use fewer or shorter threads")
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{section75, "(#2; +g.m1)^ω", "input a; output a\n-a.i/c; (f.m)^2; ! // c", "aux s thread p { aux t; (+s.com)^w } thread q { #0 }"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := parse("x.pga", source)
		if err != nil {
			var mistake *lts.InputError
			require.ErrorAs(t, err, &mistake)
			require.Positive(t, mistake.Pos.Col)
			require.LessOrEqual(t, mistake.Pos.Line, 1+strings.Count(source, "\n"))
			return
		}
		places := 1
		for _, thread := range parsed.threads {
			if places *= 1 + len(thread.instructions); places > 1000 {
				t.Skip("a big sequence only slows the fuzzer")
			}
		}
		test := lts.Test{Inputs: map[string]lts.Value{}, Cycle: []lts.Value{"1", "0", "0"}}
		for _, b := range parsed.inputs {
			test.Inputs[b.name] = "1"
		}
		run, _ := subjectOf(t, source, lts.AllLabels).Run(t.Context(), test, lts.RunOptions{K: 2, Steps: 1000})
		require.False(t, run.Rejected, run.Reason)
	})
}
