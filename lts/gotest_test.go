package lts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sempath/sempath/lts"
)

func TestGoBodyLeavesOutVirtualTime(t *testing.T) {
	const file = `package cache_test

func TestPlain(t *testing.T) {
	cache.New()
}

func TestTimed(t *testing.T) {
	t.Setenv("GODEBUG", "asynctimerchan=0") // as synctest needs
	defer allowLeaks()
	synctest.Test(t, func(t *testing.T) {
		c := cache.New()
		synctest.Wait()
		c.Range(func() {
			c.Clear()
		})
	})
}

func TestRepeated(t *testing.T) {
	for i := 0; i < 200; i++ {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Hour)
		})
	}
}
`
	for name, want := range map[string][]string{
		"TestPlain":    {"cache.New()"},
		"TestTimed":    {"c := cache.New()", "c.Range(func() {", "\tc.Clear()", "})"},
		"TestRepeated": {"for i := 0; i < 200; i++ {", "\ttime.Sleep(time.Hour)", "}"},
	} {
		assert.Equal(t, want, lts.Test{Name: name, Go: file}.GoBody(), name)
	}
}
