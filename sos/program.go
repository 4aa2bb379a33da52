package sos

import (
	"context"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program/concurrent"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Program is a program that is ready to run. It may be used from many goroutines.
// The zero value is not ready for use; call [Parse] or [ParseFile].
type Program while.Lowered

// Parse reads a While program, in UTF-8 or UTF-16 with any line ends. file is
// the name that positions carry. An error is an [*lts.InputError].
func Parse(file string, source []byte) (*Program, error) {
	clean, err := text.Clean(file, source)
	if err != nil {
		return nil, err
	}
	return parse(file, clean)
}

// ParseFile is [Parse] on the contents of a file.
func ParseFile(file string) (*Program, error) {
	clean, err := text.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parse(file, clean)
}

func parse(file, source string) (*Program, error) {
	lowered, err := while.Load(file, source)
	return (*Program)(lowered), err
}

func (p *Program) open() *while.Lowered { return (*while.Lowered)(p) }

// Graph returns the program's control flow, which names its labels.
// That of a program with threads has their interleavings, and is built at each call.
func (p *Program) Graph() *lts.Graph {
	if system := p.open().System(); system != nil {
		return system.Interleavings()
	}
	return p.open().IR().Graph
}

func (p *Program) decode(test lts.Test) (ir.Test, error) {
	if system := p.open().System(); system != nil {
		return system.Check(test)
	}
	return p.open().IR().Decode(test)
}

// Run runs a test and returns its words. The run diverges if it repeats a
// state; sos/feasible proves that of further runs. It is an error if the test
// does not give exactly the program's inputs, or holds anything but integers.
func (p *Program) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set, error) {
	if _, err := p.decode(test); err != nil {
		return lts.Run{}, nil, err
	}
	if opts.K < 0 || opts.K > kwords.MaxK {
		return lts.Run{}, nil, lts.Pos{}.Errorf("k is %d, but must be from 0 to %d", opts.K, kwords.MaxK)
	}
	if system := p.open().System(); system != nil {
		run, words := concurrent.NewRunner(system).Run(ctx, test, opts)
		return run, words, nil
	}
	run, words := vm.Compile(p.open().IR()).Run(ctx, test, opts, nil)
	return run, words, nil
}
