// The timeline: how much of each moment went into linear algebra, coloured by the busiest line.

const COLOURED_LINES = 5;

const lineTone = (step) => `line-${Math.min(step.rank ?? COLOURED_LINES, COLOURED_LINES)}`;

function stepBar(step, i, steps) {
  const moment = showSeconds((report.program_seconds * (i + 0.5)) / steps.length);
  const busiest = step.line ? `, mostly ${step.line}` : "";
  return html("i", {
    class: lineTone(step),
    style: `height:${(100 * step.share).toFixed(1)}%`,
    title: `At ${moment}: ${showShare(step.share)} in linear algebra${busiest}`,
  });
}

function runLegend(steps) {
  const named = steps.filter((step) => step.line).sort((a, b) => a.rank - b.rank);
  const keys = new Map(
    named.map((step) => [lineTone(step), step.rank < COLOURED_LINES ? step.line : "other lines"]),
  );
  return [...keys].map(([tone, name]) =>
    html("span", { class: "name" }, html("i", { class: tone }), name),
  );
}

function drawRun() {
  const steps = report.timeline;
  byId("run-card").hidden = !steps.some((step) => step.share > 0);
  replaceContent(byId("run-legend"), runLegend(steps));
  replaceContent(
    byId("run"),
    html("div", { class: "scale-side muted" }, html("span", {}, "100%"), html("span", {}, "0%")),
    html("div", { class: "steps" }, steps.map(stepBar)),
    html(
      "div",
      { class: "scale-foot muted" },
      html("span", {}, "start"),
      html("span", {}, showSeconds(report.program_seconds)),
    ),
  );
}
