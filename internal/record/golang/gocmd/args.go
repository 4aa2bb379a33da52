package gocmd

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// The go command's flags, as far as is needed to tell them from packages.
var (
	// These change what is compiled, so go list is given them too.
	buildSwitches = strings.Fields("asan buildvcs linkshared modcacherw msan race trimpath")
	buildValues   = strings.Fields("asmflags buildmode compiler gccgoflags gcflags installsuffix mod modfile overlay pkgdir tags toolexec")

	otherSwitches = strings.Fields("a artifacts benchmem c cover failfast fullpath json n short v work x")
	otherValues   = strings.Fields(`C bench benchtime blockprofile blockprofilerate count covermode coverpkg coverprofile cpu
		cpuprofile debug-actiongraph debug-runtime-trace debug-trace exec fuzz fuzzminimizetime fuzztime ldflags list memprofile
		memprofilerate mutexprofile mutexprofilefraction o outputdir p parallel pgo run shuffle skip timeout trace vet`)
)

// invocation is a go command line, taken apart.
type invocation struct {
	verb     string
	args     []string          // all that follows the verb
	flags    map[string]string // by name; "true" for a switch with no value
	build    []string          // the flags for go list
	packages []string
	// packagesEnd is the index in args after the last package.
	packagesEnd int
	// forTests says that some arguments are not the go command's, but the program's own.
	forTests bool
	// drop marks the arguments that sempath gives anew.
	drop map[int]bool
}

func parse(verb string, args []string) *invocation {
	in := &invocation{verb: verb, args: args, flags: map[string]string{}, drop: map[int]bool{}}
	packagesDone := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			if packagesDone {
				continue // the value of a test's own flag
			}
			if verb == "run" && len(in.packages) > 0 && (!isFile(arg) || !in.namesFiles()) {
				break
			}
			in.packages, in.packagesEnd = append(in.packages, arg), i+1
			continue
		}
		if len(in.packages) > 0 && verb != "test" || verb == "test" && (arg == "--" || arg == "-args" || arg == "--args") {
			in.forTests = true
			break
		}
		from := i
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		name = strings.TrimPrefix(name, "test.")
		takesValue := slices.Contains(buildValues, name) || slices.Contains(otherValues, name)
		if takesValue && !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		} else if !hasValue {
			value = "true"
		}
		known := takesValue || slices.Contains(buildSwitches, name) || slices.Contains(otherSwitches, name)
		in.forTests = in.forTests || !known
		packagesDone = packagesDone || len(in.packages) > 0 || !known && verb == "test"
		in.flags[name] = value
		if slices.Contains(buildValues, name) || slices.Contains(buildSwitches, name) {
			in.build = append(in.build, args[from:i+1]...)
		}
		if name == "C" || name == "overlay" || name == "vet" && verb == "test" {
			in.drop[from], in.drop[i] = true, true
		}
	}
	return in
}

func isFile(arg string) bool { return strings.HasSuffix(arg, ".go") }

func isFolder(pattern string) bool { return strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern) }

func (in *invocation) namesFiles() bool { return len(in.packages) > 0 && isFile(in.packages[0]) }

func (in *invocation) has(flag string) bool {
	value := in.flags[flag]
	if on, err := strconv.ParseBool(value); err == nil && (slices.Contains(buildSwitches, flag) || slices.Contains(otherSwitches, flag)) {
		return on
	}
	return value != ""
}

// runs reports whether the command is to run what it builds.
func (in *invocation) runs() bool { return in.verb == "run" || in.verb == "test" && !in.has("c") }

// isDryRun reports whether the command neither leaves a program nor runs one in earnest.
func (in *invocation) isDryRun() bool {
	return in.has("n") || in.verb == "test" && in.runs() && (in.flags["list"] != "" || in.flags["count"] == "0")
}

// hasBadPattern reports whether a test binary will refuse to choose its tests.
func (in *invocation) hasBadPattern() bool {
	return in.verb == "test" && slices.ContainsFunc([]string{"run", "skip", "bench", "fuzz"}, func(flag string) bool {
		_, err := regexp.Compile(in.flags[flag])
		return err != nil
	})
}

// goflag matches one word of GOFLAGS. As for the go command, a quote counts only at its start.
var goflag = text.Pattern(`'([^']*)'|"([^"]*)"|(\S+)`)

// inherit adds what GOFLAGS says, where the command line is silent. The last of a name counts.
func (in *invocation) inherit(goflags string) {
	for _, match := range slices.Backward(goflag().FindAllStringSubmatch(goflags, -1)) {
		name, value, hasValue := strings.Cut(strings.TrimLeft(strings.Join(match[1:], ""), "-"), "=")
		if name = strings.TrimPrefix(name, "test."); !hasValue {
			value = "true"
		}
		if _, given := in.flags[name]; !given {
			in.flags[name] = value
		}
	}
}

func (in *invocation) check(perTest bool) error {
	for _, pkg := range in.packages {
		if strings.Contains(pkg, "@") && !isFile(pkg) && !isFolder(pkg) {
			return fmt.Errorf("%s would be built in the module cache, where the go command takes no overlay; build it from a copy of its source", pkg)
		}
	}
	if perTest && in.verb != "test" {
		return fmt.Errorf("--per-test is for the verb test, not %s", in.verb)
	}
	for _, flag := range []string{"bench", "c", "exec", "fuzz", "list"} {
		if perTest && in.has(flag) {
			return fmt.Errorf("--per-test runs each test by itself, which does not go with -%s; drop one of them", flag)
		}
	}
	for _, flag := range []string{"cover", "covermode", "coverpkg", "coverprofile"} {
		if in.has(flag) {
			return fmt.Errorf("-%s makes the go command pass over instrumented source; drop it, or run go %s by itself for Go's own coverage", flag, in.verb)
		}
	}
	if in.flags["compiler"] == "gccgo" {
		return fmt.Errorf("gccgo is not supported; drop -compiler")
	}
	return nil
}

// instrumented returns the arguments of the go command that builds with an
// overlay. linkFile joins the files, if the packages are given as such.
func (in *invocation) instrumented(overlay, linkFile string) []string {
	args := []string{in.verb, "-overlay=" + overlay}
	if in.verb == "test" {
		args = append(args, "-vet=off") // vet needs each package to have a real folder
		if !in.has("count") {
			args = append(args, "-count=1") // a cached result would record nothing
		}
	}
	for i, arg := range in.args {
		if !in.drop[i] {
			args = append(args, arg)
		}
		if i+1 == in.packagesEnd && in.namesFiles() && linkFile != "" {
			args = append(args, arg[:strings.LastIndexAny(arg, `/\`)+1]+linkFile)
		}
	}
	return args
}

// quote joins words as the go command splits them. It knows no escapes.
func quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = "'" + word + "'"; strings.Contains(word, "'") {
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
