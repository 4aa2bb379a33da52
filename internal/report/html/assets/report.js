// The report, as document.go writes it. A word is a row of its table of words.

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const report = await unpack(document.getElementById("report").textContent);
const { words, labels, units, places = [], files = [], runs = [], states } = report;

const suspects = report.suspects?.map(({ Word, Score, Failing, Passing }) => ({ word: Word, score: Score, failing: Failing, passing: Passing }));

// A Go program's recordings count no steps, and are a single run unless made test by test.
const totalSteps = sum(runs.map((run) => run.steps));
const hasTests = runs.length > (report.takesTests ? 0 : 1) || runs.some((run) => run.verdict !== "none");

const EPSILON = 1;
const STATUSES = ["covered", "missing", "unknown", "infeasible", "excluded"];
const MARKS = { covered: "✓", missing: "✗", unknown: report.takesTests ? "?" : "○", infeasible: "∅", excluded: "–", partial: "◐", suspect: "!" };

const statusName = (status) => (status === "unknown" ? report.unknown : status);
const statusOf = (row) => STATUSES[words.status[row]];
const isOpen = (row) => statusOf(row) === "missing" || statusOf(row) === "unknown";
const obligations = ({ counts }) => counts[0] + counts[1] + counts[2];
const uncovered = ({ counts }) => counts[1] + counts[2];
// A score over nothing is no achievement, and sorts below all others.
const percentOf = (score) => (obligations(score) > 0 ? score.percent : -1);
const percent = (score) => (obligations(score) > 0 ? `${score.percent}%` : "–");

const rowCount = words.last.length;
const lengths = new Uint8Array(rowCount);
const firstLabels = new Int32Array(rowCount);
// The words that share a prefix are adjacent rows, starting at its firstChild.
const firstChild = new Int32Array(rowCount);
for (let row = 1; row < rowCount; row++) {
  const prefix = words.prefix[row];
  lengths[row] = lengths[prefix] + 1;
  firstLabels[row] = firstLabels[prefix] || words.last[row];
  firstChild[prefix] ||= row;
}

function rowsWhere(test) {
  const rows = [];
  for (let row = 1; row < rowCount; row++) if (test(row)) rows.push(row);
  return rows;
}

function childrenOf(prefix) {
  const rows = [];
  for (let row = firstChild[prefix]; row && words.prefix[row] === prefix; row++) rows.push(row);
  return rows;
}

function labelsOf(row) {
  const word = [];
  for (; row; row = words.prefix[row]) word.unshift(words.last[row]);
  return word;
}

const rowOfLabel = new Map(childrenOf(0).map((row) => [words.last[row], row]));

// findWord returns undefined for a word that is not listed.
function findWord([first, ...rest]) {
  return rest.reduce((row, label) => row && childrenOf(row).find((child) => words.last[child] === label), rowOfLabel.get(first));
}

const nameOf = (label) => (label === EPSILON ? "ε" : labels[label].name);
const labelsByName = new Map([EPSILON, ...rowOfLabel.keys()].map((label) => [nameOf(label), label]));
const homeOf = (label) => places[labels[label].place];
const unitOf = (row) => units[labels[firstLabels[row]].unit];

// placesOf gives a place for each label before the padding.
function placesOf(row) {
  return words.routes[row]?.map((i) => places[i]) ?? labelsOf(row).filter((label) => label !== EPSILON).map(homeOf);
}

// isAskedAt mirrors coverage.Report.Words: whether the report for All-k-words lists the word.
function isAskedAt(row, k) {
  return lengths[row] === k || (lengths[row] < k && (statusOf(row) === "infeasible" || lengths[row] >= unitOf(row).maxK));
}

// A gap is an uncovered word with no shorter one in it. They come best first.
const gapsByRow = new Map(report.gaps?.map((gap) => [findWord(gap.word), gap]));
const isGap = (row) => gapsByRow.has(row);
const gaps = [...gapsByRow.keys()];
const kindOf = (row) => (lengths[row] > 1 ? "sequences" : "branches");
const kindName = (kind) => (kind === "branches" && states ? "transitions" : kind);
const suspectsByRow = new Map((suspects ?? []).map((suspect) => [findWord(suspect.word), suspect]).filter(([row]) => row));
// That a suspect has run is no good news.
const lookOf = (row) => (suspectsByRow.has(row) ? "suspect" : statusOf(row));
const labelsInGaps = new Set(gaps.flatMap(labelsOf));

// A label that ran, but not in every order, is partial.
function standingOf(label) {
  const status = statusOf(rowOfLabel.get(label));
  return status === "covered" && labelsInGaps.has(label) ? "partial" : status;
}

// containing returns a test of whether a word has a label that passes.
function containing(passes) {
  const passed = labels.map((info, label) => info && passes(label));
  const has = new Uint8Array(rowCount);
  for (let row = 1; row < rowCount; row++) has[row] = has[words.prefix[row]] || passed[words.last[row]];
  return (row) => has[row] === 1;
}
