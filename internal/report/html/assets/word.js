// The ways of showing one word: in a line, step by step, and with its evidence.

const mark = (status) => h(`span.mark.${status}`, { role: "img", "aria-label": statusName(status) }, MARKS[status]);
const badge = (status) => h(`span.badge.${status}`, `${MARKS[status]} ${statusName(status)}`);
const stepNumber = (i) => h("span.step", i + 1);

// That a case was chosen needs no saying beside its text.
const tells = (outcome) => outcome && outcome !== "chosen";

// caption names a label for a person: by its name if it was given one, or else by its text.
function caption(label, width = 30) {
  if (label === EPSILON) return "end";
  const { name, unnamed, outcome } = labels[label];
  const { text, from } = homeOf(label);
  if (states) return `${shortState(states[from])}: ${shortEvent(eventOf(homeOf(label)))}`;
  if (!unnamed || !text) return shorten(name, width + 8);
  return shorten(text.replace(/^if /, ""), width) + (tells(outcome) ? ` · ${outcome}` : "");
}

// eventOf is what a transition's name has between its states.
function eventOf({ label, from, to, text }) {
  const { name } = labels[label];
  const [head, tail] = [`${report.ids[from]} -`, `-> ${report.ids[to]}`];
  return name.startsWith(head) && name.endsWith(tail) ? name.slice(head.length, -tail.length) : text;
}

// shortener returns a function that shortens one of some names, unless it would then read like another.
function shortener(names, width) {
  const alike = groupBy(new Set(names), (name) => shorten(name, width));
  return (name) => (alike.get(shorten(name, width)).length > 1 ? name : shorten(name, width));
}

const shortState = states && shortener(states, 24);
const shortEvent = states && shortener(places.map(eventOf), 30);

// A long word keeps its two ends. The last tells it from its neighbours in a list.
const [HEAD_LABELS, TAIL_LABELS] = [2, 6];

function wordLine(word) {
  const end = word.indexOf(EPSILON);
  const shown = end < 0 ? word : word.slice(0, end + 1);
  const hidden = shown.length - HEAD_LABELS - TAIL_LABELS;
  if (hidden > 1) {
    const pieces = (part) => [...wordLine(part).children];
    return h("span.word", pieces(shown.slice(0, HEAD_LABELS)), h("span.then", `… ${hidden} more …`), pieces(shown.slice(-TAIL_LABELS)));
  }
  const token = (label, text) => h(label === EPSILON ? "span.token.end" : "span.token", { title: nameOf(label) },
    labels[label]?.thread && h("b.thread", `T${labels[label].thread}`), text);
  if (!states) return h("span.word", shown.map((label, i) => [i > 0 && h("span.then", "›"), token(label, caption(label))]));
  const state = (node) => h("span.state", shortState(states[node]));
  return h("span.word", state(homeOf(word[0]).from), shown.map((label) =>
    label === EPSILON ? token(label, "end") : [token(label, shortEvent(eventOf(homeOf(label)))), state(homeOf(label).to)]));
}

function whereIs({ file, line }) {
  return files[file].name === report.name ? `line ${line}` : `${files[file].name}:${line}`;
}

const threadOf = (place) => labels[place.label].thread ?? 0;

// stepList sets each thread's steps in a lane of their own.
function stepList(row, room = Infinity) {
  const [steps, remarks] = [placesOf(row), gapsByRow.get(row)?.remarks];
  const ends = steps.length < lengths[row] && labels[steps.at(-1).label].outcome !== "faults";
  const lanes = [...new Set(steps.map(threadOf))].sort((a, b) => a - b);
  return h(lanes.at(-1) > 0 ? "ol.steps.lanes" : "ol.steps",
    steps.slice(0, room).map((place, i) => {
      const { outcome, name, unnamed } = labels[place.label];
      const where = states ? `${states[place.from]} → ${states[place.to]}` : (unnamed ? "" : name + " · ") + whereIs(place).replace(/.*\//, "");
      const indent = { marginLeft: `${lanes.indexOf(threadOf(place)) * Math.min(18, 40 / lanes.length)}%` };
      return h("li", { style: indent }, stepNumber(i),
        h("span.what", threadOf(place) > 0 && h("b.thread", `thread ${threadOf(place)}`), h("code", shorten(place.text, 70)), tells(outcome) && h("b.outcome", outcome), remarks?.[i] && h("span.aside", remarks[i])), h("span.where", where));
    }),
    steps.length > room ? h("li.quiet", `and ${count(steps.length - room, "more step")}`) : ends && h("li", h("span.step.end", "ε"), h("span.what", unitOf(row).group ? "the call returns" : "the run ends")));
}

function witnessBox({ paste, body, interrupts }) {
  if (body) return h("div.witness.code", copyButton("Copy test", () => paste), h("pre", highlight("test.go", body).map((line) => [line, "\n"])));
  return h("div.witness", h("code", { tabindex: paste.length > 60 && 0 }, shorten(paste, 5000)), copyButton("Copy", () => paste),
    interrupts && h("ol.interrupts", interrupts.map((line) => h("li", line))));
}

const witnessOf = (row) => words.witnesses[words.evidence[row]];

function runList(lead, { runs: named, count: total }) {
  return h("p.runs", lead,
    named.map((i) => h("span.run", runs[i].verdict === "fail" && h("b.missing", "✗ failed: "), runs[i].name)),
    total > named.length && ` and ${number(total - named.length)} more`);
}

function coveringRuns(row) {
  const cover = words.covers[words.evidence[row]];
  return hasTests ? runList(`Run by ${count(cover.count, "test")}: `, cover) : h("p", "The recordings hold it.");
}

const uncountedRuns = (row) => row in words.uncounted && runList("It ran, but in no test that passed: ", words.covers[words.uncounted[row]]);

function evidenceOf(row) {
  switch (statusOf(row)) {
    case "covered":
      return coveringRuns(row);
    case "missing":
      return [uncountedRuns(row) || h("p", "No test runs it. This one does:"), witnessBox(witnessOf(row))];
    case "infeasible":
      return h("p", "No run can have it: ", h("span.reason", words.reasons[words.evidence[row]]));
    case "excluded":
      return h("p", "It was left out on request, and does not count toward the score.");
    default:
      return uncountedRuns(row) || h("p", !report.takesTests
        ? "No recording holds it, and it was not proved impossible."
        : "No test runs it. Neither a witness nor a proof that there is none was found.");
  }
}

const suspectScore = ({ score }) => score.toFixed(3);
const standingAsSuspect = (suspect) =>
  `It scores ${suspectScore(suspect)} as a suspect, being in ${count(suspect.failing, "failing run")} and ${count(suspect.passing, "passing run")}.`;

const explains = (row) => gapsByRow.get(row)?.explains > 0 && `explains ${count(gapsByRow.get(row).explains, "word")}`;
const orderLine = (row) => row in words.unordered && h("p.quiet", `${capital(words.reasons[words.unordered[row]])} may choose this order, whatever the tests do.`);
const whyLine = (row) => gapsByRow.get(row)?.why && h("p.why", capital(gapsByRow.get(row).why));

// home names a function with its package and file.
const home = (unit, name = h("b", unit.name)) => unit.group && h("span.home", name, h("span.within", `${unit.group} · ${unit.file}:${unit.line}`));
