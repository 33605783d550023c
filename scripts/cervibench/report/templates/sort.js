// A click on a heading sorts its table, all rows shown. Undefined numbers go last either way.
for (const heading of document.querySelectorAll("table.sortable th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
    const order = (first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent);
      const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
      return Number.isNaN(x) - Number.isNaN(y) || sign * (x - y);
    };
    for (const box of table.closest(".table").querySelectorAll("input")) box.checked = true;
    for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
  });
}
