/** Tables as CSV that is safe in a spreadsheet, by the rule of report/tables.py. */

import { csvFormatRows } from "d3-dsv";
import { type Pair, type Report, valuesOf } from "./report.ts";

const FORMULA = /^([\p{Z}\p{C}]*[=+\-@]|[\t\r])/u;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e-?\d+)?$/;
const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel takes the file for Latin-1
const ENDS = ["source", "target"] as const;

const asText = (cell: string) =>
  FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;

export const csv = (rows: string[][]) =>
  `${BYTE_ORDER_MARK}${csvFormatRows(rows.map((cells) => cells.map(asText)))}\n`;

export function pairRows({ ids, labels, attributes }: Report, pairs: Pair[]): string[][] {
  const ofEnds = (suffix: string, text: (member: number) => string) =>
    ENDS.map((end): Column => [end + suffix, (pair) => text(pair[end])]);
  type Column = [title: string, cell: (pair: Pair) => string];
  const columns: Column[] = [
    ...ofEnds("", (member) => ids[member]),
    ...(labels === ids ? [] : ofEnds("_label", (member) => labels[member])),
    ["score", (pair) => String(Number(pair.score.toPrecision(6)))],
    ["reason", (pair) => pair.reason],
    ...attributes.flatMap((own) =>
      ofEnds(`_${own.name}`, (each) => valuesOf(own, each).join("; ")),
    ),
  ];
  if (pairs.some((pair) => pair.tags?.length)) {
    columns.push(["note", (pair) => pair.tags?.join("; ") ?? ""]);
  }
  return [
    columns.map(([title]) => title),
    ...pairs.map((pair) => columns.map(([, cell]) => cell(pair))),
  ];
}

export function download(name: string, rows: string[][]): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csv(rows)], { type: "text/csv" }));
  link.download = name;
  link.click();
}
