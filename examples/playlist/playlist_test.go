package playlist

import "testing"

func listOf(tracks ...string) *List {
	l := New()
	for _, track := range tracks {
		l.Add(track)
	}
	return l
}

func expect(t *testing.T, l *List, want string) {
	t.Helper()
	if got := l.Playing(); got != want {
		t.Errorf("%q is playing, want %q", got, want)
	}
}

func TestSkipGoesRound(t *testing.T) {
	l := listOf("a", "b")
	l.Skip()
	expect(t, l, "b")
	l.Skip()
	expect(t, l, "a")
}

func TestRemove(t *testing.T) {
	l := listOf("a", "b", "c")
	l.Skip()
	l.Remove("z")
	l.Remove("a")
	expect(t, l, "b")
	l.Remove("b")
	expect(t, l, "c")
	l.Remove("c")
	expect(t, l, "")
}
