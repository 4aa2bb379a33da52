// A layered layout of a small graph, so that a model is drawn without Graphviz.
// It ranks the boxes, orders each rank, and then places them.

const [ROW_GAP, COLUMN_GAP, SWEEPS] = [30, 24, 12];

// layOut takes boxes of {left, right, height}, the room that each needs round its
// centre, and arrows of {from, to, box}, where box holds the arrow's text. It gives
// every box its x and y, and every arrow the boxes that it passes, as its way.
function layOut(boxes, arrows) {
  rankBoxes(boxes, arrows);
  const all = [...boxes];
  for (const box of boxes) Object.assign(box, { above: [], below: [] });
  for (const arrow of arrows) {
    const [top, bottom] = [arrow.from, arrow.to].sort((a, b) => a.rank - b.rank);
    const between = range(bottom.rank - top.rank - 1).map((i) =>
      Object.assign(i === (top === arrow.from ? 0 : bottom.rank - top.rank - 2) ? arrow.box : { left: 0, right: 0, height: 0 },
        { rank: top.rank + 1 + i, above: [], below: [] }));
    const way = [top, ...between, bottom];
    way.slice(1).forEach((box, i) => (box.above.push(way[i]), way[i].below.push(box)));
    arrow.way = top === arrow.from ? way : way.reverse();
    all.push(...between);
  }
  const rows = [...groupBy(all.sort((a, b) => a.rank - b.rank), (box) => box.rank).values()];
  orderRows(rows);
  placeRows(rows);

  const least = Math.min(...all.map((box) => box.x - box.left));
  let y = 0;
  for (const row of rows) {
    const rowHeight = Math.max(...row.map((box) => box.height));
    for (const box of row) Object.assign(box, { x: box.x - least, y: y + rowHeight / 2, rowHeight });
    y += rowHeight + ROW_GAP;
  }
  return { width: Math.max(...all.map((box) => box.x + box.right)), height: y - ROW_GAP };
}

// rankBoxes turns round each arrow that closes a cycle, and ranks by longest path.
// Boxes take the even ranks, which leaves the odd ones to the arrows' text.
function rankBoxes(boxes, arrows) {
  const finished = [];
  const seen = new Set();
  function visit(box) {
    if (seen.has(box)) return;
    seen.add(box);
    for (const arrow of arrows) if (arrow.from === box) visit(arrow.to);
    finished.unshift(box);
  }
  boxes.forEach(visit);
  finished.forEach((box, i) => {
    const joined = finished.slice(0, i).filter((other) => arrows.some(({ from, to }) => (from === other && to === box) || (from === box && to === other)));
    box.rank = Math.max(0, ...joined.map((other) => other.rank + 2));
  });
}

const mean = (numbers, otherwise) => (numbers.length > 0 ? sum(numbers) / numbers.length : otherwise);

// orderRows sorts each row by where its neighbours stand, and keeps the sweep with the fewest crossings.
function orderRows(rows) {
  const renumber = (row) => row.forEach((box, i) => (box.order = i));
  rows.forEach(renumber);
  let best = { crossings: Infinity };
  for (const sweep of range(SWEEPS)) {
    const [side, sequence] = sweep % 2 ? ["below", [...rows].reverse()] : ["above", rows];
    for (const row of sequence) {
      for (const box of row) box.pull = mean(box[side].map((other) => other.order), box.order);
      renumber(row.sort((a, b) => a.pull - b.pull));
    }
    const crossings = sum(rows.map(crossingsBelow));
    if (crossings < best.crossings) best = { crossings, rows: rows.map((row) => [...row]) };
  }
  rows.splice(0, rows.length, ...best.rows);
}

function crossingsBelow(row) {
  const ends = row.flatMap((box) => box.below.map((other) => other.order).sort((a, b) => a - b));
  return sum(ends.map((end, i) => ends.slice(0, i).filter((earlier) => earlier > end).length));
}

// placeRows moves each box toward its neighbours. Boxes that would overlap move as one block.
function placeRows(rows) {
  for (const box of rows.flat()) box.x = 0;
  for (const row of range(SWEEPS).flatMap((sweep) => (sweep % 2 ? [...rows].reverse() : rows))) {
    const blocks = [];
    let offset = 0;
    row.forEach((box, i) => {
      box.offset = offset += i > 0 ? row[i - 1].right + COLUMN_GAP + box.left : 0;
      box.pull = mean([...box.above, ...box.below].map((other) => other.x), box.x) - offset;
      let block = { boxes: [box], x: box.pull };
      while (blocks.at(-1)?.x > block.x) {
        const merged = [...blocks.pop().boxes, ...block.boxes];
        block = { boxes: merged, x: mean(merged.map((each) => each.pull)) };
      }
      blocks.push(block);
    });
    for (const block of blocks) for (const box of block.boxes) box.x = block.x + box.offset;
  }
}
