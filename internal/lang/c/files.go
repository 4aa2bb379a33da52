package c

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// build is the files of one program, and how they are compiled.
type build struct {
	name      string
	units     []syntax.Unit
	abi       syntax.ABI
	otherChar bool
	notes     []string
}

// IsSource reports whether a name is that of a C file or of a compilation database.
func IsSource(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".c") || filepath.Base(name) == DatabaseName
}

// plan reads the files that the operands name. Beside a database, files that it
// has are taken in place of all of it, and others are added with the flags of its first.
func plan(operands []string, opts Options) (*build, error) {
	b := &build{name: operands[0], abi: opts.ABI}
	var database, chosen []compilation
	files := slices.DeleteFunc(slices.Clone(operands), func(name string) bool { return filepath.Base(name) == DatabaseName })
	for _, name := range operands {
		if !slices.Contains(files, name) {
			found, others, err := readDatabase(name)
			if err != nil {
				return nil, err
			}
			if database = append(database, found...); len(others) > 0 {
				b.notes = append(b.notes, "Files that are not C are left out: "+text.Shorten(strings.Join(others, ", "), 200)+".")
			}
		}
	}
	narrowed := false
	for _, name := range files {
		same := func(c compilation) bool { return sameFile(c.Name, name) }
		var c compilation
		if i := slices.IndexFunc(database, same); i >= 0 {
			c, narrowed = database[i], true
		} else if len(database) > 0 {
			c = database[0]
		}
		if c.Name = name; !slices.ContainsFunc(chosen, same) {
			chosen = append(chosen, c)
		}
	}
	if !narrowed {
		chosen = append(database, chosen...)
	}
	for _, c := range chosen {
		_, err := os.Stat(c.Name)
		if err != nil && !slices.Contains(files, c.Name) {
			return nil, lts.Pos{File: b.name}.Errorf("it compiles %s, which is not there; build once and have the database written anew, "+
				"or name the files that you want after it", text.Safe(c.Name))
		}
		if c.Content, err = text.ReadFile(c.Name); err != nil {
			return nil, err
		}
		b.units = append(b.units, c.Unit)
	}
	return b, b.chooseTarget(chosen)
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// chooseTarget follows the commands, unless the user has named a target.
func (b *build) chooseTarget(all []compilation) error {
	first, whole := all[0], lts.Pos{File: b.name}
	var unmodelled []string
	for _, c := range all {
		if c.char != first.char || c.abi != first.abi && b.abi == "" {
			return whole.Errorf("%s and %s are compiled for different targets; name the files of one program after the database", first.Name, c.Name)
		}
		unmodelled = append(unmodelled, c.unmodelled...)
	}
	slices.Sort(unmodelled)
	if flags := text.Shorten(strings.Join(slices.Compact(unmodelled), ", "), 200); flags != "" {
		if b.abi == "" {
			advice := "name the nearest target with --abi"
			if first.abi != "" {
				advice = "pass --abi " + string(first.abi)
			}
			return whole.Errorf("it compiles with %s, which sempath does not model; to go on regardless, %s", text.Safe(flags), advice)
		}
		b.notes = append(b.notes, "The build uses "+flags+", which is not modelled: the program is taken as --abi "+string(b.abi)+" has it.")
	}
	b.abi = cmp.Or(b.abi, first.abi, syntax.LP64)
	b.otherChar = first.char != "" && first.char == "unsigned" != b.abi.UnsignedChar()
	return nil
}
