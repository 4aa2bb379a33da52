package search

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

func TestTheTestsThatCannotBeRerunInTimeAreDropped(t *testing.T) {
	quick, slow := Kept{takes: time.Millisecond}, Kept{takes: time.Minute}
	chancy := slow
	chancy.Outcome.Traits = trial.Chancy
	s := &searcher{Config: Config{Workers: 2}}
	assert.Len(t, s.affordable([]Kept{chancy, quick, slow}, rounds), 3, "with a budget")
	assert.False(t, s.late.Load())

	s.phaseEnd = time.Now().Add(time.Hour)
	assert.Equal(t, []Kept{quick, slow}, s.affordable([]Kept{chancy, quick, slow}, rounds))
	assert.True(t, s.late.Load())

	s.phaseEnd = time.Now().Add(-time.Hour)
	assert.Equal(t, []Kept{quick}, s.affordable([]Kept{chancy, quick, slow}, rounds))
}
