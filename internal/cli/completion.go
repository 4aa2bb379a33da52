package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

var completionCommand = command{
	name: "completion", operands: "bash|zsh|fish", setup: setupCompletion,
	summary: "Print a script that completes commands and flags in a shell",
	examples: []string{
		"source <(sempath completion bash)",
		"source <(sempath completion zsh)  # in zsh",
		"sempath completion fish | source  # in fish",
	},
}

// The scripts call back with the words before the cursor, so they stay right across upgrades.
func setupCompletion(inv *invocation) func([]string) error {
	after := inv.flags.Bool("after", false, "")
	inv.flags.Lookup("after").Hidden = true

	return func(operands []string) error {
		if *after {
			for _, candidate := range completions(inv.commands, operands) {
				fmt.Fprintln(inv.stdout, candidate)
			}
			return nil
		}
		if len(operands) != 1 || !slices.Contains(shells, operands[0]) {
			return inv.usageError("name one shell: %s", strings.Join(shells, ", "))
		}
		script, err := completionScripts.ReadFile("completion/sempath." + operands[0])
		if err == nil {
			_, err = inv.stdout.Write(script)
		}
		return err
	}
}

// completions is given the words after "sempath", the last being the one typed
// so far. It returns none where the shell should offer files.
func completions(commands []command, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	typed := words[len(words)-1]
	return slices.DeleteFunc(candidates(commands, words[:len(words)-1], typed), func(c string) bool { return !strings.HasPrefix(c, typed) })
}

func candidates(commands []command, before []string, typed string) (all []string) {
	if len(before) == 0 || before[0] == "help" {
		return append(commandNames(commands), "--help", "--version")
	}
	i := slices.Index(commandNames(commands), before[0])
	if i < 0 {
		return nil
	}
	if before[0] == "completion" {
		return slices.Clone(shells)
	}
	inv := &invocation{progress: &progress{}}
	inv.prepare(commands[i])
	if flag := inv.flags.Lookup(strings.TrimPrefix(before[len(before)-1], "--")); flag != nil && len(before) > 1 {
		if value, ok := flag.Value.(interface{ completions() []string }); ok {
			return value.completions()
		}
	}
	if strings.HasPrefix(typed, "-") {
		inv.flags.VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				all = append(all, "--"+f.Name)
			}
		})
		all = append(all, "--help")
	}
	return all
}
