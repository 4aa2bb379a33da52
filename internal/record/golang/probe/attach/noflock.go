//go:build solaris || aix

package attach

func lockShared(int) {}
