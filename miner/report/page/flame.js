// The flame graph: callers above callees, as wide as their shares, coloured by needless share.

const ROW_PIXELS = 24;
// Narrower frames appear on zooming in to their caller; drawing them would only cost time.
const LEAST_WIDTH = 0.002;
const LEAST_NAMED_WIDTH = 0.02;
// Of a longer chain of callers that all frames share, only the innermost are drawn at first.
const MOST_SHARED_ROWS = 3;
const MOST_CRUMBS = 3;
const FLAME_HINT = "Click a caller to zoom in, or a routine to see its site.";

function callTree(sites) {
  const newNode = (name, parent) => ({ name, parent, share: 0, needless: 0, children: new Map() });
  const childOf = (parent, key, name) =>
    parent.children.get(key) ?? parent.children.set(key, newNode(name, parent)).get(key);
  const root = newNode("all", null);
  for (const site of sites.filter(shareOf)) {
    let node = root;
    for (const frame of [...site.stack].reverse()) {
      const key = `${frame.function} ${framePlace(frame, frame.file)}`;
      node = childOf(node, key, `${frame.function} ${framePlace(frame)}`.trim());
    }
    node = childOf(node, site, routineAndLabel(site));
    node.site = site;
    for (; node; node = node.parent) {
      node.share += shareOf(site);
      node.needless += site.exact ? savedShareOf(site) : 0;
    }
  }
  return root;
}

function describeNode(node) {
  const cost = `${showShare(node.share)} of ${wholeName}`;
  const reuse = report.coverage > 0 ? `; ${showShare(node.needless / node.share)} of that is needless` : "";
  return `${node.name}: ${cost}${reuse}`;
}

function firstDrawn(root) {
  const chain = [root];
  while (chain.at(-1).children.size === 1) {
    chain.push(...chain.at(-1).children.values());
  }
  return chain.at(-Math.min(chain.length, MOST_SHARED_ROWS));
}

function drawCrumbs(top) {
  const callers = [];
  for (let node = top.parent; node; node = node.parent) {
    callers.unshift(node);
  }
  const crumb = (node) => [button({ class: "name" }, () => drawFlame(node), node.name), " › "];
  const inner = callers.slice(1).slice(-MOST_CRUMBS);
  const gap = callers.length > inner.length + 1 && "… › ";
  replaceContent(byId("crumbs"), callers.slice(0, 1).map(crumb), gap, inner.map(crumb));
}

function frameButton(node, top, { left, width, depth }) {
  const style =
    `left:${100 * left}%;width:${100 * width}%;top:${depth * ROW_PIXELS}px;` +
    `--needless:${((100 * node.needless) / node.share).toFixed(1)}%`;
  const open = () => (node.site ? choose(node.site) : drawFlame(node));
  const frame = button(
    { class: width < LEAST_WIDTH ? "frame narrow" : "frame", style, title: describeNode(node) },
    open,
    width > LEAST_NAMED_WIDTH && node.name,
  );
  frame.site = node.site;
  frame.onmouseenter = frame.onfocus = () => replaceContent(byId("flame-status"), frame.title);
  return frame;
}

function markChosenFrame() {
  for (const frame of byId("flame").querySelectorAll(".frame")) {
    frame.classList.toggle("chosen", frame.site === chosenSite);
  }
}

function drawFlame(top) {
  const frames = [];
  let rows = 0;
  for (const pending = [{ node: top, left: 0, depth: 0 }]; pending.length > 0; ) {
    const { node, left: start, depth } = pending.pop();
    let left = start;
    frames.push(frameButton(node, top, { left, width: node.share / top.share, depth }));
    rows = Math.max(rows, depth + 1);
    for (const child of [...node.children.values()].sort((a, b) => b.share - a.share)) {
      if (child.share / top.share >= LEAST_WIDTH || node.share === top.share) {
        pending.push({ node: child, left, depth: depth + 1 });
      }
      left += child.share / top.share;
    }
  }
  replaceContent(byId("flame"), html("div", { style: `height:${rows * ROW_PIXELS}px` }, frames));
  drawCrumbs(top);
  markChosenFrame();
}

function startFlame() {
  const root = callTree(report.sites);
  replaceContent(byId("flame-title"), `${hasClocks ? "Time" : costName} by call path`);
  byId("flame-card").hidden = root.share === 0;
  if (root.share > 0) {
    drawFlame(firstDrawn(root));
    const showHint = () => replaceContent(byId("flame-status"), FLAME_HINT);
    showHint();
    byId("flame").onmouseleave = showHint;
    document.addEventListener("choose", markChosenFrame);
  }
}
