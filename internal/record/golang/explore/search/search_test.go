package search

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

func TestADeathIsBlamedOnTheCallsThatItsStackHas(t *testing.T) {
	s := &searcher{Config: Config{Model: &api.Model{Ops: []*api.Op{{Name: "Write"}, {Name: "WriteTo"}}}}}
	steps := trial.Sequence{{Op: 0}, {Op: 1}}
	assert.Equal(t, steps[1:], s.onStack(steps, []trial.Frame{{Func: "ring.(*Ring).WriteTo.func1"}}))
	assert.Equal(t, steps[:1], s.onStack(steps, []trial.Frame{{Func: "sync.fatal"}, {Func: "ring.(*Ring).Write"}}))
	assert.Equal(t, steps, s.onStack(steps, []trial.Frame{{Func: "ring.loop"}}))
}
