const body = document.querySelector("tbody");
const heads = [...document.querySelectorAll("thead th")];
heads.forEach((head, column) => head.querySelector("button").addEventListener("click", () => {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  // A text without a score comes last either way.
  const key = (row) => sign * (row.cells[column].dataset.key ?? sign * Number.MAX_VALUE);
  heads.forEach((other) => other.removeAttribute("aria-sort"));
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const row of [...body.rows].sort((a, b) => key(a) - key(b))) body.append(row);
}));
