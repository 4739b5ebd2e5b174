// The pane that shows one site in depth.

const SIGNALS = [
  ["density", showShare],
  ["rank", showReal],
  ["outlier", showReal],
  ["kurtosis", showReal],
  ["hist_top", showShare],
  ["adj_ratio", showReal],
  ["pos_cv", showReal],
  ["versions", showCount],
];

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const titled = (title, content) => html("div", {}, html("h3", {}, title), content);
const term = (name, value) => [html("dt", {}, name), html("dd", {}, value)];

function verdictBadge(site) {
  return badge(toneOf(site), isApproximate(site) ? `≈ ${site.verdict}` : site.verdict);
}

function adviceBox(site) {
  const box = (...content) => html("div", { class: `advice ${toneOf(site)}` }, content);
  if (site.verdict === "none") {
    return box(site.coverage > 0 ? "Nothing worth reusing was found." : "Reuse was not measured.");
  }
  const stake = site.seconds_saved > 0 ? `; ${showSeconds(site.seconds_saved)} at stake` : "";
  // "lhs" and "rhs" are names, and keep their case.
  const evidence = /^[lr]hs/.test(site.evidence) ? site.evidence : capitalised(site.evidence);
  return box(
    html("b", {}, site.advice),
    `${evidence}${stake}.`,
    site.warning && html("p", { class: "rough" }, site.warning),
  );
}

function heading(site) {
  return html(
    "div",
    {},
    html("h2", { class: "name" }, site.site),
    html(
      "div",
      { class: "badges" },
      site.verdict !== "none" && [verdictBadge(site), badge(toneOf(site), site.pattern)],
      badge("plain", routineAndLabel(site)),
      site.estimated && site.coverage > 0 && badge("rough", "estimated"),
      site.witnessed && badge("rough", "witnessed"),
    ),
    adviceBox(site),
  );
}

function figures(site) {
  const measured = site.coverage > 0;
  const terms = [
    ["Calls", showCount(site.calls)],
    ["Work", showFlops(site.flops)],
    ["Time", showSeconds(site.seconds)],
    [`Of ${wholeName}`, showShare(shareOf(site))],
    ["Its reusable FLOPs", showShare(reusableOf(site))],
    ...(site.estimated && measured
      ? [["Its range", `${showShare(site.reusable_low)} to ${showShare(site.reusable_high)}`]]
      : []),
    ...(site.repeats_across_processes > 0
      ? [["Made by another process", showCount(site.repeats_across_processes)]]
      : []),
    ...site.waste.map((waste) => [`Waste (${waste.kind})`, showShare(waste.share)]),
    ["Recurring calls", showShare(measured ? site.recur : null)],
    ["Drift a call", showShare(site.drift)],
    ["Fingerprinted", showShare(site.coverage)],
  ];
  return html("dl", { class: "figures" }, terms.map((pair) => html("div", {}, term(...pair))));
}

function operandPanel([role, operand]) {
  const tone = operand.exploit === "dense" ? "plain" : "exact";
  const signals = SIGNALS.filter(([name]) => operand[name] != null);
  const hints = [
    role !== "out" && report.structure.find((entry) => entry.exploit === operand.exploit)?.advice,
    operand.prepack && (operand.stationary ? "It never changes: prepack it." : "Prepack its few versions."),
  ];
  return html(
    "div",
    { class: "operand" },
    html("h3", {}, role, badge(tone, operand.exploit)),
    histogramChart(operand),
    html("dl", { class: "signals" }, signals.map(([name, show]) => term(name, show(operand[name])))),
    hints.map((hint) => hint && html("p", { class: "hint" }, hint)),
    Boolean(operand.nan) && badge("rough", "holds NaN"),
    Boolean(operand.inf) && badge("rough", "holds infinities"),
  );
}

function operandPanels(site) {
  const sketched = sketchedOperands(site);
  return sketched.length > 0
    ? html("div", { class: "operands" }, sketched.map(operandPanel))
    : titled("Operands", emptyChart("No operand of this site was sketched."));
}

function callPath(site) {
  const frames = site.stack.map((frame) =>
    html(
      "li",
      { class: "name" },
      html("span", {}, frame.function || "?"),
      html("span", { class: "muted", title: frame.file || frame.module }, framePlace(frame)),
    ),
  );
  return titled("Call path, innermost first", html("ol", { class: "path" }, frames));
}

function drawDetail() {
  const site = chosenSite;
  replaceContent(
    byId("detail"),
    heading(site),
    figures(site),
    html(
      "div",
      { class: "charts" },
      titled("Hit rate by cache size", cacheChart(site)),
      titled("Reusable share over time", timelineChart(site)),
    ),
    operandPanels(site),
    site.stack.length > 0 && callPath(site),
  );
}
