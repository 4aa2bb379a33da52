//go:build !linux && !windows

package attach

import "syscall"

const mappingKeepsLock = false

func fillHoles(int, *syscall.Stat_t) error { return nil }
