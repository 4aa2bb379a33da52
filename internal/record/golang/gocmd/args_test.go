package gocmd

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func parseLine(line string) *invocation {
	words := strings.Fields(line)
	return parse(words[0], words[1:])
}

func TestPackagesAndBuildFlags(t *testing.T) {
	for line, want := range map[string][2]string{
		"build -o app -tags x ./cmd ./lib":    {"./cmd ./lib", "-tags x"},
		"install -race ./...":                 {"./...", "-race"},
		"run . -race ./other":                 {".", ""},
		"run a.go b.go c":                     {"a.go b.go", ""},
		"test -run X ./a ./b -race -mine ./c": {"./a ./b", "-race"},
		"test -mine value -tags=x":            {"", "-tags=x"},
		"test . -args -race":                  {".", ""},
	} {
		in := parseLine(line)
		assert.Equal(t, want, [2]string{strings.Join(in.packages, " "), strings.Join(in.build, " ")}, line)
	}
}

func TestInstrumentedArguments(t *testing.T) {
	for line, want := range map[string]string{
		"test -C dir -vet all -overlay=own .": "test -overlay=o -vet=off -count=1 .",
		"test -count 2":                       "test -overlay=o -vet=off -count 2",
		"run cmd/a.go x":                      "run -overlay=o cmd/a.go cmd/link.go x",
	} {
		assert.Equal(t, want, strings.Join(parseLine(line).instrumented("o", "link.go"), " "), line)
	}
}

func TestWhatRunsNothing(t *testing.T) {
	for line, dry := range map[string]bool{
		"build -n": true, "test -list .": true, "test -count=0": true,
		"build -n=0": false, "run . -n": false, "test -c -list .": false, "test -run None": false,
	} {
		assert.Equal(t, dry, parseLine(line).isDryRun(), line)
	}
}

func TestGOFLAGS(t *testing.T) {
	in := parseLine("test -count=2")
	in.inherit(`-count=3 '-ldflags=-X main.v=1 -cover' "-overlay=it's here.json" -tags=a --tags=b -race -exec=it's -json=false`)
	assert.Equal(t, map[string]string{
		"count": "2", "ldflags": "-X main.v=1 -cover", "overlay": "it's here.json", "tags": "b", "race": "true", "exec": "it's", "json": "false",
	}, in.flags)
	assert.NoError(t, in.check(false))
	assert.ErrorContains(t, in.check(true), "does not go with -exec")
	in.inherit(`"-cover"`)
	assert.ErrorContains(t, in.check(false), "-cover makes the go command")
}

func TestTheTestsAreRerunOnlyAsTheyWereAskedFor(t *testing.T) {
	flags, ok := (&Stage{b: &build{in: parseLine("test -v -run A -short -skip=B ./...")}}).TestFlags()
	assert.True(t, ok)
	assert.Equal(t, []string{"-test.run=A", "-test.short=true", "-test.skip=B"}, flags)
	for _, line := range []string{"test . -dry-run", "test . -args x"} {
		_, ok := (&Stage{b: &build{in: parseLine(line)}}).TestFlags()
		assert.False(t, ok, line)
	}
}
