// Building the page. A string always becomes a text node, never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

// h("a.one.two", {href}, "text") makes an HTML element, and svg(...) one of SVG.
// The attributes may be left out, and a child that is false or empty is skipped.
const maker = (namespace) => (selector, ...rest) => {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
};
const h = maker("http://www.w3.org/1999/xhtml");
const svg = maker("http://www.w3.org/2000/svg");

function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const number = (n) => n.toLocaleString("en-US");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const shorten = (s, width) => (s.length > width ? s.slice(0, width - 1) + "…" : s);
const capital = (s) => s[0].toUpperCase() + s.slice(1);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (length) => Array.from({ length }, (_, i) => i);

const { groupBy } = Map;

// paged puts the first items in a container, and returns a button that adds more each time.
function paged(container, items, render, size) {
  let shown = 0;
  const more = h("button.more", { onclick: addPage });
  function addPage() {
    const next = Math.min(Math.max(size, 3 * shown), 1000);
    fill(container, {}, items.slice(shown, shown + next).map((item) => render(item)));
    shown += next;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(Math.max(0, items.length - shown))} left)`;
  }
  addPage();
  return more;
}

// sortableTable takes columns of {title, key, cell, numeric, main}. Without a cell, the key is
// shown. On a narrow screen each row is a card, headed by its main column.
function sortableTable(columns, rows, sortedBy = -1, descending = false) {
  const body = h("tbody");
  const foot = h("div");
  const heads = columns.map((column, i) =>
    h(column.numeric ? "th.numeric" : "th", { scope: "col" },
      h("button", { onclick: () => sort(i, i === sortedBy && !descending) }, column.title)));
  const cell = (column, row) =>
    h(column.numeric ? "td.numeric" : "td", { "data-title": column.title, "data-main": !!column.main }, column.cell?.(row) ?? column.key(row).toLocaleString("en-US"));

  function sort(index, down) {
    [sortedBy, descending] = [index, down];
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    const sorted = [...rows];
    if (index >= 0) {
      const { key } = columns[index];
      heads[index].setAttribute("aria-sort", down ? "descending" : "ascending");
      sorted.sort((a, b) => ((key(a) > key(b)) - (key(a) < key(b))) * (down ? -1 : 1));
    }
    refill(foot, paged(refill(body), sorted, (row) => h("tr", columns.map((column) => cell(column, row))), 15));
  }
  sort(sortedBy, descending);
  return h("div", h("div.scroll", h("table.data", h("thead", h("tr", heads)), body)), foot);
}

function copyButton(title, content) {
  const button = h("button.copy", { onclick: copy, "aria-live": "polite" }, title);
  async function copy() {
    const copied = await navigator.clipboard?.writeText(content()).then(() => true, () => false);
    button.textContent = copied || copyBySelection(content()) ? "Copied" : "Copying is blocked";
    button.focus();
    setTimeout(() => (button.textContent = title), 1500);
  }
  return button;
}

// A page served over plain HTTP, as CI artifacts often are, has no clipboard API.
function copyBySelection(content) {
  const area = document.body.appendChild(h("textarea.unseen", content));
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  return copied;
}

const section = (title, lead, ...content) => h("section", h("h2", title), lead && h("p.lead", lead), content);
