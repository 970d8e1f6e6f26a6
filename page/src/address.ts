/**
 * What the page shows follows from its address: `#name=ID` is a member's list, and
 * `#predictions&by=country&value=Peru` a filter on the top pairs. Each entry of the history also
 * keeps the rest of the view, so that Back restores all of it.
 */

export interface Filter {
  order?: string;
  by?: string;
  value?: string;
  ends?: string;
  only?: string;
}

export interface View extends Filter {
  name?: string;
}

const FILTER_KEYS = ["order", "by", "value", "ends", "only"] as const;
const PAIRS = "predictions";

let view: View = {};
let followed = "";
let draw: (view: View) => void = () => {};

export const memberAddress = (name: string) => `#${new URLSearchParams({ name })}`;

export function pairsAddress(filter: Filter): string {
  const set = FILTER_KEYS.flatMap((key) => (filter[key] ? [[key, filter[key]]] : []));
  return set.length ? `#${PAIRS}&${new URLSearchParams(set)}` : `#${PAIRS}`;
}

/** Follows a link, and shows its place even if the address is already there. */
export function go(address: string): void {
  if (location.hash !== address) location.hash = address;
  follow(true);
}

/** Changes the filter without a new entry in the history, and without scrolling. */
export function refine(change: Filter): void {
  view = { ...view, ...change };
  history.replaceState(view, "", location.href.split("#")[0] + pairsAddress(view));
  followed = location.hash;
  draw(view);
}

export function watchAddress(onView: (view: View) => void): void {
  draw = onView;
  addEventListener("hashchange", () => {
    if (location.hash !== followed) follow(false);
  });
  // In a notebook's frame, the browser would take these links for links to the notebook.
  addEventListener("click", (event) => {
    const address = (event.target as Element).closest("a[href^='#']")?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(address);
  });
  follow(false);
}

function follow(isClicked: boolean): void {
  const asked = new URLSearchParams(location.hash.slice(1));
  followed = location.hash;
  const isRevisited = history.state !== null;
  const filter = FILTER_KEYS.some((key) => asked.has(key)) ? { name: view.name } : view;
  view = history.state ?? { ...filter, ...Object.fromEntries(asked) };
  history.replaceState(view, "");
  draw(view);
  // Back to a section returns to where the reader was in it, which the browser does.
  if (asked.has("name"))
    reveal(document.getElementById("profile") ?? document.getElementById("lists"));
  else if (isClicked || !isRevisited) reveal(document.getElementById([...asked.keys()][0]));
}

function reveal(place: HTMLElement | null): void {
  place?.setAttribute("tabindex", "-1");
  place?.focus({ preventScroll: true });
  place?.scrollIntoView();
}
