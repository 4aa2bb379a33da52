// The first page: the verdict, what went wrong, and what to test next.

const VERDICT_STATUS = { adequate: "covered", inadequate: "missing", undecided: "unknown" };
const finalScore = report.scores.at(-1);
const wentWrong = (run) => run.verdict === "fail" || run.verdict === "error";

function verdictBadge() {
  const status = VERDICT_STATUS[finalScore.verdict];
  return h(`span.badge.${status}`, `${MARKS[status]} ${finalScore.verdict}`);
}

function overviewPage() {
  return h("main.page",
    h("div.hero", h("div", suspects ? accusation() : summary()), scoreTable()),
    report.remarks?.map((remark) => h("p.remark", capital(remark))),
    suspectSection(), faultSection(), failureSection(), changeSection(), gapSection(), partSection(),
    h("div.pair", gridSection(), curveSection()));
}

function summary() {
  const [covered, , , infeasible, excluded] = finalScore.counts;
  const open = uncovered(finalScore);
  const sequences = count(open, report.k > 1 ? "sequence" : "step") + (report.k > 1 ? ` of ${report.k} steps` : "");
  let story = `${sequences} never ran.`;
  if (runs.length === 0) story = "No tests were given, so this lists what they would have to cover.";
  else if (open === 0) story = "Every word that is asked for and can run has run.";
  else if (report.edges.verdict === "adequate" && report.k > 1) story = `Every edge is covered, and yet ${story}`;
  return [
    h("h1", h("span.score", `${finalScore.percent}%`), h("span.criterion", verdictBadge(), ` for All-${report.k}-words`)),
    h("p.story", story),
    h("p.lead", [
      `${number(covered)} of ${count(obligations(finalScore), "word")} covered`,
      infeasible > 0 && `${number(infeasible)} proved infeasible`,
      excluded > 0 && `${number(excluded)} excluded`,
      hasTests && count(runs.length, "test"),
      report.alphabet === "decisions" && "decisions only",
    ].filter(Boolean).join(" · ")),
    gaps.length > 0 && h("a.action", { href: wordLink(gaps[0]) }, `Show one on the ${states ? "diagram" : "source"}`),
  ];
}

// accusation leads a report whose question is where the fault lies.
function accusation() {
  const [suspect] = suspects;
  const row = findWord(suspect.word);
  return [
    h("h1.story", "The first suspect"),
    h("p.accused", wordLine(suspect.word)),
    h("p.lead", standingAsSuspect(suspect)),
    row && h("a.action", { href: wordLink(row, { show: "suspects", k: null }) }, `Show it on the ${states ? "diagram" : "source"}`),
  ];
}

function bar(score) {
  const shares = STATUSES.slice(0, 3).map((status, i) => [status, score.counts[i]]).filter(([, n]) => n > 0);
  const title = shares.map(([status, n]) => `${number(n)} ${statusName(status)}`).join(", ");
  return h("span.bar", { role: "img", title }, shares.map(([status, n]) => h(`span.${status}`, { style: { flexGrow: n } })));
}

function scoreTable() {
  const line = (name, score) => h(score === finalScore ? "tr.final" : "tr",
    h("th", { scope: "row" }, name), h("td.wide", bar(score)), h("td.numeric", `${score.percent}%`),
    h("td.numeric.quiet", `${number(score.counts[0])} of ${number(obligations(score))}`));
  const name = (k) => (k > words.longest ? `All-${k}-words` : h("a", { href: link({ view: "words", show: "all", k }) }, `All-${k}-words`));
  const used = STATUSES.slice(0, 3).filter((_, i) => report.scores.some((score) => score.counts[i] > 0));
  return h("div.card.scores",
    h("div.scroll", h("table", line(h("span", { title: "The edges that are not proved infeasible" }, "All-edges"), report.edges), report.scores.map((score, i) => line(name(i + 1), score)))),
    h("p.legend", used.map((status) => h("span", h("span.bar", h(`span.${status}`)), statusName(status)))),
    words.longest < report.k && h("p.lead", `Words of more than ${count(words.longest, "label")} are counted, but are too many to list.`));
}

function wordCard(row) {
  return h("li.card.finding",
    h("a.head", { href: wordLink(row) }, badge(statusOf(row)), h("span.quiet", explains(row)), h("span.open", "Show ›")),
    unitOf(row).group && h("b", unitOf(row).name),
    stepList(row, 6),
    statusOf(row) === "missing" && witnessBox(row),
    statusOf(row) === "covered" && coveringRuns(row));
}

function wordCards(rows) {
  const list = h("ul.cards");
  return [list, paged(list, rows, wordCard, 6)];
}

function linkedWord(word, changes) {
  const row = findWord(word);
  return row ? h("a.plain", { href: wordLink(row, changes) }, wordLine(word)) : wordLine(word);
}

function suspectSection() {
  const ranked = suspects?.map((suspect, i) => ({ ...suspect, rank: i + 1 }));
  return ranked && section("Suspects", `These are ${report.evidence}. One that scores no better than a shorter word within it is left out.`, sortableTable([
    { title: "Rank", key: (s) => s.rank, numeric: true },
    { title: "Word", key: (s) => s.word.map(nameOf).join(" "), cell: (s) => linkedWord(s.word, { show: "suspects", k: null }) },
    { title: "Score", key: (s) => s.score, cell: suspectScore, numeric: true },
    { title: "Failing runs", key: (s) => s.failing, numeric: true },
    { title: "Passing runs", key: (s) => s.passing, numeric: true },
  ], ranked, 0));
}

function faultSection() {
  return report.faults && section("Reachable faults", "A test or a witness ends in each of these.", wordCards(report.faults.map(findWord)));
}

function failureSection() {
  const failures = runs.filter(wentWrong);
  const list = h("ul.failures");
  const item = (run) => h("li", runVerdict(run), h("b", run.name), h("span.quiet", run.why));
  return failures.length > 0 && section("Tests that went wrong", "", list, paged(list, failures, item, 5));
}

function changeSection() {
  if (!report.change) return false;
  const { lost, gained, gone } = report.change;
  const changes = [...lost.map((word) => ["missing", "✗ lost", word]), ...gained.map((word) => ["covered", "✓ gained", word])];
  const list = h("ul.failures");
  return section("Since the baseline",
    `${count(lost.length, "word")} lost, ${number(gained.length)} gained` + (gone > 0 ? `, ${number(gone)} no longer asked for.` : "."),
    list, paged(list, changes, ([status, what, word]) => h("li", h(`span.badge.${status}`, what), linkedWord(word)), 10));
}

function gapSection() {
  return gaps.length > 0 && !suspects && section("What to test next",
    "The shortest words that never ran. Between them they explain all the rest.", wordCards(gaps));
}

function partSection() {
  const byKind = groupBy(report.parts ?? [], (part) => part.kind);
  const kinds = ["package", "file", "function"].filter((kind) => byKind.get(kind)?.length > (kind === "function" ? 0 : 1));
  if (kinds.length === 0) return false;
  const holder = h("div");
  const tabs = kinds.map((kind) => h("button", { onclick: () => choose(kind) }, `${capital(kind)}s`, h("span.tally", number(byKind.get(kind).length))));
  function choose(kind) {
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", kinds[i] === kind));
    refill(holder, partTable(kind, byKind.get(kind)));
  }
  choose(kinds.at(-1));
  return section("Where the gaps are", "", h("div.choices", tabs), holder);
}

function partTable(kind, parts) {
  const name = (part) => h("a", { href: link({ view: "words", package: part.within, [kind]: part.name }), title: part.within }, part.name);
  return sortableTable([
    { title: capital(kind), key: (part) => part.name, cell: name },
    { title: `${report.k}-words`, key: (part) => part.words.percent, cell: (part) => h("span.gauge", bar(part.words), `${part.words.percent}%`) },
    { title: "Covered", key: (part) => part.words.counts[0], numeric: true },
    { title: "Left", key: (part) => uncovered(part.words), numeric: true },
    { title: "Branches", key: (part) => part.branches.percent, cell: (part) => `${part.branches.percent}%`, numeric: true },
  ], parts, 3, true);
}

function gridSection() {
  return units.length === 1 && words.longest > 1 && rowOfLabel.size > 0 &&
    section("What followed what", "", h("div.card.scroll", followGrid(0, [], wordLink)));
}

function curveSection() {
  if (!report.curves) return false;
  const holder = h("div.curves");
  const redraw = () => holder.clientWidth > 0 && refill(holder, curveChart(holder.clientWidth));
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(holder);
  return section(`New words over ${curveUnit}s`, "", h("div.card", holder));
}
