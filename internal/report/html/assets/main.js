// The frame round the pages, and the keys.

const explorer = new Explorer();
const PAGES = new Map(Object.entries({
  overview: overviewPage,
  words: () => explorer.element,
  tests: hasTests && testsPage,
  drawings: drawingsPage,
}).filter(([, page]) => page));
const built = new Map(); // so that a page keeps its sorting and its place
const tabs = new Map([...PAGES.keys()].map((view) => [view, h("a", { href: link({ view }) }, capital(view))]));
let current;

function render() {
  const params = route();
  const view = PAGES.has(params.get("view")) ? params.get("view") : "overview";
  if (view !== current) {
    if (current) built.get(current).scrolled = scrollY;
    if (!built.has(view)) built.set(view, { page: PAGES.get(view)(), scrolled: 0 });
    document.querySelector("main").replaceWith(built.get(view).page);
    tabs.get(current)?.removeAttribute("aria-current");
    tabs.get(view).setAttribute("aria-current", "page");
    scrollTo(0, built.get(view).scrolled);
    current = view;
  }
  if (view === "words") {
    explorer.update(params);
    if (params.has("w")) scrollTo(0, 0);
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function startSearch() {
  if (current !== "words") history.pushState(null, "", link({ view: "words" }));
  render();
  explorer.search.focus();
}

const KEYS = [
  [["/"], "Search the words", startSearch],
  [["j"], "Next word", () => current === "words" && explorer.move(1)],
  [["k"], "Previous word", () => current === "words" && explorer.move(-1)],
  [["c"], "Copy the witness", () => document.querySelector(".detail .witness .copy")?.click()],
  [range(tabs.size).map((i) => `${i + 1}`), "Go to a page", (key) => [...tabs.values()][key - 1].click()],
  [["t"], "Light or dark", switchTheme],
  [["?"], "This list", () => help.showModal()],
];

const help = h("dialog", { onclick: () => help.close(), "aria-label": "Keys" }, h("h2", "Keys"),
  h("table", KEYS.map(([keys, what]) => h("tr", h("td", keys.map((key) => h("kbd", key))), h("td", what)))),
  h("p.lead", "A k-word is k steps that follow one another in a run. All-k-words asks the tests to run every one that can run."));

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = target.closest?.(".list, .tools input") && { ArrowDown: 1, ArrowUp: -1 }[key];
  const action = !target.matches?.("input, select") && KEYS.find(([keys]) => keys.includes(key))?.[2];
  if (arrow) explorer.move(arrow);
  else if (action) action(key);
  else if (target === explorer.search && key === "Enter") explorer.list.querySelector("[aria-current]")?.focus();
  else return;
  event.preventDefault();
}

document.body.prepend(h("header",
  h("a.brand", { href: "#" }, "sempath"), h("span.subject", { title: report.name }, report.name),
  h("span.standing", verdictBadge(), h("b", `${finalScore.percent}%`)),
  h("nav.tabs", { "aria-label": "Pages" }, [...tabs.values()]),
  h("span.buttons",
    h("button", { onclick: switchTheme, title: "Light or dark", "aria-label": "Light or dark" }, "☾"),
    h("button", { onclick: () => help.showModal(), title: "Keys", "aria-label": "Keys" }, "?"))), help);
addEventListener("hashchange", render);
addEventListener("keydown", onKey);
render();
