//go:build unix

package cli_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// shell runs a line as a user would paste it. A test that it runs may fail.
func shell(t *testing.T, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", line)
	out, err := cmd.Output()
	require.Contains(t, []int{0, 1}, cmd.ProcessState.ExitCode(), "%s: %v", line, err)
	return string(out)
}

// requireRun holds the output of the run command against a word.
func requireRun(t *testing.T, command string, word []string) {
	t.Helper()
	var traced struct {
		Runs []struct {
			End         string
			Path        struct{ Prefix, Cycle []string }
			Transitions []struct{ Label string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(shell(t, command+" --format json")), &traced))
	var labels []string
	for _, step := range traced.Runs[0].Transitions {
		if step.Label != "" {
			labels = append(labels, step.Label)
		}
	}
	if end := traced.Runs[0].End; end == "terminated" || end == "faulted" {
		labels = append(labels, slices.Repeat([]string{"ε"}, len(word))...)
	} else if path := traced.Runs[0].Path; end == "diverges" { // it is shown up to the end of one turn
		labels = append(path.Prefix, slices.Repeat(path.Cycle, len(word)+1)...)
	}
	line := func(labels []string) string { return "\n" + strings.Join(labels, "\n") + "\n" }
	require.True(t, strings.Contains(line(labels), line(word)), "%s does not run %s", command, word)
}

func unpackHTML(t *testing.T, page string) string {
	packed := regexp.MustCompile(`application/gzip">([^<]*)`).FindStringSubmatch(page)[1]
	zipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	require.NoError(t, err)
	content, err := io.ReadAll(zipped)
	require.NoError(t, err)
	return string(content)
}

func TestEveryWitnessRunsItsWordAsPasted(t *testing.T) {
	dir := t.TempDir()
	subjects, err := filepath.Glob("../../examples/*.*")
	require.NoError(t, err)
	nested, err := filepath.Glob("../../examples/*/*.*")
	require.NoError(t, err)
	for name, source := range map[string]string{
		"edge.while":    "i := 0; while (i < 499) i := i + 1; skip",
		"ends.while":    "if (a) skip; i := 0; while (i < 2000) i := i + 1; read x in 0..1; if (x) skip",
		"endless.while": "i := 0; while (true) { i := i + 1; if (i == 700) print i }",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600))
		subjects = append(subjects, filepath.Join(dir, name))
	}
	for _, subject := range append(subjects, nested...) {
		if !slices.Contains([]string{".while", ".c", ".pga", ".mmd", ".dot", ".puml", ".scxml"}, filepath.Ext(subject)) {
			continue
		}
		name, folder := filepath.Base(subject), filepath.Dir(subject)
		if filepath.Base(folder) == "thermostat" { // one program of several files
			if name != "main.c" {
				continue
			}
			subject = folder + "/*.c --stub 'hal_*' -k 1"
		}
		if name == "philosophers.while" { // each witness costs two processes
			subject += " -k 1"
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := func(format string) string {
				return shell(t, "PATH=$(dirname $(command -v sempath)) sempath cover "+subject+" --all --solver none --timeout 1h --format "+format) // no Graphviz
			}
			var listed struct {
				Words []struct {
					Word    []string
					Witness json.RawMessage
				}
			}
			require.NoError(t, json.Unmarshal([]byte(report("json")), &listed))
			_, listing, _ := strings.Cut(report("text"), "each with a witness\n")
			pasted := regexp.MustCompile(`(?m)  (-t '.*)$`).FindAllStringSubmatch(listing, -1)
			require.NotEmpty(t, pasted)
			markdown, sarif, page := report("markdown"), report("sarif"), unpackHTML(t, report("html"))
			outputs := map[string]bool{}
			for _, w := range listed.Words {
				if w.Witness == nil {
					continue
				}
				flags := pasted[0][1]
				pasted = pasted[1:]
				requireRun(t, "sempath run "+subject+" "+flags, w.Word)
				if outputs[flags] {
					continue
				}
				outputs[flags] = true
				suite := filepath.Join(t.TempDir(), "suite.json")
				require.NoError(t, os.WriteFile(suite, []byte(`{"tests": [`+string(w.Witness)+`]}`), 0o600))
				requireRun(t, "sempath run "+subject+" -s "+suite, w.Word)
				quoted, err := json.Marshal(flags)
				require.NoError(t, err)
				require.Contains(t, markdown, flags+"\n")
				require.Contains(t, page, string(quoted))
				require.True(t, strings.Contains(sarif, string(quoted[1:])) || len(flags) > 4000, "SARIF lacks %s", flags)
			}
			require.Empty(t, pasted)
		})
	}
}
