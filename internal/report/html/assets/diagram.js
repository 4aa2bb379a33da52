// A model's diagram, with the steps of a word numbered on it.

const [MOST_STATES, MOST_ARROWS, MOST_EVENTS] = [14, 30, 4];
const [CHARACTER, TEXT_LINE, STATE_HEIGHT, LOOP] = [7.3, 19, 30, 24]; // in pixels

const pairOf = ({ from, to }) => `${from} ${to}`;
const bundles = states && groupBy(places, pairOf);

// excerpt chooses what to draw: everything if that is little, or else what lies nearest the steps.
function excerpt(steps) {
  const nodes = new Set(steps.length > 0 ? steps.flatMap(({ from, to }) => [from, to]) : report.starts.slice(0, MOST_STATES));
  const pairs = new Set(steps.map(pairOf));
  const small = states.filter(Boolean).length <= MOST_STATES && bundles.size <= MOST_ARROWS;
  if (small) return { nodes: [...new Set([...report.starts, ...places.flatMap(({ from, to }) => [from, to])])], pairs: [...bundles.keys()] };
  for (const node of nodes) { // which grows as it is walked
    for (const [pair, [{ from, to }]] of bundles) {
      const fits = nodes.size < MOST_STATES / 2 || (nodes.has(from) && nodes.has(to));
      if ((from === node || to === node) && fits && pairs.size < MOST_ARROWS / 2) {
        pairs.add(pair);
        nodes.add(from).add(to);
      }
    }
  }
  return { nodes: [...nodes], pairs: [...pairs] };
}

// captionOf lists the events of one arrow, those of the word and the uncovered ones first if not all fit.
function captionOf(bundle, steps) {
  const urgency = (place) => (steps.includes(place) ? 0 : isOpen(rowOfLabel.get(place.label)) ? 1 : 2);
  const room = Math.max(MOST_EVENTS - 1, bundle.filter((place) => urgency(place) === 0).length);
  const shown = bundle.length <= MOST_EVENTS ? bundle : [...bundle].sort((a, b) => urgency(a) - urgency(b)).slice(0, room);
  const lines = shown.map((place) => {
    const numbers = numbersOf(steps, (step) => step === place).map((i) => i + 1).join(",");
    const text = `${MARKS[standingIn(place.label, numbers)]} ${shorten(eventOf(place), 28)}`;
    return { place, numbers, text, indent: numbers ? numbers.length * CHARACTER + 16 : 0 };
  });
  if (shown.length < bundle.length) lines.push({ text: `+ ${number(bundle.length - shown.length)} more`, indent: 0 });
  return {
    lines, width: Math.max(...lines.map((line) => line.indent + line.text.length * CHARACTER)), height: lines.length * TEXT_LINE,
    look: lines.some((line) => line.numbers) ? "lit" : bundle.every((place) => statusOf(rowOfLabel.get(place.label)) !== "covered") ? "untaken" : "",
  };
}

function diagramView(steps) {
  const { nodes, pairs } = excerpt(steps);
  const boxes = new Map(nodes.map((node) => {
    const name = shortState(states[node]);
    const half = Math.max(20, (name.length * CHARACTER) / 2 + 13);
    return [node, { node, name, half, left: half + (report.starts.includes(node) ? 26 : 0), right: half, height: STATE_HEIGHT }];
  }));
  const arrows = [];
  for (const bundle of pairs.map((pair) => bundles.get(pair))) {
    const [from, to, text] = [boxes.get(bundle[0].from), boxes.get(bundle[0].to), captionOf(bundle, steps)];
    if (from === to) Object.assign(from, { loop: text, right: from.half + LOOP + 6 + text.width, height: Math.max(STATE_HEIGHT, text.height) });
    else arrows.push({ from, to, text, box: { left: 0, right: text.width + 9, height: text.height } });
  }
  const { width, height } = layOut([...boxes.values()], arrows);
  const visited = new Set(steps.flatMap(({ from, to }) => [from, to]));
  const drawn = sum(pairs.map((pair) => bundles.get(pair).length));
  return h("div.diagram",
    drawn < places.length && h("p.lead", `This is the neighbourhood: ${number(drawn)} of ${count(places.length, "transition")}.`),
    svg("svg", { width: width + 24, height: height + 24, viewBox: `-12 -12 ${width + 24} ${height + 24}`, role: "group", "aria-label": "The model" },
      arrows.map((arrow) => arrowShape(arrow, arrows)),
      [...boxes.values()].map((box) => stateShape(box, visited.has(box.node))),
      arrows.map(({ text, box }) => captionShape(text, box.x + 9, box.y))));
}

// port spreads the arrows along the top or the bottom of a state, in the order in which they leave.
function port(state, toward, arrows) {
  const side = Math.sign(toward.y - state.y);
  const rivals = arrows.flatMap(({ way }) => (way[0] === state ? way[1] : way.at(-1) === state ? way.at(-2) : []))
    .filter((box) => Math.sign(box.y - state.y) === side).sort((a, b) => a.x - b.x);
  const spacing = Math.min(16, (2 * state.half - 20) / rivals.length);
  return [state.x + (rivals.indexOf(toward) - (rivals.length - 1) / 2) * spacing, state.y + (side * STATE_HEIGHT) / 2];
}

function arrowShape({ way, text }, arrows) {
  const down = Math.sign(way[1].y - way[0].y);
  const [start, end] = [port(way[0], way[1], arrows), port(way.at(-1), way.at(-2), arrows)];
  // The curve keeps close beside its text, and cuts the corners elsewhere.
  const corners = way.slice(1, -1).flatMap(({ x, y, height, rowHeight }) =>
    height > 0 ? [-down, down].map((side) => [x, y + side * (rowHeight / 2 + ROW_GAP / 3)]) : [[x, y]]);
  // It comes in steeply, or its head would lie flat against the state.
  const slant = Math.max(-0.8, Math.min(Math.atan2(end[0] - corners.at(-1)[0], Math.abs(end[1] - corners.at(-1)[1])), 0.8));
  const angle = down * (Math.PI / 2 - slant);
  const [shoulder, neck] = [17, 7].map((back) => [end[0] - back * Math.cos(angle), end[1] - back * Math.sin(angle)]);
  corners.push(shoulder);
  const curves = corners.map(([x, y], i) => `Q${x},${y} ${corners[i + 1] ? [(x + corners[i + 1][0]) / 2, (y + corners[i + 1][1]) / 2] : neck}`);
  return svg(`g.arrow.${text.look}`, svg("path", { d: `M${start}${curves.join("")}` }),
    svg("path.head", { d: "M0 0l-9 -4v8z", transform: `translate(${end}) rotate(${(angle * 180) / Math.PI})` }));
}

function stateShape({ node, name, x, y, half, loop }, visited) {
  return [
    report.starts.includes(node) && svg("g.arrow",
      svg("circle.head", { cx: x - half - 22, cy: y, r: 4 }), svg("path", { d: `M${x - half - 22} ${y}h16` }), svg("path.head", { d: `M${x - half} ${y}l-8 -4v8z` })),
    loop && svg(`g.arrow.${loop.look}`,
      svg("path", { d: `M${x + half - 2} ${y - 7}c${LOOP + 8} -12 ${LOOP + 8} 22 8 14` }), svg("path.head", { d: `M${x + half - 1} ${y + 6}l9 -3l-1.5 8z` })),
    loop && captionShape(loop, x + half + LOOP + 6, y),
    svg(visited ? "g.node.lit" : "g.node", svg("title", states[node]),
      svg("rect", { x: x - half, y: y - STATE_HEIGHT / 2, width: 2 * half, height: STATE_HEIGHT, rx: 9 }),
      svg("text", { x, y: y + 4, "text-anchor": "middle" }, name)),
  ];
}

function captionShape({ lines, height }, x, middle) {
  return lines.map(({ place, numbers, text, indent }, i) => {
    const y = middle - height / 2 + (i + 0.5) * TEXT_LINE;
    if (!place) return svg("text.quiet", { x, y: y + 4 }, text);
    const standing = standingIn(place.label, numbers);
    return svg(`a.event.${standing}.${numbers && "lit"}.${numbers.split(",")[0] === "1" ? "anchor" : ""}`, { href: throughLink(place.label) },
      svg("title", `${nameOf(place.label)}: ${standingName(standing)}`),
      numbers && svg("g.step", svg("rect", { x, y: y - 9, width: indent - 5, height: 18, rx: 9 }), svg("text", { x: x + 5.5, y: y + 4 }, numbers)),
      svg("text", { x: x + indent, y: y + 4 }, text));
  });
}
