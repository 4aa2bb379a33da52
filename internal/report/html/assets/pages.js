// The lesser pages: the tests, and Graphviz's drawings.

function runVerdict(run) {
  if (run.verdict === "none") return h("span.quiet", "none");
  return wentWrong(run) ? h("span.badge.missing", `✗ ${run.verdict}`) : h("span.badge.covered", "✓ pass");
}

function testsPage() {
  return h("main.page", section("Tests", `“New words” counts the ${report.k}-words that no test above it ran.`, sortableTable([
    { title: "#", key: (run) => run.position, numeric: true },
    { title: "Test", main: true, key: (run) => run.name, cell: (run) => [run.name, run.why && h("span.within", run.why)] },
    { title: "Verdict", key: (run) => run.verdict, cell: runVerdict },
    ...(!report.keepsPaths ? [] : [
      { title: "End", key: (run) => run.end, cell: (run) => [run.end, run.flag && h("span.within", run.flag)] },
      { title: "Steps", key: (run) => run.steps, numeric: true },
      { title: "Last new word at", key: (run) => run.lastNew, numeric: true }]),
    { title: "New words", key: (run) => run.first, numeric: true },
  ], runs.map((run, i) => ({ ...run, position: i + 1 })), 0)));
}

function drawingsPage() {
  return h("main.page.broad", report.drawings.map(({ title, command, svg: source, problem }) => {
    const alone = ["The command ", h("code", `sempath ${command}`), " draws it by itself, at any size."];
    if (!source) return section(title, [problem, " ", alone]);
    // As an image, nothing in it can run or fetch.
    const image = h("img", { alt: `${title} of ${report.name}`, src: "data:image/svg+xml," + encodeURIComponent(source) });
    const zoom = h("button.drawing", { title: "Switch between fitted and full size", onclick: () => zoom.classList.toggle("full") }, image);
    return section(title, alone, h("div.card.scroll", zoom));
  }));
}
