// Precision and recall against the confidence threshold, on examples that were hidden from the learner.

const PLOT = { width: 560, height: 330, left: 46, right: 16, top: 22, bottom: 44 };
const plotX = (share) => PLOT.left + share * (PLOT.width - PLOT.left - PLOT.right);
const plotY = (share) => PLOT.height - PLOT.bottom - share * (PLOT.height - PLOT.top - PLOT.bottom);
const percent = (share) => (Number.isFinite(share) ? `${Math.round(share * 100)}%` : "–");
// A precision measured on fewer links than this says little.
const FEW_LINKS = 20;

const pointsOf = ({ kept, right, expected }) =>
  kept.map((count, step) => ({
    threshold: step / 100,
    kept: count,
    precision: right[step] / count,
    recall: right[step] / expected,
  }));

function plotLine(points, measure, kind = "") {
  const known = points.filter((point) => Number.isFinite(point[measure]));
  const corners = known.map((point) => `${plotX(point.threshold).toFixed(1)},${plotY(point[measure]).toFixed(1)}`);
  return svg("polyline", { class: `${measure} ${kind}`, points: corners.join(" ") });
}

const upright = (share, kind) =>
  svg("line", { class: kind, x1: plotX(share), x2: plotX(share), y1: plotY(0), y2: plotY(1) });

function plotAxes(threshold) {
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  return [
    [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => [
      svg("line", { class: "grid", x1: plotX(0), x2: plotX(1), y1: plotY(share), y2: plotY(share) }),
      label(plotX(0) - 8, plotY(share) + 4, "end", percent(share)),
      label(plotX(share), plotY(0) + 18, "middle", share.toFixed(1)),
    ]),
    label(plotX(0.5), PLOT.height - 6, "middle", "confidence threshold"),
    upright(threshold, "threshold"),
    label(plotX(Math.min(threshold, 0.9)), PLOT.top - 8, "middle", `best F1 ${threshold.toFixed(2)}`),
  ];
}

function advice(points) {
  const safe = points.find((point) => point.precision >= 0.9 && point.kept >= FEW_LINKS);
  if (!safe) return `No threshold reached 90% precision on ${FEW_LINKS} or more held-out links.`;
  return (
    `From ${safe.threshold.toFixed(2)} up, ${percent(safe.precision)} of ${number(safe.kept)} suggestions were right; ` +
    `they found ${percent(safe.recall)} of the hidden links.`
  );
}

function plotCard(curve) {
  const points = pointsOf(curve);
  const solid = points.filter((point) => point.kept >= FEW_LINKS);
  const cursor = svg("g");
  const readout = el("p", { class: "readout" });
  const slider = el("input", { type: "range", min: 0, max: 100, "aria-label": `Threshold for ${curve.task}` });
  const showStep = (step) => {
    const { threshold, precision, recall, kept } = points[Math.max(0, Math.min(100, Math.round(step)))];
    slider.value = step;
    cursor.replaceChildren(upright(threshold, "cursor"));
    readout.replaceChildren(
      `From ${threshold.toFixed(2)}: `,
      el("b", { class: "precision" }, `precision ${percent(precision)}`),
      el("b", { class: "recall" }, `recall ${percent(recall)}`),
      counted(kept, "suggestion"),
    );
  };
  const onpointermove = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    showStep((100 * (((event.clientX - box.left) / box.width) * PLOT.width - plotX(0))) / (plotX(1) - plotX(0)));
  };
  slider.addEventListener("input", () => showStep(slider.value));
  showStep(curve.threshold * 100);
  const description = `Precision and recall against the threshold for ${curve.task}`;
  return el(
    "figure",
    {},
    el("h2", {}, curve.task, el("span", {}, ` ${counted(curve.expected, "hidden link")}`)),
    svg(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": description, onpointermove },
      plotAxes(curve.threshold),
      plotLine(points, "recall"),
      plotLine(points.slice(Math.max(0, solid.length - 1)), "precision", "few"),
      plotLine(solid, "precision"),
      cursor,
    ),
    slider,
    readout,
    el("figcaption", {}, advice(points)),
  );
}

function startPlots() {
  const explanation =
    "Some known links were hidden from the learner, which was then asked for them. The curves show how the " +
    `suggestions at or above each confidence fared. Precision is dotted where it rests on fewer than ${FEW_LINKS}.`;
  const nothing = "This run held out no examples, so its precision was not measured.";
  filled(
    byId("precision"),
    {},
    data.curves.length
      ? [el("p", { class: "quiet" }, explanation), el("div", { class: "figures" }, data.curves.map(plotCard))]
      : [empty(nothing)],
  );
}
