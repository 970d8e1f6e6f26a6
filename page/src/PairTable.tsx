/** A table of pairs to sort, extend and download. */

import {
  createColumnHelper,
  createSortedRowModel,
  rowSortingFeature,
  sortFn_alphanumeric,
  sortFn_basic,
  tableFeatures,
  useTable,
} from "@tanstack/preact-table";
import { useMemo, useState } from "preact/hooks";
import { download, pairRows } from "./csv.ts";
import { Name } from "./Name.tsx";
import { Reason } from "./Reason.tsx";
import { type Attribute, type Pair, type Report, type Table, valuesOf } from "./report.ts";
import { Score } from "./Score.tsx";
import { folded } from "./search.ts";
import { capitalized, counted, PAIR, thousands } from "./words.ts";

const FIRST_ROWS = 12;
const MORE_ROWS = 50;
const SORTED = { asc: "ascending", desc: "descending" } as const;

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel() });
const column = createColumnHelper<typeof features, Pair>();

interface Props extends Table {
  report: Report;
  file: string;
  attribute?: Attribute; // shown under each name
}

function columnsOf({ labels, words }: Report, scoreTitle: string) {
  const name = (id: "source" | "target", title: string) =>
    column.accessor((pair) => folded(labels[pair[id]]), {
      id,
      header: capitalized(title),
      sortFn: sortFn_alphanumeric,
      sortDescFirst: false,
    });
  return column.columns([
    name("source", words.source.one),
    name("target", words.is_mutual ? "with" : words.target.one),
    column.accessor("score", { header: scoreTitle, sortFn: sortFn_basic }),
  ]);
}

export function PairTable(props: Props) {
  const { report, pairs, file, attribute, scoreTitle, isProbability, reasonTitle } = props;
  const columns = useMemo(() => columnsOf(report, scoreTitle), [report]);
  const table = useTable({ features, columns, data: pairs });
  const [shown, setShown] = useState(FIRST_ROWS);
  const sorted = table.getRowModel().rows.map((each) => each.original);
  const end = (member: number) => (
    <>
      <Name report={report} member={member} />
      {attribute && <small>{valuesOf(attribute, member).slice(0, 2).join("; ")}</small>}
    </>
  );
  if (!pairs.length) return <p role="status">No pair fits this filter.</p>;
  return (
    <>
      <div class="table pairs">
        <table>
          <thead>
            <tr>
              {table.getFlatHeaders().map(({ id, column }) => {
                const order = column.getIsSorted();
                return (
                  <th key={id} class={id} aria-sort={order ? SORTED[order] : undefined}>
                    <button type="button" onClick={() => column.toggleSorting()}>
                      {column.columnDef.header as string}
                    </button>
                  </th>
                );
              })}
              <th>{reasonTitle}</th>
            </tr>
          </thead>
          <tbody>
            {sorted.slice(0, shown).map((pair) => (
              <tr key={`${pair.source} ${pair.target}`}>
                <td class="source">{end(pair.source)}</td>
                <td class="target">{end(pair.target)}</td>
                <td class="score">
                  <Score isProbability={isProbability} pair={pair} />
                </td>
                <td class="name reason">
                  <Reason text={pair.reason} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="actions">
        <span class="note" role="status">
          Showing {thousands(Math.min(shown, pairs.length))} of {counted(pairs.length, PAIR)}
        </span>
        {shown < pairs.length && (
          <>
            <button type="button" class="screen" onClick={() => setShown(shown + MORE_ROWS)}>
              Show more
            </button>
            <button type="button" class="screen" onClick={() => setShown(Infinity)}>
              Show all
            </button>
          </>
        )}
        <button
          type="button"
          class="screen"
          onClick={() => download(file, pairRows(report, sorted))}
        >
          Download {counted(pairs.length, PAIR)} as CSV
        </button>
      </div>
    </>
  );
}
