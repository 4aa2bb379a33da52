// The sections that lead the first page: what went wrong, and what to test next.

const wentWrong = (run) => run.verdict === "fail" || run.verdict === "error";

function wordCard(row) {
  return h("li.card.finding",
    h("a.head", { href: wordLink(row) }, badge(statusOf(row)), h("span.quiet", explains(row)), h("span.open", "Show ›")),
    home(unitOf(row)), stepList(row, 6), whyLine(row), orderLine(row), uncountedRuns(row),
    statusOf(row) === "missing" && witnessBox(witnessOf(row)),
    statusOf(row) === "covered" && coveringRuns(row));
}

function cards(items, card, size = 6) {
  const list = h("ul.cards");
  return [list, paged(list, items, card, size)];
}

function crashCard({ what, file, line, witness }) {
  const { name, lines } = files[file];
  return h("li.card.finding.still",
    h("p.head", h("span.badge.missing", "✗ crash"), h("b", what)),
    line > 0 && h("p", h("span.where", `${name}:${line}`), h("code", lines?.[line - 1]?.trim())),
    witnessBox(witness));
}

function crashSection() {
  return report.crashes && section("Crashes", "Each has a test that brings it about.", cards(report.crashes, crashCard));
}

// foundSection lists the tests that a search has written, where only some words have one.
function foundSection() {
  if (report.takesTests) return false;
  const found = [...groupBy(gaps.filter((row) => statusOf(row) === "missing"), witnessOf)];
  const card = ([witness, rows]) => h("li.card.finding",
    h("a.head", { href: wordLink(rows[0]) }, badge("missing"), h("span.quiet", rows.length > 1 && `and ${count(rows.length - 1, "other")}`), h("span.open", "Show ›")),
    home(unitOf(rows[0])), stepList(rows[0], 6), witnessBox(witness));
  return found.length > 0 && section("Tests to add", `${count(found.length, "generated test")} ran words that yours did not.`, cards(found, card, 3));
}

// Sequences and branches stand side by side, so that many of one kind hide none of the other.
function nextSection() {
  const byKind = groupBy(gaps, kindOf);
  const column = (kind) => byKind.has(kind) && h(`div.${kind}`,
    h("h3", h("a", { href: link({ view: "words", show: kind }) }, capital(kindName(kind))), h("span.tally", number(byKind.get(kind).length))),
    cards(byKind.get(kind), wordCard, byKind.size > 1 ? 3 : 6));
  return gaps.length > 0 && !suspects && section("What to test next",
    "The shortest words that are not covered, best first. Between them they explain all the rest.", h("div.next", ["sequences", "branches"].map(column)));
}

function linkedWord(word, changes) {
  const row = findWord(word);
  return row ? h("a.plain", { href: wordLink(row, changes) }, wordLine(word)) : wordLine(word);
}

function suspectSection() {
  const ranked = suspects?.map((suspect, i) => ({ ...suspect, rank: i + 1 }));
  return ranked && section("Suspects", `These are ${report.evidence}. One that scores no better than a shorter word within it is left out.`, sortableTable([
    { title: "Rank", key: (s) => s.rank, numeric: true },
    { title: "Word", main: true, key: (s) => s.word.map(nameOf).join(" "), cell: (s) => linkedWord(s.word, { show: "suspects", k: null }) },
    { title: "Score", key: (s) => s.score, cell: suspectScore, numeric: true },
    { title: "Failing runs", key: (s) => s.failing, numeric: true },
    { title: "Passing runs", key: (s) => s.passing, numeric: true },
  ], ranked, 0));
}

function faultSection() {
  return report.faults && section("Reachable faults", "A test or a witness ends in each of these.", cards(report.faults.map(findWord), wordCard));
}

function failureSection() {
  const failures = runs.filter(wentWrong);
  const list = h("ul.failures");
  const item = (run) => h("li", runVerdict(run), h("b", run.name), h("span.quiet", run.why));
  return failures.length > 0 && section("Tests that went wrong", "", list, paged(list, failures, item, 5));
}

function changeSection() {
  if (!report.change) return false;
  const { lost, gained, unordered, gone } = report.change;
  const changes = [...lost.map((word) => ["missing", "✗ lost", word]),
    ...unordered.map((word) => ["partial", "not run this time", word]), ...gained.map((word) => ["covered", "✓ gained", word])];
  const list = h("ul.failures");
  return section("Since the baseline",
    `${count(lost.length, "word")} lost, ${number(gained.length)} gained` +
      (unordered.length > 0 ? `, ${number(unordered.length)} left to the order of a map or a select` : "") + (gone > 0 ? `, ${number(gone)} no longer asked for.` : "."),
    list, paged(list, changes, ([status, what, word]) => h("li", h(`span.badge.${status}`, what), linkedWord(word)), 10));
}
