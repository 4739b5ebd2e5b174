// The top of the page, and the start of everything else.

function startTheme() {
  const classes = document.documentElement.classList;
  const preference = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => classes.toggle("dark", preference.matches);
  follow();
  preference.addEventListener("change", follow);
  byId("theme").onclick = () => classes.toggle("dark");
}

function drawOrigin() {
  const processes = report.processes > 1 && `in ${showCount(report.processes)} processes `;
  const libraries = report.libraries.slice(0, 3).map(baseName).join(", ");
  replaceContent(byId("origin"), processes, libraries && `on ${libraries}`);
  byId("logo").nextElementSibling.title = `Version ${report.version}`;
}

function drawSplit() {
  const rest = 1 - report.exact_savings - report.approximate_savings;
  const parts = [
    ["exact", report.exact_savings, `of the ${costName}: exact saving`],
    ["rough", report.approximate_savings, "approximate headroom, only if you accept some error"],
    ["plain", rest, "no saving found"],
  ].filter(([, share]) => share > 1e-8);
  const segment = ([tone, share]) => html("i", { class: tone, style: `flex:${1000 * share}` });
  const key = ([tone, share, meaning]) =>
    html("span", { class: tone }, html("i"), html("b", {}, showShare(share)), ` ${meaning}`);
  replaceContent(
    byId("split"),
    html("div", { class: "split-bar" }, parts.map(segment)),
    html("div", { class: "legend" }, parts.map(key)),
  );
}

startTheme();
drawOrigin();
document.documentElement.classList.add("running");
byId("columns").hidden = report.sites.length === 0;
if (report.sites.length > 0) {
  if (report.coverage > 0) drawSplit();
  startFlame();
  startTables();
  document.addEventListener("choose", drawDetail);
  choose(report.sites[0]);
}
