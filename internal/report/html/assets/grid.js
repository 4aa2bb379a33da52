// The grid of which outcome has followed which: the 2-words of one function or model.

const GRID_SIDE = 30;

// followGrid rings the pairs of a word, and links each cell by linkTo(row).
function followGrid(unit, word, linkTo) {
  const own = [...rowOfLabel].filter(([label, row]) => labels[label].unit === unit && firstChild[row]).map(([label]) => label);
  if (own.length === 0) return h("p.lead.empty", "There are no words of two labels here.");
  const pairsAfter = (label) => childrenOf(rowOfLabel.get(label));
  const inOrder = (chosen) => [...new Set(chosen)].slice(0, GRID_SIDE).sort((a, b) => (a === EPSILON) - (b === EPSILON) || a - b);

  // Where there is no room for all, the word comes first and then what is not covered.
  const firsts = inOrder([...word.filter((label) => own.includes(label)), ...own.filter((label) => pairsAfter(label).some(isGap)), ...own]);
  const pairs = firsts.flatMap(pairsAfter);
  const thens = inOrder([...word.slice(1), ...[...pairs.filter(isGap), ...pairs].map((row) => words.last[row])]);
  const shown = pairs.filter((row) => thens.includes(words.last[row]));
  const total = sum(own.map((label) => pairsAfter(label).length));

  function cell(first, then, row) {
    if (!row) return h("td");
    const status = statusOf(row);
    const lit = word.some((label, i) => label === first && word[i + 1] === then);
    const title = `${caption(first)}, then ${caption(then)}: ${statusName(status)}`;
    return h("td", h(`a.cell.${status}.${lit ? "lit" : ""}`, { href: linkTo(row), title, "aria-label": title }, MARKS[status]));
  }
  // Without these, a row whose pairs have no column would read as if nothing could follow it.
  const elsewhere = (first) => pairsAfter(first).filter((row) => !thens.includes(words.last[row]));
  const narrowed = shown.length < pairs.length;
  function rest(first) {
    const left = elsewhere(first);
    return h("td.rest", left.length > 0 && h("a", { href: link({ view: "words", show: "all", k: 2, through: nameOf(first) }) }, `+${number(left.length)}`));
  }
  function head(label, scope) {
    const { unnamed, outcome } = labels[label] ?? {};
    const text = scope === "col" && unnamed && tells(outcome) ? outcome : caption(label, scope === "col" ? 16 : 26);
    return h(word.includes(label) ? "th.lit" : "th", { scope, title: nameOf(label) }, h("span", unnamed && `${homeOf(label).line}: `, text));
  }
  return h("div.follow",
    h("table",
      h("thead", h("tr", h("td.corner", "first ↓  then →"), thens.map((label) => head(label, "col")), narrowed && h("th", { scope: "col" }, h("span", "not shown")))),
      h("tbody", firsts.map((first) => {
        const rows = new Map(pairsAfter(first).map((row) => [words.last[row], row]));
        return h("tr", head(first, "row"), thens.map((then) => cell(first, then, rows.get(then))), narrowed && rest(first));
      }))),
    firsts.length < own.length && h("p.lead", `and ${count(own.length - firsts.length, "more row")}`),
    h("p.legend", STATUSES.filter((status) => shown.some((row) => statusOf(row) === status)).map((status) => h("span", mark(status), statusName(status))),
      h("span", "blank: that column cannot follow that row"), shown.length < total && h("b", `${number(shown.length)} of ${number(total)} pairs are shown`)));
}
