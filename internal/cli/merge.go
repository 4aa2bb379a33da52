package cli

import (
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
)

var mergeCommand = command{
	name: "merge", operands: "DIR... -o DIR", setup: setupMerge,
	summary: "Merge folders of Go recordings, such as those of CI shards",
	details: "The order makes no difference, and twice is the same as once. What the output folder has is kept.",
	examples: []string{
		"cd examples/cart",
		"sempath go --dir shard1 test -run Coupon",
		"sempath go --dir shard2 test -skip Coupon",
		"sempath merge shard1 shard2 -o .sempath",
	},
}

func setupMerge(inv *invocation) func([]string) error {
	into := inv.flags.StringP("out", "o", "", "add the recordings to `DIR`")
	inv.declareLimits(&coverage.Options{})
	return func(dirs []string) error {
		if len(dirs) == 0 || *into == "" {
			return inv.usageError("merge needs folders to read, and -o with one to write")
		}
		folder, err := record.Read(dirs...)
		if err != nil {
			return err
		}
		for _, warning := range folder.Damaged {
			inv.notify("%v", warning)
		}
		return folder.AddTo(*into)
	}
}
