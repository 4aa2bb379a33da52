package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/internal/criteria/infer/draft"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
)

var mermaidFormat = format{"mermaid", []string{".mmd", ".mermaid"}}

// declareDrafting adds the flags of infer --log.
func (c *inference) declareDrafting() {
	newLogFlags(c.flags)
	c.flags.VarP(wholeFlag(&c.opts.K, 1, kwords.MaxK), "length", "k", "with --log, allow only the sequences of this many events that the logs hold (default 2)")
	c.hiding("output", "ignore-unknown")
}

// drafts reports whether the call is for logs, and refuses what is not for its kind.
func (c *inference) drafts(operands []string) (drafts bool, err error) {
	logs := logFlagsOf(c.invocation)
	if len(logs.Names) == 0 {
		if c.flags.Changed("length") || c.out.format == mermaidFormat.name || mermaidFormat.names(c.out.file) && c.out.format == "" {
			return false, c.usageError("-k and Mermaid are for drafting a model, and there is no --log")
		}
		return false, logs.check(c.job)
	}
	allowed := slices.Concat(logs.dependents, []string{"log", "length", "out", "format", "timeout", "memory"})
	c.flags.Visit(func(flag *pflag.Flag) {
		if flag.Hidden || !slices.Contains(allowed, flag.Name) {
			err = c.usageError("--%s has no use in drafting a model from --log; leave it out", flag.Name)
		}
	})
	if len(operands) > 0 {
		err = c.usageError("--log drafts a new model, so leave out %s; `sempath cover` holds logs against a model", operands[0])
	}
	return true, err
}

func (c *inference) draft() error {
	logs := logFlagsOf(c.invocation)
	if c.out.formats = []format{mermaidFormat}; c.out.format != "" && c.out.format != mermaidFormat.name {
		return c.usageError("a draft is written in Mermaid; leave out --format")
	}
	if err := c.out.settle(); err != nil {
		return err
	}
	if err := logs.check(c.job); err != nil {
		return err
	}
	tally, err := logs.tally(c.job)
	if err != nil {
		return err
	}
	for _, note := range tally.Notes {
		c.notify("%s", note)
	}
	model, err := draft.New(tally)
	if err != nil {
		return err
	}
	if err := c.out.write(model.WriteMermaid); err != nil {
		return err
	}
	c.notify("drafted %s from %s of %s; %s", model, text.Count(tally.Events, "event"), text.Count(tally.Runs, "run"), tally.Novelty)
	return nil
}
