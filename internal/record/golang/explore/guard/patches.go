package guard

import (
	"regexp"
	"sync"
)

// patch is statements to put at the start of some functions of a standard
// package. In them, hook is package hook, $0 the receiver, and $1 the first parameter.
type patch struct {
	pkg    string
	funcs  *regexp.Regexp // matches names such as F and (*T).M
	except *regexp.Regexp
	code   string
	// optional marks a patch whose functions some systems lack.
	optional bool
}

func names(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

const (
	cross    = "hook.Cross()"
	exported = `[A-Z]\w*`
	inTest   = "hook.Armed && getg().bubble != nil"
	seeds    = "hook.Seeded = true"
	draws    = "if hook.Serial && !hook.Seeded { hook.Chance = true; return hook.Random.Next() }"
)

var patches = sync.OnceValue(func() []patch {
	return []patch{
		// The boundary. Every system call of the standard library and of
		// golang.org/x/sys goes through one of these, and so does every call of C.
		{
			pkg: "syscall", funcs: names(exported + `|(raw)?[sS]yscall[0-9A-Za-z]*`), code: cross,
			except: names(`(Byte|String|Slice|UTF16|Nsec|Timespec|Timeval|Cmsg)\w*|Getpagesize`),
		},
		{pkg: "internal/syscall/unix", funcs: names(exported), code: cross, optional: true},
		{pkg: "internal/syscall/windows", funcs: names(exported), code: cross, optional: true},
		{pkg: "runtime", funcs: names("cgocall|syscall_Exit"), code: cross},
		{pkg: "os/signal", funcs: names(exported), code: cross},
		// These would come to the boundary too, but only after they had changed the state of their packages.
		{pkg: "os", funcs: names("Exit|StartProcess"), code: cross},
		{pkg: "net", funcs: names(`\(\*(Dialer|ListenConfig|Resolver)\)\.(Dial|Listen|[lL]ookup)\w*`), code: cross},
		// What a test prints is dropped.
		{pkg: "os", funcs: names(`\(\*File\)\.Write`), code: "if hook.Guarded() && ($0 == Stdout || $0 == Stderr) { return len($1), nil }"},
		// A written test turns on the timers that virtual time needs. A worker has them on already.
		{pkg: "testing", funcs: names(`\(\*common\)\.Setenv`), code: `if hook.Armed && $1 == "GODEBUG" { return }`},

		// The cap on memory. A goroutine can be ended only while it holds none of the runtime's locks.
		{pkg: "runtime", funcs: names("mallocgc"), code: "if (" + inTest + " || hook.Compiled && getg().goid != hook.Owner) && getg() == getg().m.curg && getg().m.locks == 0 { hook.Allocate($1) }"},

		// Chance is seeded. A process's own seed is its number of arguments, which
		// is all that the runtime knows when it first needs one.
		{pkg: "runtime", funcs: names("bootstrapRand"), code: "if argc > 1 { hook.Boot.State += uint64(argc); return hook.Boot.Next() }"},
		{pkg: "runtime", funcs: names("maps_rand"), code: "if argc > 1 && getg().bubble == nil { return uint64(argc) }"},
		{pkg: "runtime", funcs: names("rand"), code: "if hook.Serial && " + inTest + " { return hook.Random.Next() }"},
		{pkg: "runtime", funcs: names("cheaprand"), code: "if hook.Serial && " + inTest + " { return uint32(hook.Cheap.Next()) }"},
		{pkg: "crypto/internal/sysrand", funcs: names("Read"), code: "if hook.Guarded() { hook.Fill($1); return }"},
		// So are the date that init functions see, and the generators that were seeded before the test began.
		{
			pkg: "runtime", funcs: names("time_runtimeNow"),
			code: "if argc > 2 && !hook.Armed { sec, nsec, mono := time_now(); return sec + int64(argc)*hook.DateStep, nsec, mono }",
		},
		{pkg: "math/rand", funcs: names(`\(\*rngSource\)\.Seed`), code: seeds},
		{pkg: "math/rand", funcs: names(`\(\*rngSource\)\.Uint64`), code: draws},
		{pkg: "math/rand/v2", funcs: names(`New(PCG|ChaCha8)|\(\*(PCG|ChaCha8)\)\.(Seed|UnmarshalBinary)`), code: seeds},
		{pkg: "math/rand/v2", funcs: names(`\(\*(PCG|ChaCha8)\)\.Uint64`), code: draws},
		{pkg: "runtime", funcs: names("retake"), code: "if hook.Serial { return 0 }"},

		// Waiting for a mutex lets virtual time go on, so that a deadlock shows at once.
		{pkg: "runtime", funcs: names(`waitReason\.isIdleInSynctest`), code: "if hook.Serial && $0.isMutexWait() { return true }"},
		{pkg: "runtime", funcs: names(`\w*sync_runtime_Semacquire(Mutex|RWMutexR?)`), code: "if " + inTest + " { hook.Contend(); defer hook.Acquired() }"},

		// What a test does that bears on how it is written.
		{pkg: "runtime", funcs: names("runqput"), code: "if $2.bubble != nil { hook.Wakeups++ }"},
		{pkg: "runtime", funcs: names("selectgo"), code: "hook.Chance = true"},
		{pkg: "internal/runtime/maps", funcs: names(`\(\*Iter\)\.Init`), code: "if $2 != nil && $2.Used() > 1 { hook.Chance = true }"},
		{pkg: "math/rand", funcs: names(`\(\*runtimeSource\)\.\w+`), code: "hook.Chance = true"},
		{pkg: "math/rand/v2", funcs: names(`runtimeSource\.\w+`), code: "hook.Chance = true"},
		{pkg: "sync", funcs: names(`\(\*Map\)\.Range`), code: "hook.Chance = true"},
		{pkg: "hash/maphash", funcs: names("MakeSeed"), code: "hook.Chance = true"},
		{pkg: "runtime", funcs: names("SetFinalizer"), code: "if " + inTest + " { hook.Finalize = true; return }"},
		{pkg: "runtime", funcs: names("AddCleanup"), code: "if " + inTest + " { hook.Finalize = true; return Cleanup{} }"},
		{pkg: "runtime", funcs: names("NumCPU|Version"), code: "hook.Machine = true"},
		{pkg: "time", funcs: names("Now|Since|Until|NewTimer|NewTicker|AfterFunc"), code: "hook.Clock = true"},

		// A person may have made a written test parallel, and it must still have run when t.Run returns.
		{pkg: "testing", funcs: names(`\(\*T\)\.Parallel`), code: "if hook.Compiled { return }"},

		// The package's own tests, which a worker may come after.
		{pkg: "testing", funcs: names("MainStart"), code: `if hook.Generated != nil { ` +
			`$2 = slices.DeleteFunc($2, func(t InternalTest) bool { return hook.Generated(t.Name) }); ` +
			`$4 = slices.DeleteFunc($4, func(t InternalFuzzTarget) bool { return hook.Generated(t.Name) }) }`},
		{pkg: "testing", funcs: names("runExamples"), code: "if hook.AfterTests != nil { defer hook.AfterTests() }"},

		// Fuzz targets.
		{pkg: "testing", funcs: names(`\(\*F\)\.Add`), code: "if hook.FuzzSeed != nil { hook.FuzzSeed($1); return }"},
		{pkg: "testing", funcs: names(`\(\*F\)\.Fuzz`), code: "if hook.FuzzTarget != nil { hook.FuzzTarget($1); return }"},
	}
})

// runtimeFile lets the guard tell the worker's own goroutine from all others.
const runtimeFile = `package runtime

import hook %q

//go:nosplit
func sempathSelf() uint64 { return getg().goid }

func init() { hook.Self = sempathSelf }
`
