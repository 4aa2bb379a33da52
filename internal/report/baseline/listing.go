package baseline

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Listing is the words of earlier logs that had no model.
type Listing struct {
	Format  int           `json:"format"`
	K       int           `json:"k"`
	Logs    []string      `json:"logs"`
	Partial bool          `json:"partial"`
	Words   []CountedWord `json:"words"`

	file  string
	notes []string
}

// CountedWord is a sequence of events, with the times that it came.
type CountedWord struct {
	Word    []string `json:"word"`
	Count   int64    `json:"count"`
	Spelled string   `json:"-"`
	First   lts.Pos  `json:"-"` // if it is known
}

var reportOpening = text.Pattern(`^\s*\{\s*"format":\s*\d+,\s*"(k|subject)"`)

// IsReport reports whether a file starts as the JSON of sempath cover does.
func IsReport(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return false
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(text.NewReader(f), 256)) // reading it as a log reports a failure
	return reportOpening().Match(head)
}

// ReadListing reads what cover --log wrote in JSON. k, unless 0, must be its length of words.
func ReadListing(file string, k int) (*Listing, error) {
	data, err := readFile(file)
	if err != nil {
		return nil, err
	}
	l, pos := &Listing{file: file}, lts.Pos{File: file}
	switch err := json.Unmarshal(data, l); {
	case l.Format > render.Format:
		return nil, pos.Errorf("this listing has format %d, and this sempath reads format %d; upgrade sempath", l.Format, render.Format)
	case err != nil, l.Logs == nil, l.Words == nil, l.K < 1, l.K > kwords.MaxK:
		return nil, pos.Errorf("this is not a whole listing of logs; give the earlier log itself, or what `sempath cover --log LOG -o FILE.json` wrote")
	case k != 0 && k != l.K:
		return nil, pos.Errorf("this baseline was made with -k %d; use the same, or give the earlier log itself", l.K)
	case l.Partial:
		l.notes = []string{file + ": the baseline is of a reading that was interrupted, so some new words may have come in its logs too"}
	}
	events := lts.NewGraph()
	for i, w := range l.Words {
		var word kwords.Word
		for _, name := range w.Word {
			word = append(word, events.AddLabel(lts.LabelInfo{Site: name}))
		}
		l.Words[i].Spelled = events.Format(word)
	}
	return l, nil
}

// OfTally returns the listing of a log that has just been read.
func OfTally(file string, tally *eventlog.Tally) *Listing {
	l := &Listing{K: tally.K, file: file, notes: tally.Notes}
	words, events := tally.Words()
	for _, seen := range words {
		l.Words = append(l.Words, CountedWord{events.Names(seen.Word), seen.Count, events.Format(seen.Word), seen.First})
	}
	return l
}

// ListingChange is how the words of logs differ from those of earlier ones, the commonest first.
type ListingChange struct {
	Since        string
	Gained, Lost []CountedWord
	Notes        []string // on the baseline
}

// Against compares the words of later logs.
func (l *Listing) Against(tally *eventlog.Tally) *ListingChange {
	later := OfTally("", tally)
	return &ListingChange{l.file, later.without(l), l.without(later), l.notes}
}

func (l *Listing) without(other *Listing) (words []CountedWord) {
	// JSON has replaced the bytes that are not UTF-8, and so does a conversion to runes.
	key := func(w CountedWord) (key string) {
		for _, name := range w.Word {
			key += fmt.Sprintf("%q", string([]rune(name)))
		}
		return key
	}
	has := map[string]bool{}
	for _, w := range other.Words {
		has[key(w)] = true
	}
	for _, w := range l.Words {
		if !has[key(w)] {
			words = append(words, w)
		}
	}
	return words
}
