// Package harness gives a benchmark a folder with a freshly built sempath, and measures commands there.
package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Folder is a temporary folder that holds sempath.
type Folder struct {
	testing.TB
	Dir string
}

// New builds sempath into a temporary folder.
func New(tb testing.TB) Folder {
	s := Folder{tb, tb.TempDir()}
	s.Run(".", "go", "build", "-o", s.Path("sempath.exe"), "github.com/sempath/sempath/cmd/sempath")
	return s
}

// Path names a file in the folder.
func (s Folder) Path(name string) string { return filepath.Join(s.Dir, name) }

// Write makes a file in the folder, and returns its path.
func (s Folder) Write(name, content string) string {
	require.NoError(s, os.MkdirAll(filepath.Dir(s.Path(name)), 0o777))
	require.NoError(s, os.WriteFile(s.Path(name), []byte(content), 0o666))
	return s.Path(name)
}

// Result is what a command printed, and what it took.
type Result struct {
	Output, Complaints string
	Status             int
	Wall, CPU          time.Duration
	State              *os.ProcessState
}

// Run is Try for a command that must succeed.
func (s Folder) Run(in string, command ...string) Result {
	s.Helper()
	r := s.Try(in, command...)
	require.Zero(s, r.Status, "%s\n%.2000s\n%s", command, r.Output, r.Complaints)
	return r
}

// Try runs a command in a folder. The word "sempath" in it stands for the one that New built.
func (s Folder) Try(in string, command ...string) Result {
	s.Helper()
	if i := slices.Index(command, "sempath"); i >= 0 {
		command = slices.Replace(slices.Clone(command), i, i+1, s.Path("sempath.exe"))
	}
	var output, complaints strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = in, &output, &complaints
	cmd.Env = append(os.Environ(), "GOWORK=off", "SEMPATH_DIR=")
	start := time.Now()
	err := cmd.Run()
	ended := cmd.ProcessState
	require.NotNil(s, ended, err)
	return Result{output.String(), complaints.String(), ended.ExitCode(), time.Since(start), ended.UserTime() + ended.SystemTime(), ended}
}
