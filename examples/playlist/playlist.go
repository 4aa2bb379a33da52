// Package playlist is a list of tracks with one of them playing. It has a bug
// that its tests miss, though they run every statement and every branch.
package playlist

import "slices"

// List is some tracks, in the order in which they play.
type List struct {
	tracks  []string
	playing int
}

// New returns an empty list.
func New() *List { return &List{} }

// Add puts a track at the end.
func (l *List) Add(track string) { l.tracks = append(l.tracks, track) }

// Skip goes on to the next track, or from the last to the first.
func (l *List) Skip() {
	if l.playing++; l.playing >= len(l.tracks) {
		l.playing = 0
	}
}

// Remove drops a track, if it is there. If it was playing, the next one plays.
func (l *List) Remove(track string) {
	at := slices.Index(l.tracks, track)
	if at < 0 {
		return
	}
	l.tracks = slices.Delete(l.tracks, at, at+1)
	if at < l.playing {
		l.playing--
	}
}

// Playing returns the track that is playing, or "" if the list is empty.
func (l *List) Playing() string {
	if len(l.tracks) == 0 {
		return ""
	}
	return l.tracks[l.playing]
}
