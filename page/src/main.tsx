/** Brings the report's sections to life. Users' text enters the page only as text, by Preact. */

import { type ComponentChild, render } from "preact";
import { watchAddress } from "./address.ts";
import { Lookup } from "./Lookup.tsx";
import { NetworkMap } from "./NetworkMap.tsx";
import { PairTable } from "./PairTable.tsx";
import { loadReport } from "./report.ts";
import { TopPairs } from "./TopPairs.tsx";
import { makeFilter, makeSortable } from "./tables.ts";

const MAP_AT_ONCE = 20_000; // members

const report = loadReport();

function show(name: string, part: ComponentChild): void {
  const place = document.querySelector(`[data-part="${name}"]`);
  place?.querySelector(".without-script")?.remove();
  if (place) render(part, place);
}

/** A large network's map waits until it is needed, so that the page opens at once. */
function showMap(): void {
  const draw = () => show("map", <NetworkMap report={report} />);
  const place = document.querySelector('[data-part="map"]');
  if (report.ids.length <= MAP_AT_ONCE) draw();
  if (!place || place.hasChildNodes()) return;
  addEventListener("beforeprint", draw);
  const onSight = ([seen]: IntersectionObserverEntry[]) => seen.isIntersecting && draw();
  new IntersectionObserver(onSight, { rootMargin: "100% 0px" }).observe(place);
}

document.querySelectorAll<HTMLTableElement>("table.sortable").forEach(makeSortable);
document.querySelectorAll<HTMLInputElement>("input[aria-controls]").forEach(makeFilter);
for (const [name, table] of Object.entries(report.tables)) {
  const attribute = report.attributes[1];
  show(name, <PairTable {...{ report, attribute, ...table }} file={`${name}-pairs.csv`} />);
}
showMap();
watchAddress((view) => {
  show("top", <TopPairs report={report} filter={view} />);
  show("lookup", <Lookup report={report} view={view} />);
});
