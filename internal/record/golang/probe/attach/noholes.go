//go:build !linux && !windows

package attach

import "syscall"

func fillHoles(int, *syscall.Stat_t) error { return nil }
