package proctree

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

func processes(mark string) (all []process) {
	entries, _ := os.ReadDir("/proc") // without it, only the command itself is ended
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		p, state := process{pid: pid}, ""
		stat, _ := os.ReadFile("/proc/" + e.Name() + "/stat") // it may have ended
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		if _, err := fmt.Sscan(string(afterName), &state, &p.parent); err == nil && state != "Z" {
			environment, _ := os.ReadFile("/proc/" + e.Name() + "/environ") // it may be another user's
			p.marked = bytes.Contains(environment, []byte(mark))
			all = append(all, p)
		}
	}
	return all
}
