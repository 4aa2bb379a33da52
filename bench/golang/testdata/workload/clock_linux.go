package main

import (
	"syscall"
	"unsafe"
)

// now is the processor time of this thread, so other load on the machine adds little to it.
func now() int64 {
	const threadClock = 3
	var t syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, threadClock, uintptr(unsafe.Pointer(&t)), 0)
	return t.Nano()
}

// pin keeps this thread on the nth of the cores that it may use. The cores of a
// virtual machine can differ by half in speed, so every build must get the same.
func pin(n int) {
	var allowed, chosen uint64
	syscall.RawSyscall(syscall.SYS_SCHED_GETAFFINITY, 0, 8, uintptr(unsafe.Pointer(&allowed)))
	for range n {
		allowed &= allowed - 1
	}
	chosen = allowed & -allowed // with none left, the call fails and the thread stays free
	syscall.RawSyscall(syscall.SYS_SCHED_SETAFFINITY, 0, 8, uintptr(unsafe.Pointer(&chosen)))
}
