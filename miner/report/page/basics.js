// The report, and how its values become text. Names reach the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

// Every share of a whole on this page is one of the run's time, or without clocks of all cost.
const hasClocks = report.program_seconds != null;
const costName = report.by === "time" ? "BLAS time" : "FLOPs";
const wholeName = hasClocks ? "the run" : `all ${costName}`;
const shareKey = hasClocks ? "program_share" : "cost_share";
const shareOf = (site) => site[shareKey];

function savedShareOf(site) {
  const part =
    hasClocks && site.exact ? site.seconds_saved / site.seconds : site.savings / site.cost_share;
  return shareOf(site) * Math.min(1, part || 0);
}

// Control characters, and those that reorder the text around them, become escapes.
function printable(text) {
  return String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.codePointAt(0).toString(16).padStart(2, "0");
    return (code.length > 2 ? "\\u" : "\\x") + code;
  });
}

// Children may be nodes, text or lists of those; null and false are left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, printable(value));
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) {
      node.append(child instanceof Node ? child : printable(child));
    }
  }
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("logo").namespaceURI, tag), attributes, children);

function replaceContent(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

function button(attributes, onclick, ...children) {
  return Object.assign(html("button", { type: "button", ...attributes }, children), { onclick });
}

const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text);
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

// Each of these shows a dash for a figure that is unknown.
const known = (show) => (value) => (value == null ? "–" : show(value));

const countFormat = new Intl.NumberFormat("en-US");
const showCount = known(countFormat.format);
const showReal = known((value) => String(Number(value.toPrecision(3))));

function showScaled(value, step, units) {
  let unit = 0;
  for (; value >= step - 0.5 && unit + 1 < units.length; unit++) {
    value /= step;
  }
  return `${value < 999.5 ? showReal(value) : Math.round(value)}\u00a0${units[unit]}`;
}

const FLOP_UNITS = ["FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP", "EFLOP"];
const showFlops = known((flops) => showScaled(flops, 1000, FLOP_UNITS));
const showBytes = known((bytes) => showScaled(bytes, 1024, ["bytes", "KiB", "MiB", "GiB", "TiB"]));
const showSeconds = (seconds) =>
  seconds ? showScaled(seconds * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "–";

// Never 0% or 100% for a share that only rounds to it.
const showShare = known((share) => {
  const percent = 100 * share;
  if (percent > 0 && percent < 0.05) return "<0.1%";
  if (percent >= 99.95 && percent < 100 - 1e-6) return ">99.9%";
  const fine = (percent > 0 && percent < 9.95) || (percent >= 99.5 && percent < 99.95);
  return `${percent.toFixed(fine ? 1 : 0)}%`;
});

function framePlace(frame, file = baseName(frame.file)) {
  if (frame.line > 0) return `${file}:${frame.line}`;
  return frame.offset ? `${frame.module}+0x${frame.offset.toString(16)}` : frame.module;
}

const routineAndLabel = (site) => (site.label ? `${site.routine} · ${site.label}` : site.routine);
const isApproximate = (site) => !site.exact && site.verdict !== "none";
const toneOf = (site) => (site.exact ? "exact" : isApproximate(site) ? "rough" : "plain");
const reusableOf = (site) => (site.coverage > 0 ? site.reusable : null);

// [role, operand] for those of a site's operands that were sketched.
const sketchedOperands = (site) =>
  Object.entries(site.operands).filter(([, operand]) => operand.exploit);

// The site that the detail pane shows. Views listen for "choose" on the document.
let chosenSite = null;

function choose(site) {
  chosenSite = site;
  document.dispatchEvent(new Event("choose"));
}
