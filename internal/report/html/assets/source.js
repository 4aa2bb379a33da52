// Source with every decision marked, and the steps of a word numbered on it.

// A file is folded but for so many lines before the first step and after the last, and round each between.
const [OUTER_CONTEXT, INNER_CONTEXT] = [40, 4];
const UNFOLDED_AT_ONCE = 500;
const MOST_JOINED = 8; // steps; more arrows would be a tangle

const placesByFile = groupBy(places, (place) => place.file);
const numbersOf = (steps, passes) => range(steps.length).filter((i) => passes(steps[i]));

// sourceView shows each file that the steps touch or, with no steps, the file of the focus.
function sourceView(steps, focus) {
  const anchors = steps.length > 0 ? steps : [focus];
  return [...groupBy(anchors, (place) => place.file)].map(([file, own]) => fileView(file, steps, own));
}

function fileView(file, steps, anchors) {
  const { name, lines } = files[file];
  if (!lines) return h("p.lead.empty", `The report has no source for ${name}.`);
  const byLine = groupBy(placesByFile.get(file), (place) => place.line);
  const tokens = (files[file].tokens ??= tokensOf(name, lines));
  const lineAt = (n) => lineView(n, tokens[n - 1], byLine.get(n) ?? [], steps);

  // fold stands for the lines from first up to last, and opens next to what is shown.
  function fold(first, last) {
    const size = last - first + 1;
    if (size <= 6) return range(size).map((i) => lineAt(first + i));
    const button = h("button.fold", { onclick: unfold }, `⋯ ${count(size, "line")}`);
    function unfold() {
      const n = Math.min(size, UNFOLDED_AT_ONCE);
      const opened = range(n).map((i) => lineAt((first === 1 ? last - n + 1 : first) + i));
      button.replaceWith(...(first === 1 ? [fold(1, last - n), opened] : [opened, fold(first + n, last)]).flat());
    }
    return [button];
  }

  const content = [];
  let next = 1;
  anchors.map((place) => Math.min(place.line, lines.length)).sort((a, b) => a - b).forEach((line, i) => {
    const first = line - (i === 0 ? OUTER_CONTEXT : INNER_CONTEXT);
    const last = Math.min(line + (i === anchors.length - 1 ? OUTER_CONTEXT : INNER_CONTEXT), lines.length);
    content.push(fold(next, first - 1));
    for (next = Math.max(next, first); next <= last; next++) content.push(lineAt(next));
  });
  const rail = svg("svg.rail", { "aria-hidden": true });
  const listing = h("div.listing", rail, content, fold(next, lines.length));
  listing.querySelector(`[data-line="${anchors[0].line}"]`)?.classList.add("anchor");
  const observer = new ResizeObserver(() => (listing.isConnected ? drawRail(rail, listing) : observer.disconnect()));
  observer.observe(listing);
  return h("div.file", (files.length > 1 || name !== report.name) && h("h3", name), listing);
}

function lineView(n, tokens, here, steps) {
  const numbers = numbersOf(steps, (place) => here.includes(place));
  // A statement that ran needs no mark.
  const marked = here.filter((place) =>
    states || labels[place.label].outcome || steps.includes(place) || statusOf(rowOfLabel.get(place.label)) !== "covered");
  const sites = [...groupBy(marked.sort((a, b) => a.col - b.col || a.label - b.label), (place) => place.col).values()];
  const crowded = new Set(here.filter((place) => labels[place.label].outcome).map((place) => place.col)).size > 1;
  return h(numbers.length > 0 ? "div.line.lit" : "div.line", { "data-line": n, "data-steps": numbers.length > 0 && numbers.join(" ") },
    h("span.number", n),
    h("span.gutter", numbers.length > 0 && h("span.step", numbers.length > 2 ? `${numbers[0] + 1}+` : numbers.map((i) => i + 1).join(","))),
    h("span.text", h("code", coloured(tokens)), sites.map((site) => h("span.site",
      crowded && labels[site[0].label].outcome && h("span.quiet", shorten(site[0].text, 24)),
      site.map((place) => chip(place, numbersOf(steps, (step) => step === place)))))));
}

// NEVER_WAS words an outcome that has not happened.
const NEVER_WAS = { true: "never true", false: "never false", chosen: "never chosen", called: "never called", "no case": "always a case", faults: "never faulted" };

// standingIn is how a label looks as a step of the chosen word.
const standingIn = (label, lit) => (lit && suspectsByRow.has(explorer.chosen) ? "suspect" : standingOf(label));

function chip(place, numbers) {
  const { name, outcome, unnamed } = labels[place.label];
  const standing = standingIn(place.label, numbers.length > 0);
  const happened = !["missing", "unknown", "infeasible"].includes(standing) || rowOfLabel.get(place.label) in words.uncounted;
  const text = states ? eventOf(place) : (happened ? outcome : NEVER_WAS[outcome]) ?? (unnamed ? place.text : name);
  return h(`a.chip.${standing}.${numbers.length > 0 ? "lit" : ""}`, { href: throughLink(place.label), title: `${name}: ${standingName(standing)}` },
    numbers.slice(0, 12).map(stepNumber), numbers.length > 12 && "… ", `${MARKS[standing]} ${shorten(text, 24)}`);
}

const legendOfMarks = ["covered", "partial", ...["missing", "unknown"].filter((status) => gaps.some((row) => statusOf(row) === status)), "infeasible"];
const standingName = (standing) => (standing === "partial" ? "ran, but not in every order" : statusName(standing));
const throughLink = (label) => link({ view: "words", through: nameOf(label), pane: route().get("pane") });

// drawRail joins each step to the next with an arrow in the margin.
function drawRail(rail, listing) {
  const origin = listing.getBoundingClientRect();
  const at = [];
  for (const line of listing.querySelectorAll(".line.lit")) {
    const box = line.querySelector(".gutter .step").getBoundingClientRect();
    for (const i of line.dataset.steps.split(" ")) at[i] = { x: box.left - origin.left - 2, y: box.top + box.height / 2 - origin.top };
  }
  const joins = at.length > MOST_JOINED ? [] : at.flatMap((to, i) => (at[i - 1] ? { from: at[i - 1], to } : []));
  // The longer arrows go round the shorter.
  joins.sort((a, b) => Math.abs(a.to.y - a.from.y) - Math.abs(b.to.y - b.from.y));
  const inmost = Math.min(...joins.flatMap(({ from, to }) => [from.x, to.x])) - 14;
  refill(rail, joins.map(({ from, to }, lane) => {
    const [y1, y2] = from.y === to.y ? [from.y + 6, to.y - 5] : [from.y + 3, to.y - 3];
    const x = inmost - lane * Math.min(8, 24 / joins.length);
    const bend = Math.sign(y2 - y1) * 5;
    return [
      svg("path", { d: `M${from.x} ${y1}H${x + 5}q-5 0 -5 ${bend}V${y2 - bend}q0 ${bend} 5 ${bend}H${to.x - 4}` }),
      svg("path.head", { d: `M${to.x} ${y2}l-6 -3.5v7z` })];
  }));
}
