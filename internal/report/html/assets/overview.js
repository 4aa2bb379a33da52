// The first page: the verdict, the findings, and the scores of the parts.

const VERDICT_STATUS = { adequate: "covered", inadequate: "missing", undecided: "unknown" };
const finalScore = report.scores.at(-1);
const scoresNothing = obligations(finalScore) === 0;

function verdictBadge() {
  if (scoresNothing && !report.unmeasured) return h("span.badge.excluded", "nothing to cover");
  const status = VERDICT_STATUS[finalScore.verdict];
  return h(`span.badge.${status}`, `${status === "unknown" ? "?" : MARKS[status]} ${finalScore.verdict}`);
}

function overviewPage() {
  return h("main.page",
    h("div.hero", h("div", suspects ? accusation() : summary()), scoreTable()),
    remarkList(), crashSection(), suspectSection(), faultSection(), failureSection(), changeSection(), nextSection(), foundSection(), partSection(),
    h("div.pair", gridSection(), curveSection()));
}

// remarkList folds notes that would push the findings off the screen, but never that the report is partial.
function remarkList() {
  const paragraph = (remark) => h("p.remark", capital(remark));
  const { partial = [], remarks = [] } = report;
  const urgent = (remark) => partial.includes(remark) || remark.startsWith("SEMPATH");
  const notes = remarks.filter((remark) => !urgent(remark));
  const brief = notes.length <= 2 && notes.join().length <= 160;
  return [remarks.filter(urgent).map(paragraph),
    brief ? notes.map(paragraph) : h("details.notes", h("summary", `${count(notes.length, "note")} on what was measured`), notes.map(paragraph))];
}

function summary() {
  const [covered, , , infeasible, excluded] = finalScore.counts;
  const open = uncovered(finalScore);
  const sequences = count(open, report.k > 1 ? "sequence" : "step") + (report.k > 1 ? ` of ${report.k} steps` : "");
  let story = `${sequences} ${Object.keys(words.uncounted).length > 0 ? "ran in no test that passed" : "never ran"}.`;
  if (report.unmeasured) story = `Changed source was not measured: ${shorten(report.unmeasured.join(", "), 200)}.`;
  else if (scoresNothing) story = excluded > 0 ? "Every word is excluded, so there is no score." : "There is no word to cover, and so no score.";
  else if (runs.length === 0) story = "No tests were given, so this lists what they would have to cover.";
  else if (open === 0) story = "Every word that is asked for and can run has run.";
  else if (report.edges.verdict === "adequate" && report.k > 1) story = `Every edge is covered, and yet ${story}`;
  return [
    h("h1", h("span.score", percent(finalScore)), h("span.criterion", verdictBadge(), ` for All-${report.k}-words`)),
    h("p.story", story),
    h("p.lead", [
      `${number(covered)} of ${count(obligations(finalScore), "word")} covered`,
      infeasible > 0 && `${number(infeasible)} proved infeasible`,
      excluded > 0 && `${number(excluded)} excluded`,
      hasTests && count(runs.length, "test"),
      report.alphabet === "decisions" && "decisions only",
    ].filter(Boolean).join(" · ")),
    gaps.length > 0 && h("a.action", { href: wordLink(gaps.find((row) => lengths[row] > 1) ?? gaps[0]) }, `Show one on the ${states ? "diagram" : "source"}`),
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
    h("th", { scope: "row" }, name), h("td.wide", bar(score)), h("td.numeric", percent(score)),
    h("td.numeric.quiet", `${number(score.counts[0])} of ${number(obligations(score))}`));
  const name = (k) => (k > words.longest ? `All-${k}-words` : h("a", { href: link({ view: "words", show: "all", k }) }, `All-${k}-words`));
  const used = STATUSES.slice(0, 3).filter((_, i) => report.scores.some((score) => score.counts[i] > 0));
  return h("div.card.scores",
    h("div.scroll", h("table", line(h("span", { title: "The edges that are not proved infeasible" }, "All-edges"), report.edges), report.scores.map((score, i) => line(name(i + 1), score)))),
    h("p.legend", used.map((status) => h("span", h("span.bar", h(`span.${status}`)), statusName(status)))),
    words.longest < report.k && h("p.lead", `Words of more than ${count(words.longest, "label")} are counted, but are too many to list.`));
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
  function name(part) {
    const unit = units[part.unit];
    const anchor = h("a", { href: link({ view: "words", package: kind === "function" ? unit.group : null, [kind]: part.name }) }, part.name);
    return kind === "function" ? home(unit, anchor) : [anchor, kind === "file" && h("span.within", unit.group)];
  }
  const gauge = ({ words: score }) =>
    obligations(score) > 0 ? h("span.gauge", bar(score), percent(score)) : h("span.quiet", score.counts[4] > 0 ? "excluded" : "nothing to cover");
  return sortableTable([
    { title: capital(kind), main: true, key: (part) => part.name, cell: name },
    { title: `${report.k}-words`, key: (part) => percentOf(part.words), cell: gauge },
    { title: "Covered", key: (part) => part.words.counts[0], numeric: true },
    { title: "Left", key: (part) => uncovered(part.words), numeric: true },
    { title: "Branches", key: (part) => percentOf(part.branches), cell: (part) => percent(part.branches), numeric: true },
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
