// The page of words: a list to search and filter, and the chosen word on the source.

// Each narrows the list to the words that start in a part.
const SCOPES = {
  package: (label) => units[labels[label].unit].group,
  file: (label) => files[homeOf(label).file].name,
  function: (label) => units[labels[label].unit].name,
};

const inScope = (label, params) => Object.entries(SCOPES).every(([name, of]) => !params.has(name) || of(label) === params.get(name));

function searchText(label) {
  const place = homeOf(label);
  return [nameOf(label), place.text, states?.[place.from], states?.[place.to], labels[label].outcome, whereIs(place), SCOPES.package(label) && SCOPES.function(label)].join(" ").toLowerCase();
}

// listsFor returns the words that pass the search and the scope, under each filter's name.
function listsFor(params, k) {
  const scoped = labels.map((info, label) => info && inScope(label, params));
  const terms = (params.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const tests = [
    (row) => scoped[firstLabels[row]],
    ...terms.map((term) => containing((label) => searchText(label).includes(term))),
    ...params.getAll("through").map((name) => containing((label) => nameOf(label) === name)),
  ];
  const passes = (row) => tests.every((test) => test(row));
  const all = rowsWhere((row) => isAskedAt(row, k) && passes(row));
  const toTest = gaps.filter((row) => lengths[row] <= k && passes(row));
  return new Map([
    ["suspects", [...suspectsByRow.keys()].filter(passes)],
    ["gaps", toTest],
    ...groupBy(toTest, kindOf),
    ...groupBy(all, statusOf),
    ["all", all],
  ]);
}

const filterName = (name) => (name === "gaps" ? "To test" : capital(kindName(statusName(name))));
const LISTS_KEPT = 20;
const phone = matchMedia("(max-width: 760px)");

class Explorer {
  search = h("input", { type: "search", placeholder: "Search words  ( / )", "aria-label": "Search", oninput: () => this.narrow({ q: this.search.value }, route().has("q")) });
  length = h("select", { "aria-label": "Length of words", onchange: () => this.narrow({ k: this.length.value }) },
    range(words.longest).map((i) => h("option", { value: i + 1 }, `k = ${i + 1}`)));
  filters = h("div.filters");
  scroller = h("div.list", { tabindex: -1 });
  stage = h("div.stage");
  element = h("main.explorer", h("div.side", h("div.tools", this.search, this.length), this.filters, this.scroller), this.stage);
  lists = new Map(); // the latest, by address, so that Back finds each as it was left

  get rows() {
    return this.list.rows;
  }

  // narrow changes the list, and stays with the chosen word if the new list has it.
  narrow(changes, inPlace = false) {
    const params = new URLSearchParams(link(changes, route()).slice(1));
    go(link(this.listFor(params).rows.includes(wordIn(params)) ? {} : { w: null }, params), inPlace);
  }

  listFor(params) {
    const address = link({ w: null, pane: null }, params);
    if (!this.lists.has(address)) {
      const k = range(words.longest).map((i) => i + 1).find((each) => each === Number(params.get("k"))) ?? words.longest;
      const lists = listsFor(params, k);
      const show = params.get("show") ?? ["suspects", "gaps"].find((name) => lists.get(name).length > 0) ?? "all";
      const sizes = new Map([...lists].map(([name, rows]) => [name, rows.length]));
      this.lists.set(address, Object.assign(new WordList(lists.get(show) ?? [], (row) => this.linkTo(row)), { k, show, sizes }));
      if (this.lists.size > LISTS_KEPT) this.lists.delete(this.lists.keys().next().value);
    }
    return this.lists.get(address);
  }

  // leave notes how far the list is scrolled, which a browser forgets once it is hidden.
  leave() {
    if (this.list && this.scroller.offsetParent) this.list.scrolled = phone.matches ? scrollY : this.scroller.scrollTop;
  }

  update(params) {
    const [list, focused] = [this.listFor(params), this.scroller.contains(document.activeElement)];
    if (list !== this.list) {
      this.list = list;
      this.showFilters(params);
      refill(this.scroller, list.element);
    }
    this.element.classList.toggle("chosen", params.has("w"));
    const [left, named] = [this.chosen, params.has("w")];
    this.chosen = named ? wordIn(params) : phone.matches && list.rows.includes(left) ? left : list.rows[0];
    const item = list.choose(this.chosen);
    this.showWord(params);
    if (phone.matches) scrollTo(0, named ? 0 : list.scrolled);
    else this.scroller.scrollTop = list.scrolled;
    if (phone.matches ? !named && this.wasNamed : named) item?.scrollIntoView({ block: "nearest" });
    this.wasNamed = named;
    if (focused) item?.focus({ preventScroll: true });
  }

  showFilters(params) {
    const { k, show, sizes } = this.list;
    this.length.value = k;
    if (this.search.value !== (params.get("q") ?? "")) this.search.value = params.get("q");
    const kinds = sizes.has("sequences") && sizes.has("branches");
    const offered = ["suspects", "gaps", "sequences", "branches", ...STATUSES, "all"].filter((name) =>
      name === "sequences" || name === "branches" ? kinds || name === show : name === show || sizes.get(name) > 0);
    const focused = this.filters.contains(document.activeElement);
    refill(this.filters,
      h("div.choices", offered.map((name) => h("button", { "aria-pressed": String(name === show), "data-show": name, onclick: () => this.narrow({ show: name }) },
        filterName(name), h("span.tally", number(sizes.get(name) ?? 0))))),
      [...Object.keys(SCOPES), "through"].filter((name) => params.has(name)).map((name) =>
        h("button.scope", { title: "Remove this filter", onclick: () => this.narrow({ [name]: null }) }, h("span.quiet", name), h("code", params.get(name)), "×")));
    if (focused) this.filters.querySelector("[aria-pressed=true]")?.focus();
  }

  linkTo(row) {
    return link({ w: namesOf(row) }, route());
  }

  move(by) {
    const row = this.rows[this.rows.indexOf(this.chosen) + by];
    if (row) go(this.linkTo(row), true);
  }

  focusList() {
    (this.list.stop ?? this.scroller).focus();
  }

  showWord(params) {
    const row = this.chosen;
    const steps = row ? placesOf(row) : [];
    const focus = steps[0] ?? places.find(({ label }) => inScope(label, params) && nameOf(label) === (params.get("through") ?? nameOf(label)));
    const panes = Object.entries({
      diagram: states && (() => diagramView(steps)),
      source: () => sourceView(steps, focus),
      grid: words.longest > 1 && (() => followGrid(labels[focus.label].unit, row ? labelsOf(row) : [], (pair) => this.linkTo(pair))),
    }).filter(([, view]) => view && focus);
    const [pane, view] = panes.find(([name]) => name === params.get("pane")) ?? panes[0] ?? [];
    const content = h("div.pane", { tabindex: 0 }, view?.());
    const focused = this.stage.contains(document.activeElement) && document.activeElement.dataset.key;
    refill(this.stage,
      h("a.back", { href: link({ w: null }, params) }, "‹ All words"),
      row ? this.detail(row) : params.has("w") && h("p.remark", `This report does not list the word ${params.getAll("w").join(" ")}.`),
      h("div.panes",
        h("nav.tabs", { "aria-label": "View" }, panes.map(([name]) =>
          h("a", { href: link({ pane: name }, params), "data-key": name, "aria-current": name === pane && "true" }, name === "grid" ? "What followed what" : capital(name)))),
        pane !== "grid" && h("p.legend", legendOfMarks.map((each) => h("span", mark(each), standingName(each))))),
      content);
    if (focused) this.stage.querySelector(`[data-key="${focused}"]`)?.focus();
    reveal(content);
  }

  detail(row) {
    const [cause, suspect, index] = [words.cause[row], suspectsByRow.get(row), this.rows.indexOf(row)];
    const mover = (by, key, text) => h("button", { "data-key": key, "aria-label": `${key} word`, disabled: !this.rows[index + by], onclick: () => this.move(by) }, text);
    return h("div.detail",
      h("div.head", badge(lookOf(row)), home(unitOf(row)), h("span.quiet", [`${lengths[row]}-word`, explains(row)].filter(Boolean).join(" · ")),
        h("span.buttons", index >= 0 && h("span.quiet", `${number(index + 1)} of ${number(this.rows.length)}`),
          mover(-1, "previous", "‹"), mover(1, "next", "›"), copyButton("Copy link", () => new URL(wordLink(row), location.href).href))),
      stepList(row),
      whyLine(row), orderLine(row),
      h("div.evidence", evidenceOf(row)),
      suspect && h("p", standingAsSuspect(suspect)),
      cause > 0 && h("p", "Already this part of it is not covered: ", linkedWord(labelsOf(cause))));
  }
}

// reveal scrolls a pane to all the steps if they fit, or else to the first.
function reveal(pane) {
  const anchor = pane.querySelector(".anchor");
  if (!anchor) return;
  const frame = pane.getBoundingClientRect();
  const boxes = [anchor, ...pane.querySelectorAll(".line.lit, .event.lit")].map((each) => each.getBoundingClientRect());
  const middle = (start, end, room) => {
    const [least, most] = [Math.min(...boxes.map((box) => box[start])), Math.max(...boxes.map((box) => box[end]))];
    return (most - least <= room ? least + most : boxes[0][start] + boxes[0][end]) / 2 - frame[start] - room / 2;
  };
  pane.scrollTo(middle("left", "right", frame.width), middle("top", "bottom", frame.height));
}
