// All that is shown follows from the address, so every view can be linked to.
// A word is named by its labels, so its link also works in tomorrow's report.

const route = () => new URLSearchParams(location.hash.slice(1));

// link returns an address: the changes, on top of a route or of nothing.
function link(changes, base = "") {
  const params = new URLSearchParams(base);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") params.append(name, each);
  }
  return "#" + params;
}

const namesOf = (row) => labelsOf(row).map(nameOf);
const wordIn = (params) => findWord(params.getAll("w").map((name) => labelsByName.get(name)));

// wordLink leads to a word, within a list that holds it.
function wordLink(row, changes = {}) {
  const list = isGap(row) ? { show: kindOf(row) } : { show: statusOf(row), k: lengths[row] };
  return link({ view: "words", ...list, ...changes, w: namesOf(row) });
}

// go changes the address. Back returns to the one before, unless this is in its place.
function go(address, inPlace = false) {
  history[inPlace ? "replaceState" : "pushState"](null, "", address);
  render();
}
