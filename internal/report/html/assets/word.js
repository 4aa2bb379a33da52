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
  if (states) return shorten(`${states[from]}: ${eventOf(homeOf(label))}`, width + 8);
  if (!unnamed || !text) return shorten(name, width + 8);
  return shorten(text.replace(/^if /, ""), width) + (tells(outcome) ? ` · ${outcome}` : "");
}

// eventOf is what a transition's name has between its states.
function eventOf({ label, from, to, text }) {
  const { name } = labels[label];
  const [head, tail] = [`${states[from]} -`, `-> ${states[to]}`];
  return name.startsWith(head) && name.endsWith(tail) ? name.slice(head.length, -tail.length) : text;
}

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
  const token = (label, text) => h(label === EPSILON ? "span.token.end" : "span.token", { title: nameOf(label) }, text);
  if (!states) return h("span.word", shown.map((label, i) => [i > 0 && h("span.then", "›"), token(label, caption(label))]));
  const state = (node) => h("span.state", shorten(states[node], 24));
  return h("span.word", state(homeOf(word[0]).from), shown.map((label) =>
    label === EPSILON ? token(label, "end") : [token(label, shorten(eventOf(homeOf(label)), 30)), state(homeOf(label).to)]));
}

function whereIs({ file, line }) {
  return files[file].name === report.name ? `line ${line}` : `${files[file].name}:${line}`;
}

function stepList(row, room = Infinity) {
  const steps = placesOf(row);
  const ends = steps.length < lengths[row] && labels[steps.at(-1).label].outcome !== "faults";
  return h("ol.steps",
    steps.slice(0, room).map((place, i) => {
      const { outcome, name, unnamed } = labels[place.label];
      const where = states ? `${states[place.from]} → ${states[place.to]}` : (unnamed ? "" : name + " · ") + whereIs(place).replace(/.*\//, "");
      return h("li", stepNumber(i),
        h("span.what", h("code", shorten(place.text, 70)), tells(outcome) && h("b.outcome", outcome)), h("span.where", where));
    }),
    steps.length > room ? h("li.quiet", `and ${count(steps.length - room, "more step")}`) : ends && h("li", h("span.step.end", "ε"), h("span.what", unitOf(row).group ? "the call returns" : "the run ends")));
}

function witnessBox(row) {
  const flags = words.witnesses[words.evidence[row]];
  return h("div.witness", h("code", { tabindex: flags.length > 60 && 0 }, shorten(flags, 5000)), copyButton("Copy", () => flags));
}

function coveringRuns(row) {
  const { runs: named, count: total } = words.covers[words.evidence[row]];
  if (!hasTests) return h("p", "The recordings hold it.");
  return h("p.runs", `Run by ${count(total, "test")}: `,
    named.map((i) => h("span.run", runs[i].verdict === "fail" && h("b.missing", "✗ failed: "), runs[i].name)),
    total > named.length && ` and ${number(total - named.length)} more`);
}

function evidenceOf(row) {
  switch (statusOf(row)) {
    case "covered":
      return coveringRuns(row);
    case "missing":
      return [h("p", "No test runs it. This one does:"), witnessBox(row)];
    case "infeasible":
      return h("p", "No run can have it: ", h("span.reason", words.reasons[words.evidence[row]]));
    case "excluded":
      return h("p", "It was left out on request, and does not count toward the score.");
    default:
      return h("p", !report.takesTests
        ? "No recording holds it, and it was not proved impossible."
        : "No test runs it. Neither a witness nor a proof that there is none was found.");
  }
}

const suspectScore = ({ score }) => score.toFixed(3);
const standingAsSuspect = (suspect) =>
  `It scores ${suspectScore(suspect)} as a suspect, being in ${count(suspect.failing, "failing run")} and ${count(suspect.passing, "passing run")}.`;

const explains = (row) => explained.get(row) > 0 && `explains ${count(explained.get(row), "word")}`;
const inFunction = (row) => unitOf(row).group && `in ${unitOf(row).name}`;
const remarksOn = (row) => [inFunction(row), explains(row)].filter(Boolean).join(" · ");
