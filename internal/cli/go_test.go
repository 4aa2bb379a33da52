package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

func TestGoScripts(t *testing.T) { runGoScripts(t, "testdata/go") }

// runGoScripts runs dir/*.txtar, which need the go command and share
// its build cache. "only VAR PATTERN" sets VAR to the one file that matches.
func runGoScripts(t *testing.T, dir string) {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOROOT").Output()
	if err != nil {
		t.Skip("needs the go command")
	}
	var goEnv struct{ GOCACHE, GOROOT string }
	require.NoError(t, json.Unmarshal(out, &goEnv))
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, "REPO="+root, "GOCACHE="+goEnv.GOCACHE, "REAL_GOROOT="+goEnv.GOROOT, "HOME="+home,
				"GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false -ldflags=-w", "GOGC=400", "TEST_TELEMETRY_DIR="+os.DevNull)
			return os.Mkdir(home, 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "profiles": profiles, "tracefile": tracefile,
			"only": func(ts *testscript.TestScript, _ bool, args []string) {
				names, err := filepath.Glob(ts.MkAbs(args[1]))
				if err != nil || len(names) != 1 {
					ts.Fatalf("%s matches %q", args[1], names)
				}
				ts.Setenv(args[0], names[0])
			},
		},
	})
}
