//go:build !linux

package proctree

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

// processes asks ps, which has no portable way to show a mark.
func processes(string) (all []process) {
	if runtime.GOOS == "windows" { // a console that closes tells all its processes
		return nil
	}
	listing, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat=").Output() // without it, only the command itself is ended
	for line := range strings.Lines(string(listing)) {
		p, state := process{}, ""
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &state); err == nil && state[0] != 'Z' {
			all = append(all, p)
		}
	}
	return all
}
