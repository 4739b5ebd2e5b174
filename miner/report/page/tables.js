// The sortable rankings, one to a tab.

// Rows are added a page at a time, so that sorting and filtering stay quick for any number.
const PAGE_ROWS = 100;

// A column has a title, a value to sort by, and a way to show a row.
const numberColumn = (title, value, show) => ({
  title,
  value,
  kind: "number",
  show: (row) => show(value(row)),
});
const keyColumn = (title, key, show) => numberColumn(title, (row) => row[key], show);
const textColumn = (title, key, kind = "text") => ({
  title,
  kind,
  value: (row) => row[key],
  show: (row) => row[key] ?? "–",
});

const siteKey = (row) => JSON.stringify([row.site, row.routine, row.label]);
const sitesByKey = new Map(report.sites.map((site) => [siteKey(site), site]));

const siteColumn = {
  title: "Site",
  kind: "wide",
  value: (row) => `${row.site} ${routineAndLabel(row)}`,
  show: (row) => [html("span", { class: "name" }, row.site), html("small", {}, routineAndLabel(row))],
};

function savingsColumn(title, tone, applies) {
  const largest = report.sites.reduce((most, site) => Math.max(most, savedShareOf(site)), 0);
  const meter = (share) =>
    html(
      "span",
      { class: `meter ${tone}` },
      showShare(share),
      html("i", { style: `width:${(100 * share) / largest}%` }),
    );
  return numberColumn(title, (site) => (applies(site) ? savedShareOf(site) : null), known(meter));
}

// `siteOf` is for rows that lead to a site.
const RANKINGS = {
  reuse: {
    title: "Reuse",
    rows: report.sites,
    siteOf: (site) => site,
    legend: `Saves, headroom and cost are shares of ${wholeName}.`,
    columns: [
      siteColumn,
      { ...textColumn("Verdict", "verdict"), show: verdictBadge },
      savingsColumn("Saves", "exact", (site) => site.exact),
      savingsColumn("Headroom", "rough", isApproximate),
      numberColumn("Cost", shareOf, showShare),
      keyColumn("Calls", "calls", showCount),
    ],
  },
  structure: {
    title: "Structure",
    rows: report.structure,
    siteOf: (row) => sitesByKey.get(siteKey(row)),
    legend: `Cost is a share of ${wholeName}.`,
    columns: [
      siteColumn,
      textColumn("Operand", "operand"),
      textColumn("Exploit", "exploit"),
      keyColumn("Strength", "strength", showShare),
      numberColumn("Cost", (row) => sitesByKey.get(siteKey(row))?.[shareKey], showShare),
    ],
  },
  shapes: {
    title: "Shapes",
    rows: report.shapes,
    legend: "An m × k matrix times a k × n one.",
    columns: [
      textColumn("Routine", "routine"),
      ...["m", "k", "n"].map((side) => ({
        ...keyColumn(side, side),
        show: (row) => [row.varying.includes(side) && "≈ ", showCount(row[side])],
      })),
      keyColumn("Calls", "calls", showCount),
      keyColumn("Work", "flops", showFlops),
      keyColumn("Time", "seconds", showSeconds),
      keyColumn("GFLOP/s", "gflops", showReal),
      textColumn("Bound", "bound"),
    ],
  },
  motifs: {
    title: "Motifs",
    rows: report.motifs,
    legend: "Groups of calls that return together.",
    columns: [
      textColumn("Motif", "description", "wide"),
      textColumn("Kind", "kind"),
      keyColumn("Length", "length", showCount),
      { ...keyColumn("Count", "count"), show: (row) => [row.estimated && "≈ ", showCount(row.count)] },
      keyColumn("Work", "flops", showFlops),
      keyColumn("Time", "seconds", showSeconds),
    ],
  },
};

// Without a sort column, rows keep the report's ranking.
const view = { ranking: null, column: null, descending: false };
const collator = new Intl.Collator("en", { numeric: true });

// Unknown values go last in either direction.
function compareRows(left, right) {
  const [a, b] = [view.column.value(left), view.column.value(right)];
  if (a == null || b == null) return (a == null) - (b == null);
  const order = view.column.kind === "number" ? a - b : collator.compare(a, b);
  return view.descending ? -order : order;
}

function matchingRows() {
  const { rows, columns } = view.ranking;
  const wanted = byId("filter").value.toLowerCase();
  const texts = columns.filter((column) => column.kind !== "number");
  const matches = rows.filter((row) =>
    texts.some((column) => (column.value(row) ?? "").toLowerCase().includes(wanted)),
  );
  return view.column ? matches.sort(compareRows) : matches;
}

function sortBy(column) {
  view.descending = view.column === column ? !view.descending : column.kind === "number";
  view.column = column;
  drawTable();
  byId("table").querySelector("[aria-sort] button").focus();
}

function headCell(column) {
  const sorted = column === view.column && {
    "aria-sort": view.descending ? "descending" : "ascending",
  };
  return html("th", { class: column.kind, ...sorted }, button({}, () => sortBy(column), column.title));
}

function tableRow(row) {
  const { columns, siteOf } = view.ranking;
  const cells = columns.map((column) => html("td", { class: column.kind }, column.show(row)));
  const line = html("tr", {}, cells);
  line.site = siteOf?.(row);
  if (line.site) {
    line.tabIndex = 0;
    line.onclick = line.onfocus = () => choose(line.site);
    line.onkeydown = (event) => {
      const next = { ArrowDown: line.nextSibling, ArrowUp: line.previousSibling }[event.key];
      if (next) {
        event.preventDefault();
        next.focus();
      }
    };
  }
  return line;
}

function markChosenRow() {
  for (const line of byId("table").querySelectorAll("tbody tr")) {
    line.classList.toggle("chosen", line.site === chosenSite);
  }
}

function tableStatus(matches) {
  const { rows, legend, siteOf } = view.ranking;
  const count = `${showCount(matches.length)} of ${showCount(rows.length)} rows.`;
  const partial = siteOf && report.sites.length < report.site_count;
  const held = `This page holds ${showCount(report.sites.length)} of ${showCount(report.site_count)} sites. `;
  return [partial && held, rows.length > 0 ? `${count} ${legend}` : "Nothing to report."];
}

function drawTable() {
  const matches = matchingRows();
  const pane = byId("table");
  const body = html("tbody");
  const addPage = () => {
    const drawn = body.children.length;
    fill(body, {}, matches.slice(drawn, drawn + PAGE_ROWS).map(tableRow));
    markChosenRow();
  };
  const head = html("thead", {}, html("tr", {}, view.ranking.columns.map(headCell)));
  replaceContent(pane, html("table", {}, head, body));
  pane.scrollTop = 0;
  addPage();
  pane.onscroll = () => {
    const nearEnd = pane.scrollTop + 3 * pane.clientHeight > pane.scrollHeight;
    if (nearEnd && body.children.length < matches.length) addPage();
  };
  replaceContent(byId("table-status"), tableStatus(matches));
}

function openTab(ranking) {
  Object.assign(view, { ranking, column: null });
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-selected", tab.textContent === ranking.title);
  }
  drawTable();
}

function startTables() {
  const tab = (ranking) => button({ role: "tab" }, () => openTab(ranking), ranking.title);
  replaceContent(byId("tabs"), Object.values(RANKINGS).map(tab));
  byId("filter").oninput = drawTable;
  document.addEventListener("choose", markChosenRow);
  openTab(RANKINGS[report.first_tab]);
}
