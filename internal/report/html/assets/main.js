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
  if (current === "words") explorer.leave();
  if (view !== current) {
    if (current) built.get(current).scrolled = scrollY;
    if (!built.has(view)) built.set(view, { page: PAGES.get(view)(), scrolled: 0 });
    document.querySelector("main").replaceWith(built.get(view).page);
    tabs.get(current)?.removeAttribute("aria-current");
    tabs.get(view).setAttribute("aria-current", "page");
    scrollTo(0, built.get(view).scrolled);
    current = view;
  }
  tabs.get(view).href = link({ view }, params); // so that the tab leads back to here
  if (view === "words") explorer.update(params);
}

// storage runs an action on the browser's storage, which a sandboxed page may not touch.
function storage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const THEME_KEY = "sempath-theme";
const { dataset: root } = document.documentElement;
root.theme = storage((stored) => stored.getItem(THEME_KEY)) ?? "";

function switchTheme() {
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
  storage((stored) => stored.setItem(THEME_KEY, root.theme));
}

// inWords makes an action go to the page of words first.
const inWords = (action) => () => {
  if (current !== "words") go(tabs.get("words").hash);
  action();
};

function startSearch() {
  if (phone.matches && route().has("w")) go(link({ w: null }, route()));
  explorer.search.focus();
}

function leaveSearch() {
  if (explorer.search.value) explorer.narrow({ q: null }, true);
  explorer.focusList();
}

const KEYS = [
  [["/"], "Search the words. Enter goes to the results, and Escape drops the search", inWords(startSearch)],
  [["l"], "Go to the list of words", inWords(() => explorer.focusList())],
  [["s"], "Skip the list, and go to the source", inWords(() => explorer.stage.querySelector(".pane").focus())],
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
  else if (target === explorer.search && key === "Enter") explorer.focusList();
  else if (target === explorer.search && key === "Escape") leaveSearch();
  else return;
  event.preventDefault();
}

document.body.prepend(h("header",
  h("a.brand", { href: "#" }, "sempath"), h("span.subject", { title: report.name }, report.name),
  h("span.standing", verdictBadge(), h("b", percent(finalScore))),
  h("nav.tabs", { "aria-label": "Pages" }, [...tabs.values()]),
  h("span.buttons",
    h("button", { onclick: switchTheme, title: "Light or dark", "aria-label": "Light or dark" }, "☾"),
    h("button", { onclick: () => help.showModal(), title: "Keys", "aria-label": "Keys" }, "?"))), help);
history.scrollRestoration = "manual";
addEventListener("hashchange", render);
addEventListener("keydown", onKey);
render();
