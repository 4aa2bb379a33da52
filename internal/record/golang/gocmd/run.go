package gocmd

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/proctree"
)

// run runs the go command to its end. The terminal sends it an interrupt by
// itself, and what was recorded until then is still worth a report.
func (b *build) run(dir string, args []string, env ...string) (status int, err error) {
	cmd := exec.Command(b.goCommand, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, b.Stdin, b.Stdout, b.Stderr
	cmd.Env = append(cmd.Environ(), env...)
	if status, err = proctree.Status(proctree.Run(b.terminated, cmd)); err != nil {
		return 0, fmt.Errorf("the go command did not start: %w", err)
	}
	return status, nil
}

// runPlain runs the go command on just what the user typed.
func (b *build) runPlain() (status int, err error) {
	return b.run("", append([]string{b.in.verb}, b.in.args...))
}

// runInstrumented runs the go command with the overlay. It also says whether the
// command did what replaces the old recordings: ran a program, or built one.
func (b *build) runInstrumented(args []string) (status int, replaces bool, err error) {
	env := []string{"SEMPATH_STATUS=" + b.overlay.dir}
	if b.in.isDryRun() { // -list still initialises the packages
		env = append(env, "SEMPATH_DIR="+filepath.Join(b.overlay.dir, "unread"))
	} else if os.Getenv("SEMPATH_DIR") != "" {
		env = append(env, "SEMPATH_DIR="+b.Dir)
	}
	status, err = b.run(b.workDir, args, env...)
	signs, _ := os.ReadDir(b.overlay.dir) // package attach leaves them
	left := func(sign string) bool {
		return slices.ContainsFunc(signs, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), sign) })
	}
	switch {
	case err != nil, b.in.isDryRun(), status != 0 && b.in.hasBadPattern():
		return status, false, err
	case b.in.runs() && (left("ran-") || b.in.has("exec")): // with -exec, the signs may be on another machine
		return status, true, nil
	case b.in.runs() && status == 0 && b.session.Displaced && !b.NeedsNoTest:
		b.inform("no test ran, so the recordings in " + b.Dir + " stay as they were")
		return status, false, nil
	}
	return status, status == 0 && !left("usage-"), nil
}
