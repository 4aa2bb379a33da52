// The curve of words covered over steps, with the runs laid end to end.

const curveUnit = totalSteps > 0 ? "step" : "test";

function curveChart(width) {
  const [height, left, right, top, bottom] = [Math.max(220, Math.min(width / 2, 300)), 44, 16, 12, 40];
  const total = totalSteps || runs.length;
  const lastNew = report.curves.at(-1).points.at(-1)[0];
  const logarithmic = total > 5000 || total > 50 * Math.max(lastNew, 2);
  const scale = logarithmic ? Math.log1p : (step) => step;
  const x = (step) => left + ((width - left - right) * scale(step)) / scale(total);
  const y = (share) => top + (height - top - bottom) * (1 - share);

  const lines = report.curves.map(({ k, points }) => {
    const all = obligations(report.scores[k - 1]) || 1;
    const d = `M${x(0)} ${y(0)}` + points.map(([step, n]) => `H${x(step)}V${y(n / all)}`).join("") + `H${x(total)}`;
    return k === report.k ? [svg("path.area", { d: `${d}V${y(0)}Z` }), svg("path.line", { d })] : svg("path.line.short", { d });
  });
  const summary = lastNew > 0 ? `In this order, the last new word comes at ${curveUnit} ${number(lastNew)} of ${number(total)}.` : `No ${report.k}-word ran.`;
  return h("figure.curve",
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
      [0, 0.25, 0.5, 0.75, 1].map((share) => [
        svg("path.rule", { d: `M${left} ${y(share)}H${width - right}` }),
        svg("text", { x: left - 8, y: y(share) + 4, "text-anchor": "end" }, `${share * 100}%`)]),
      ticksTo(total, logarithmic).map((step) =>
        svg("text", { x: x(step), y: y(0) + 17, "text-anchor": "middle" }, step.toLocaleString("en-US", { notation: "compact" }))),
      svg("text", { x: (left + width) / 2, y: height - 3, "text-anchor": "middle" },
        `${curveUnit}s` + (totalSteps > 0 && runs.length > 1 ? ", one run after another" : "") + (logarithmic ? " (log scale)" : "")),
      lines),
    h("figcaption", report.curves.map(({ k }) => h(k === report.k ? "span.key" : "span.key.short", `${k}-words`)), summary));
}

function ticksTo(total, logarithmic) {
  if (logarithmic) return range(Math.floor(Math.log10(total)) + 1).map((power) => 10 ** power);
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(total / 6)));
  const stride = [1, 2, 5, 10].map((factor) => factor * unit).find((step) => total / step <= 6);
  return range(Math.floor(total / stride) + 1).map((i) => i * stride);
}
