// One list of words. It draws only the part that has been looked at, and remembers its place.

const LIST_PAGE = 100;

class WordList {
  items = h("ul");
  earlier = h("button.more", { onclick: () => this.extend(this.from - LIST_PAGE, this.to) });
  later = h("button.more", { onclick: () => this.extend(this.from, this.to + Math.min(Math.max(LIST_PAGE, this.to - this.from), 1000)) });
  from = 0;
  to = 0;
  scrolled = 0;

  constructor(rows, linkTo) {
    Object.assign(this, { rows, linkTo });
    this.element = h("div", this.earlier, this.items, this.later, rows.length === 0 && h("p.lead.empty", "No word matches."));
    this.extend(0, LIST_PAGE);
  }

  // extend draws the rows from one index up to another, which take in those that are drawn.
  extend(from, to) {
    [from, to] = [Math.max(from, 0), Math.min(to, this.rows.length)];
    const draw = (start, end) => this.rows.slice(start, end).map((row) => this.item(row));
    this.items.prepend(...draw(from, this.from));
    this.items.append(...draw(this.to, to));
    Object.assign(this, { from, to });
    Object.assign(this.earlier, { hidden: from === 0, textContent: `Show earlier (${number(from)} left)` });
    Object.assign(this.later, { hidden: to === this.rows.length, textContent: `Show more (${number(this.rows.length - to)} left)` });
  }

  item(row) {
    const suspect = suspectsByRow.get(row);
    const remark = suspect ? `score ${suspectScore(suspect)}` : explains(row);
    const refresh = (event) => (event.currentTarget.href = this.linkTo(row)); // with the pane of that moment
    return h("li", h("a", { href: this.linkTo(row), "data-row": row, tabindex: -1, onclick: refresh },
      mark(lookOf(row)), h("span", wordLine(labelsOf(row)),
        home(unitOf(row), h("span.where", h("span.name", unitOf(row).name), remark && ` · ${remark}`)) || remark && h("span.where", remark))));
  }

  // choose marks a row, drawing it if need be, and returns its element. That is the list's one stop for Tab.
  choose(row) {
    const index = this.rows.indexOf(row);
    if (index >= 0 && (index < this.from - LIST_PAGE || index >= this.to + LIST_PAGE)) {
      this.items.replaceChildren();
      this.from = this.to = index;
    }
    if (index >= 0 && (index < this.from || index >= this.to)) this.extend(Math.min(this.from, index - LIST_PAGE / 2), Math.max(this.to, index + LIST_PAGE / 2));
    this.stop?.removeAttribute("aria-current");
    this.stop?.setAttribute("tabindex", -1);
    const item = this.items.querySelector(`[data-row="${row}"]`);
    item?.setAttribute("aria-current", "true");
    this.stop = item ?? this.items.querySelector("a");
    this.stop?.setAttribute("tabindex", 0);
    return item;
  }
}
