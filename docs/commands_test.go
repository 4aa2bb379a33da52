//go:build unix

package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// The project's own tests, benchmarks and scripts cannot run within its tests.
	ownTests  = regexp.MustCompile(`^(?:\w+=\S+ )*go (?:-C (\S+) )?test (?:-C (\S+) )?.*?(\.(?:/[\w/-]*)?)(?:\.\.\.)?(?:\s|$)`)
	ownScript = regexp.MustCompile(`^(\.ci/run|bench/run|scripts/\S+)`)
	selection = regexp.MustCompile(`-(?:run|bench|fuzz)[ =]'?([^ '/]+)`)
	testName  = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz)\w*)`)
)

// needs says which commands call for a program that a machine may lack.
var needs = map[string]*regexp.Regexp{
	"dot":     regexp.MustCompile(`-o \S+\.(svg|png)`),
	"z3":      regexp.MustCompile(`--solver z3`),
	"git":     regexp.MustCompile(`--diff `),
	"timeout": regexp.MustCompile(`--watch|--follow`),
	"curl":    regexp.MustCompile(`^curl `),
	"gcc":     regexp.MustCompile(`^(gcc|cc) `),
	"python3": regexp.MustCompile(`^python3 `),
	"zsh":     regexp.MustCompile(`# in zsh$`),
	"fish":    regexp.MustCompile(`# in fish$`),
}

// TestCommandsRun runs the commands of each page, and the examples of each
// --help, in order. They run in a copy of the examples, after
// testdata/prelude.sh and the page's own testdata/NAME.sh.
func TestCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the pages' commands are written for bash, which is not installed")
	}
	// These make the many builds cheaper.
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -ldflags=-w")
	t.Setenv("GOGC", "400")
	bin := t.TempDir()
	built, err := exec.Command("go", "build", "-o", bin, root+"/cmd/sempath").CombinedOutput()
	require.NoError(t, err, "%s", built)
	sources := helpExamples(t, filepath.Join(bin, "sempath"))
	for name, page := range pages(t) {
		sources[name] = commandsOf(page)
	}
	for name, commands := range sources {
		if len(commands) > 0 {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				runPage(t, bin, name, commands)
			})
		}
	}
}

// helpExamples returns the examples of the overview and of every command, under "help/COMMAND".
func helpExamples(t *testing.T, sempath string) map[string][]shown {
	section := func(title string, args ...string) string {
		help, err := exec.Command(sempath, append(args, "--help")...).Output()
		require.NoError(t, err)
		_, rest, found := strings.Cut(string(help), "\n"+title+":\n")
		require.True(t, found, "the help of %q has no %s", args, title)
		lines, _, _ := strings.Cut(rest, "\n\n")
		return lines
	}
	examples := map[string][]shown{"help/sempath": session(section("Examples"), "  ")}
	for line := range strings.Lines(section("Commands")) {
		command := strings.Fields(line)[0]
		examples["help/"+command] = session(section("Examples", command), "  ")
	}
	return examples
}

// otherShells runs a command that ends in "# in SHELL", as that shell's start-up file would.
var otherShells = map[string]string{
	"zsh":  "zsh -fc 'autoload -U compinit && compinit -uD && %s'",
	"fish": "fish -Nc '%s'",
}

func forBash(command string) string {
	if text, shell, found := strings.Cut(command, "# in "); found && otherShells[shell] != "" {
		return fmt.Sprintf(otherShells[shell], text)
	}
	return command
}

func runPage(t *testing.T, bin, name string, commands []shown) {
	work, results := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(work, "examples"), os.DirFS(filepath.Join(root, "examples"))))
	script := readFile(t, "testdata/prelude.sh")
	if setup, err := os.ReadFile("testdata/" + strings.TrimSuffix(filepath.Base(name), ".md") + ".sh"); err == nil {
		script += string(setup)
	}
	script += "set +e\n"
	var run []shown
	for _, c := range commands {
		if runnable(t, c.text) {
			script += fmt.Sprintf("{ %s\n} >\"$RESULTS/%d\" 2>&1; printf $? >\"$RESULTS/%[2]d.status\"\n", forBash(c.text), len(run))
			run = append(run, c)
		}
	}
	bash := exec.Command("bash", "-c", script)
	bash.Dir = work
	bash.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "RESULTS="+results)
	said, err := bash.CombinedOutput()
	require.NoError(t, err, "%s", said)
	for i, c := range run {
		result := filepath.Join(results, strconv.Itoa(i))
		output := readFile(t, result)
		require.Equal(t, c.status, readFile(t, result+".status"), "the exit status of\n$ %s\n%s", c.text, output)
		if c.output != "" && !outputPattern(c.output).MatchString(output) {
			assert.Equal(t, c.output, output, "the output of\n$ %s", c.text)
		}
	}
}

// runnable checks what it can of a command that it rules out.
func runnable(t *testing.T, command string) bool {
	if script := ownScript.FindString(command); script != "" {
		assert.FileExists(t, filepath.Join(root, script))
		return false
	}
	if call := ownTests.FindStringSubmatch(command); call != nil && !strings.Contains(command, "-cover") {
		folder := filepath.Join(root, call[1], call[2], call[3])
		assert.DirExists(t, folder, command)
		for _, chosen := range selection.FindAllStringSubmatch(command, -1) {
			if chosen[1] != "^$" {
				assert.Regexp(t, "(?m)"+chosen[1], testsIn(t, folder), command)
			}
		}
		return false
	}
	for program, calls := range needs {
		if _, err := exec.LookPath(program); err != nil && calls.MatchString(command) {
			t.Skipf("the page needs %s, which is not installed", program)
		}
	}
	return true
}

func testsIn(t *testing.T, folder string) (names string) {
	files, err := filepath.Glob(filepath.Join(folder, "*_test.go"))
	require.NoError(t, err)
	for _, file := range files {
		for _, name := range testName.FindAllStringSubmatch(readFile(t, file), -1) {
			names += name[1] + "\n"
		}
	}
	return names
}

func readFile(t *testing.T, name string) string {
	content, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(content)
}
