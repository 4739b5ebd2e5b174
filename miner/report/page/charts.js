// The small charts of the detail pane.

const PLOT = { left: 30, right: 268, top: 6, bottom: 96, width: 270, height: 112 };

const plotY = (share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
const emptyChart = (reason) => html("p", { class: "empty" }, reason);

function axisText(x, y, anchor, text) {
  return svg("text", { x, y, "text-anchor": anchor }, text);
}

// Shares from 0 to 1, over an axis that is labelled at both ends.
function shareChart(name, [first, last], ...marks) {
  const grid = [0, 0.5, 1].map((share) => [
    svg("line", { x1: PLOT.left, x2: PLOT.right, y1: plotY(share), y2: plotY(share) }),
    axisText(PLOT.left - 4, plotY(share) + 3, "end", showShare(share)),
  ]);
  return svg(
    "svg",
    { class: `chart ${name}`, viewBox: `0 0 ${PLOT.width} ${PLOT.height}` },
    grid,
    marks,
    axisText(PLOT.left, PLOT.height - 2, "start", first),
    axisText(PLOT.right, PLOT.height - 2, "end", last),
  );
}

// A bar for each share that is known, with its description as a tooltip.
function bars(shares, { left, right, top, bottom }, describe) {
  const step = (right - left) / shares.length;
  return shares.map((share, i) => {
    const height = share > 0 ? Math.max(1, share * (bottom - top)) : 0;
    const box = { x: left + i * step, y: bottom - height, width: step - 1, height };
    return share != null && svg("rect", box, svg("title", {}, describe(i)));
  });
}

function cacheChart(site) {
  const points = site.cache_curve;
  if (points.length === 0) {
    return emptyChart(site.repeats ? "The input holds no curve." : "No repeat was seen.");
  }
  const logSize = (bytes) => Math.log2(Math.max(1, bytes));
  const least = Math.floor(logSize(points[0].bytes)) - 1;
  const most = Math.ceil(logSize(points.at(-1).bytes)) + 1;
  const plotX = (bytes) =>
    PLOT.left + ((logSize(bytes) - least) / (most - least)) * (PLOT.right - PLOT.left);
  const steps = points.map((point) => `H${plotX(point.bytes)}V${plotY(point.hit_rate)}`).join("");
  const line = `M${PLOT.left} ${PLOT.bottom}${steps}H${PLOT.right}`;
  const enough = points.find((point) => point.bytes >= site.cache_bytes) ?? points.at(-1);
  const [x, y] = [plotX(enough.bytes), plotY(enough.hit_rate)];
  const caption = `${showShare(enough.hit_rate)} with ${showBytes(enough.bytes)}`;
  const anchor = x > PLOT.right - 95 ? "end" : "start";
  return shareChart(
    "cache",
    [showBytes(2 ** least), showBytes(2 ** most)],
    svg("path", { class: "area", d: `${line}V${PLOT.bottom}Z` }),
    svg("path", { d: line }),
    svg("circle", { cx: x, cy: y, r: 3.5 }),
    axisText(x + (anchor === "end" ? -7 : 7), y + (enough.hit_rate > 0.8 ? 14 : -6), anchor, caption),
  );
}

function timelineChart(site) {
  const { reusable: shares, calls_per_step: step } = site.timeline;
  if (!shares.some((share) => share != null)) {
    return emptyChart("The input holds no calls in detail.");
  }
  const describe = (i) => `from call ${showCount(i * step + 1)}: ${showShare(shares[i])} reusable`;
  const ends = ["call 1", `call ${showCount(Math.min(site.calls, shares.length * step))}`];
  return shareChart("timeline", ends, bars(shares, PLOT, describe));
}

function histogramChart(operand) {
  if (!operand.hist?.length) {
    return emptyChart("No histogram.");
  }
  const box = { left: 0, right: 170, top: 0, bottom: 52 };
  const fullest = Math.max(...operand.hist);
  const heights = operand.hist.map((share) => share / fullest || 0);
  const reach = operand.max_abs == null ? "max" : showReal(operand.max_abs);
  return svg(
    "svg",
    { class: "chart histogram", viewBox: "0 0 170 66" },
    svg("line", { x1: box.left, x2: box.right, y1: box.bottom, y2: box.bottom }),
    bars(heights, box, (i) => `${showShare(operand.hist[i])} of the values`),
    axisText(box.left, 64, "start", `−${reach}`),
    axisText(box.right / 2, 64, "middle", "0"),
    axisText(box.right, 64, "end", reach),
  );
}
