// Sorts and filters the leaderboard, which has a table for each language.

const board = document.getElementById("leaderboard");
const control = (name) => board.querySelector(`[name=${name}]`);
const nameOf = (row) => row.querySelector(".model").textContent;
const tables = [...board.querySelectorAll("[data-language]")];
const bestFirst = new Map(tables.map((table) => [table, [...table.querySelector("tbody").rows]]));

function matches(row) {
  const words = control("search").value.toLowerCase().split(/\s+/);
  const text = `${nameOf(row)} ${row.dataset.family}`.toLowerCase();
  const largest = Number(control("size").value);
  return (
    words.every((word) => text.includes(word)) &&
    (!control("open").checked || "open" in row.dataset) &&
    (!largest || Number(row.dataset.size || Infinity) <= largest)
  );
}

function filter() {
  board.dataset.view = board.querySelector("[name=view]:checked").value;
  for (const table of tables) table.hidden = table.dataset.language !== control("language").value;
  const rows = bestFirst.get(tables.find((table) => !table.hidden));
  const families = new Set();
  for (const row of rows) {
    const family = row.dataset.family.toLowerCase();
    row.hidden = !matches(row) || (control("family").checked && families.has(family));
    if (family && !row.hidden) families.add(family);
  }
  const shown = rows.filter((row) => !row.hidden).length;
  board.querySelector("output").value = `${shown} of ${rows.length} shown`;
}

function sortBy(heading) {
  const reversed = { ascending: "descending", descending: "ascending" };
  const order = reversed[heading.ariaSort] ?? heading.dataset.first;
  for (const other of heading.parentElement.cells) other.ariaSort = other === heading ? order : null;
  const sign = order === "ascending" ? 1 : -1;
  const table = heading.closest("[data-language]");
  const rows = [...bestFirst.get(table)].sort((one, other) => {
    const cells = [one, other].map((row) => row.cells[heading.cellIndex]);
    if (cells[0].scope) return sign * nameOf(one).localeCompare(nameOf(other), "en", { numeric: true });
    const [a, b] = cells.map((cell) => Number(cell.dataset.value));
    // What is unknown comes last in either order.
    return isNaN(a) - isNaN(b) || sign * (a - b) || 0;
  });
  table.querySelector("tbody").append(...rows);
}

board.addEventListener("input", filter);
board.addEventListener("click", (event) => {
  const heading = event.target.closest("[data-first]");
  if (heading) sortBy(heading);
});
// A browser restores the controls after a reload, and fires no input event.
addEventListener("pageshow", filter);
filter();

// Each dot of the chart is labelled with the name of its model's link.
const rowsByLink = new Map(bestFirst.get(tables[0]).map((row) => [row.querySelector("a").hash, row]));
for (const dot of document.querySelectorAll(".chart .mark-symbol path")) {
  const link = `#${dot.getAttribute("aria-label")}`;
  const row = rowsByLink.get(link);
  const figures = [...row.querySelectorAll(".score, .summary.service")];
  const tip = dot.appendChild(document.createElementNS(dot.namespaceURI, "title"));
  tip.textContent = [nameOf(row), ...figures.map((cell) => cell.firstChild.data.trim())].join("\n");
  dot.addEventListener("click", () => (location.hash = link));
}
