package browser

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var program = flag.String("browser", "chromium", "the browser's `program`: Firefox if its name says so, and else a build of Chromium")

// patience is how long a browser may take to start, and a test with it.
const patience = 3 * time.Minute

// A tab is one page of a browser. It fails its test on any error, and if the page logs anything or makes a request.
type tab interface {
	navigate(address string)
	// evaluate returns the value of an expression, which must be a string or a promise of one.
	evaluate(expression string) string
	clickAt(x, y int)
	press(key rune)
	resize(width, height int, scale float64)
	screenshot() []byte
}

// The keys that type nothing.
const (
	enter     = "\r"
	escape    = "\x1b"
	tabKey    = "\t"
	arrowDown = "↓"
)

var (
	sempath string               // the command, built from this checkout
	newTab  func(testing.TB) tab // nil if there is no browser
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := withBrowser(m); err != nil {
		log.Fatal(err)
	}
}

func withBrowser(m *testing.M) error {
	path, err := exec.LookPath(*program)
	if err != nil {
		m.Run() // each test skips
		return nil
	}
	dir, err := os.MkdirTemp("", "sempath-browser")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	sempath = filepath.Join(dir, "sempath.exe") // Windows needs the extension, and no other system minds it
	if out, err := exec.Command("go", "-C", "..", "build", "-o", sempath, "./cmd/sempath").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	start := startChromium
	if strings.Contains(strings.ToLower(filepath.Base(path)), "firefox") {
		start = startFirefox
	}
	stop, err := start(path, dir)
	defer stop()
	if err == nil {
		m.Run()
	}
	return err
}

// run runs sempath from the repository's root. A test of the subject's may fail.
func run(t testing.TB, args ...string) string { return runIn(t, "..", args...) }

func runIn(t testing.TB, dir string, args ...string) string {
	t.Helper()
	if newTab == nil {
		t.Skip(*program + " is not installed; name another browser with -browser")
	}
	var stderr strings.Builder
	command := exec.Command(sempath, args...)
	command.Dir, command.Stderr = dir, &stderr
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		require.NoError(t, err, stderr.String())
	}
	return string(out)
}

// report runs a command with -o, and returns the file.
func report(t testing.TB, args ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	run(t, append(args, "-o", file)...)
	return file
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

// A page is a tab that shows a report.
type page struct {
	tab
	t testing.TB
}

func newPage(t testing.TB) page {
	p := page{newTab(t), t}
	p.resize(1280, 800, 1)
	return p
}

func open(t testing.TB, file string) page {
	p := newPage(t)
	p.visit(address(file))
	return p
}

func address(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
}

func (p page) visit(address string) {
	p.t.Helper()
	p.navigate(address)
	evaluate[bool](p, `new Promise(function wait(done) { document.querySelector("header") ? done(true) : setTimeout(wait, 10, done) })`)
	p.settle()
}

func evaluate[T any](p page, expression string) (value T) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.evaluate(`Promise.resolve(`+expression+`).then((value) => JSON.stringify(value ?? null))`)), &value))
	return value
}

// settle waits until the page has drawn what an input asked for.
func (p page) settle() {
	p.t.Helper()
	evaluate[bool](p, `new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(() => done(true)))))`)
}

// click presses the mouse on the first element that matches.
func (p page) click(selector string) {
	p.t.Helper()
	at := evaluate[[]float64](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].slice(0, 1).flatMap((element) => {
		element.scrollIntoView({ block: "nearest", inline: "nearest" });
		return [...element.getClientRects()].slice(0, 1).flatMap((box) => [box.x + box.width / 2, box.y + box.height / 2]);
	})`, selector))
	require.NotEmpty(p.t, at, "nothing that is shown is %s", selector)
	p.clickAt(int(at[0]), int(at[1]))
	p.settle()
}

func (p page) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		p.tab.press(key)
	}
	p.settle()
}

func (p page) back() {
	p.t.Helper()
	evaluate[bool](p, `new Promise((done) => { addEventListener("hashchange", () => done(true)); history.back() })`)
	p.settle()
}

func (p page) texts(selector string) []string {
	p.t.Helper()
	return evaluate[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((each) => each.textContent)`, selector))
}

func (p page) text(selector string) string {
	p.t.Helper()
	return strings.Join(p.texts(selector), "|")
}

// litLines gives the numbered lines of the source, as "LINE=STEPS".
func (p page) litLines() []string {
	p.t.Helper()
	return evaluate[[]string](p, `[...document.querySelectorAll(".line.lit")].map((line) =>
		line.querySelector(".number").textContent + "=" + line.querySelector(".gutter").textContent)`)
}
