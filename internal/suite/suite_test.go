package suite_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

func unplaced(tests ...lts.Test) []lts.Test {
	for i := range tests {
		tests[i].Pos = lts.Pos{}
	}
	return tests
}

var frozen = []lts.Test{
	{
		Name: "every field", Inputs: map[string]lts.Value{"x": "1", "y'": "-9007199254740993"},
		Stream: []lts.Value{"2", "1"}, Cycle: []lts.Value{"0"}, Steps: 50_000_000,
		Expect: &lts.Expect{Output: []lts.Value{"0", "0"}, End: lts.Diverges},
	},
	{Expect: &lts.Expect{Output: []lts.Value{}}},
	{},
}

var awkward = []lts.Value{"SYN(V,V,0)", "a b", `"`, `\`, "no", "007", "1.5", "x=1", "#", "a: b", "", "\t\x1b", "é😀", "*", "-", "\u2028"}

func TestFrozenSuitesRead(t *testing.T) {
	for _, file := range []string{"suite-1.yaml", "suite-1.json"} {
		tests, err := suite.ReadFile("../../testdata/formats/"+file, suite.Integers)
		require.NoError(t, err)
		require.Equal(t, frozen, unplaced(tests...), file)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	named := []lts.Test{{Name: "x: [\"1\"]\n", Stream: awkward}}
	for _, write := range []func(io.Writer, []lts.Test) error{suite.WriteYAML, suite.WriteJSON} {
		for _, tests := range [][]lts.Test{frozen, named, {}} {
			var written strings.Builder
			require.NoError(t, write(&written, tests))
			got, err := suite.Parse("s", written.String(), suite.Names)
			require.NoError(t, err, written.String())
			require.Equal(t, tests, unplaced(got...), written.String())
		}
	}
}

func TestAWitnessReadsBackAsItIsPrinted(t *testing.T) {
	want := lts.Test{Inputs: map[string]lts.Value{"x'": "-1"}, Stream: awkward, Cycle: awkward}
	got, err := suite.ParseTest(want.String(), suite.Names)
	require.NoError(t, err)
	require.Equal(t, want, unplaced(got)[0])
}

func TestSuitesAsPeopleWriteThem(t *testing.T) {
	for _, source := range []string{
		"tests:\n- stream:\n  - 010\n  - +2\n",
		"---\ntests: [{stream: ['10', \"2\"]}]\n---\n",
		"{\n\t\"tests\": [\n\t\t{\"stream\": [10, 2]}]}",
		"tests: [{stream: [10, &two 2], expect: {}}]",
	} {
		tests, err := suite.Parse("s", source, suite.Integers)
		require.NoError(t, err, source)
		require.Equal(t, []lts.Test{{Stream: []lts.Value{"10", "2"}}}, unplaced(tests...), source)
	}
	tests, err := suite.Parse("s", `{"tests": [{"name": "\ud83d\ude00\/"}]}`, suite.Integers)
	require.NoError(t, err)
	require.Equal(t, "😀/", tests[0].Name)
}

func TestBadSuites(t *testing.T) {
	for source, want := range map[string]string{
		"":                                          `1:1: the suite is empty`,
		"- stream: [1]":                             `1:1: expected a suite`,
		"format: 1":                                 `1:1: expected a suite`,
		"new: 1\nformat: 3":                         `2:9: this suite has format "3"`,
		"tests:\n  - steam: [1]":                    `2:5: unknown key "steam"; the keys here are name, inputs,`,
		"tests:\n  - inputs: {x: 1.5}":              `2:17: "1.5" is not an integer`,
		"tests:\n  - inputs:\n      x:\n":           `3:9: the value is empty`,
		"tests:\n  - inputs: {x: 1, x: 2}":          `2:20: the key "x" comes twice`,
		"tests:\n  - stream: 1":                     `2:13: expected a list`,
		"tests:\n  - stream: [[1]]":                 `2:14: expected a single value`,
		"tests:\n  - stream: &a [*a]":               `2:13: expected a single value`,
		"tests:\n  - stream: [true]":                `2:14: "true" is not an integer`,
		"tests:\n  - steps: 0":                      `2:12: steps is "0"`,
		"tests:\n  - expect: {end: truncated}":      `2:19: a test cannot expect to be truncated`,
		"tests:\n  - expect: {end: stops}":          `2:19: unknown end "stops"`,
		"tests:\n\t- {}":                            `2:1: this is not YAML or JSON`,
		"tests: []\n---\ntests: []":                 `2:1: a second document`,
		"{\"tests\": [\n {\"stream\": [1, null]}]}": `2:17: the value is empty`,
		"{\"tests\": [{\"stream\": [1.0]}]}":        `1:24: "1.0" is not an integer`,
	} {
		_, err := suite.Parse("s", source, suite.Integers)
		require.ErrorContains(t, err, "s:"+want, source)
	}
}

func TestParseTest(t *testing.T) {
	test, err := suite.ParseTest(" x = 1,y=-02, 1,0 ( 2,3 )* ", suite.Integers)
	require.NoError(t, err)
	require.Equal(t, "x=1 y=-2 1 0 (2 3)*", test.String())

	for line, want := range map[string]string{
		"x=":      "1:3: expected a value",
		"x=1.5":   `1:3: "1.5" is not an integer`,
		"x=1 x=2": "1:5: the input x is given twice",
		"1 x=2":   "1:3: inputs come before the stream",
		"(1 2)":   "1:6: a cycle is",
		"()*":     "1:2: a cycle is",
		"(1)* 2":  "1:6: nothing can follow a cycle",
		"1 )":     "1:3: expected a value",
		`"1`:      "1:1: this quote is not closed",
	} {
		_, err := suite.ParseTest(line, suite.Integers)
		require.ErrorContains(t, err, "-t '"+line+"':"+want)
	}
}

func TestParseWord(t *testing.T) {
	g := lts.NewGraph()
	plain, spaced := g.AddLabel(lts.LabelInfo{Site: "l'", Kind: lts.True}), g.AddLabel(lts.LabelInfo{Site: "s0 -a,b-> s1"})
	w, err := suite.ParseWord("--bounds", `l'.T "s0 -a,b-> s1" .end ε`, g)
	require.NoError(t, err)
	require.Equal(t, kwords.Word{plain, spaced, lts.Epsilon, lts.Epsilon}, w)

	for line, want := range map[string]string{"l'.F": "no label", "ε": "only pads", "l'.T ε l'.T": "only pads", "": "1 to 64 labels"} {
		_, err := suite.ParseWord("--bounds", line, g)
		require.ErrorContains(t, err, want)
	}
}

func TestDirectivesAndMergeKeysReadAsTheLibraryResolvesThem(t *testing.T) {
	const body = `---
x-a: &a {steps: 5, stream: [1], inputs: &in {x: 1, y: 2}}
x-b: &b {<<: *a, steps: 6, cycle: [2]}
tests:
  - {<<: *b, name: inherits}
  - {stream: [3], <<: [*a, *b], inputs: {<<: *in, y: 3}}
  - {inputs: {"<<": 4}}
`
	var resolved map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(body), &resolved))
	flat, err := json.Marshal(resolved)
	require.NoError(t, err)
	want, err := suite.Parse("s", string(flat), suite.Integers)
	require.NoError(t, err)
	for _, prologue := range []string{"", "%YAML 1.2\n", "# a comment\n\n%YAML 1.1 # another\n%TAG ! tag:example.test,2026:\n%RESERVED for later\n"} {
		got, err := suite.Parse("s", prologue+body, suite.Integers)
		require.NoError(t, err)
		require.Equal(t, unplaced(want...), unplaced(got...))
	}
	for source, want := range map[string]string{
		"tests: [&a {<<: *a}]":        "merged into itself",
		"tests: [{<<: 1}]":            "s:1:14: expected a mapping to merge",
		"%YAML 2.0\n---\ntests: []\n": "incompatible",
	} {
		_, err := suite.Parse("s", source, suite.Integers)
		require.ErrorContains(t, err, want)
	}
}

func TestSchedules(t *testing.T) {
	want := lts.Test{Inputs: map[string]lts.Value{"x": "1"}, Stream: []lts.Value{"5"}, Cycle: []lts.Value{"6"}, Schedule: []int{1, 2}, ScheduleCycle: []int{2, 1}}
	for _, line := range []string{want.String(), "x=1 @1 5 @2 (@2 6 @1)*", "x=1 @1 @2 (@2 @1)* 5 (6)*"} {
		got, err := suite.ParseTest(line, suite.Integers)
		require.NoError(t, err)
		require.Equal(t, want, unplaced(got)[0], line)
	}
	stored, err := suite.ReadFile("../../testdata/formats/suite-2-threads.yaml", suite.Integers)
	require.NoError(t, err)
	require.Equal(t, want, unplaced(stored...)[0])

	long := lts.Test{Schedule: slices.Repeat([]int{1, 12}, 200)}
	for _, write := range []func(io.Writer, []lts.Test) error{suite.WriteYAML, suite.WriteJSON} {
		var written strings.Builder
		require.NoError(t, write(&written, []lts.Test{want, long}))
		require.Regexp(t, `format"?: 2`, written.String())
		got, err := suite.Parse("s", written.String(), suite.Integers)
		require.NoError(t, err)
		require.Equal(t, []lts.Test{want, long}, unplaced(got...))
	}
	for line, want := range map[string]string{"@0": "names no thread", "@x": "names no thread", "(@1)* @2": "nothing can follow a cycle"} {
		_, err := suite.ParseTest(line, suite.Integers)
		require.ErrorContains(t, err, want)
	}
	event, err := suite.ParseTest("@1", suite.Names)
	require.NoError(t, err)
	require.Equal(t, []lts.Value{"@1"}, event.Stream)
}

func TestExpectedStates(t *testing.T) {
	const sample = "../../testdata/formats/suite-2-states.yaml"
	want := []lts.Test{{
		Stream: []lts.Value{"coin", "push"},
		Expect: &lts.Expect{Output: []lts.Value{"unlock"}, States: []lts.Value{"open", "shut+lit"}, End: lts.Waiting},
	}}
	stored, err := suite.ReadFile(sample, suite.Names)
	require.NoError(t, err)
	require.Equal(t, want, unplaced(stored...))
	for _, write := range []func(io.Writer, []lts.Test) error{suite.WriteYAML, suite.WriteJSON} {
		var written strings.Builder
		require.NoError(t, write(&written, want))
		require.Regexp(t, `format"?: 2`, written.String())
		got, err := suite.Parse("s", written.String(), suite.Names)
		require.NoError(t, err)
		require.Equal(t, want, unplaced(got...))
	}
	_, err = suite.Parse("s", "tests: [{expect: {states: [1]}}]", suite.Integers)
	require.ErrorContains(t, err, "only a state machine has states")
}
