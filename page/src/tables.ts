/** Sorting and filtering for the tables that are written into the page. */

import { folded } from "./search.ts";

export function makeSortable(table: HTMLTableElement): void {
  const headers = [...table.querySelectorAll("thead th")] as HTMLTableCellElement[];
  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.onclick = () => {
      const isNumber = header.classList.contains("number");
      const isDescending = header.ariaSort ? header.ariaSort === "ascending" : isNumber;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = isDescending ? "descending" : "ascending";
      const order = comparison(header.cellIndex, isNumber, isDescending ? -1 : 1);
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
    };
  }
}

/** By a cell's first text, which is its figure without the range. Empty cells come last. */
function comparison(column: number, isNumber: boolean, sign: number) {
  type Row = HTMLTableRowElement;
  const text = (row: Row) => row.cells[column].firstChild?.textContent?.trim() ?? "";
  const number = (row: Row) => Number.parseFloat(text(row).replaceAll(",", ""));
  return (a: Row, b: Row) =>
    Number(!text(a)) - Number(!text(b)) ||
    sign *
      (isNumber ? number(a) - number(b) : text(a).localeCompare(text(b), "en", { numeric: true }));
}

/** Keeps the rows that have every typed word, in the element that the input controls. */
export function makeFilter(input: HTMLInputElement): void {
  const body = document.getElementById(input.getAttribute("aria-controls") ?? "");
  input.oninput = () => {
    const words = folded(input.value).split(" ");
    for (const row of body?.querySelectorAll("tr") ?? []) {
      const text = folded(row.textContent);
      row.hidden = !words.every((word) => text.includes(word));
    }
  };
}
