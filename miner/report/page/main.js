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

startTheme();
drawOrigin();
drawRun();
document.documentElement.classList.add("running");
byId("columns").hidden = report.sites.length === 0;
if (report.sites.length > 0) {
  startFlame();
  startTables();
  document.addEventListener("choose", drawDetail);
  choose(report.sites[0]);
}
