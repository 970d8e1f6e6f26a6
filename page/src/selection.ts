/** Which suggestions the table of top pairs holds. It draws on every list in the report. */

import type { View } from "./address.ts";
import { type Attribute, groupOf, NEWLY_LISTED, REPEATED, type Report } from "./report.ts";
import { folded } from "./search.ts";

export const MAX_PAIRS = 1000;
const MAX_SPREAD_FROM = 20_000;
const [A_ROUND, OF_A_COMMUNITY] = [12, 3]; // pairs

type Lists = Pick<Report, "attributes" | "best" | "sources" | "lists" | "marks">;
type Test = (suggestion: number) => boolean;

export const attributeOf = ({ attributes }: Pick<Report, "attributes">, name?: string) =>
  attributes.find((each) => each.name === name) ?? attributes[1] ?? attributes[0];

/** The positions of the values that contain the typed text. */
export function matchingValues({ values }: Attribute, typed: string): number[] {
  const text = folded(typed);
  return [...values.keys()].filter((at) => !text || folded(values[at]).includes(text));
}

export function selected(report: Lists, view: View): number[] {
  const tests = testsOf(report, view);
  const most = view.order === "score" ? MAX_PAIRS : MAX_SPREAD_FROM;
  const kept: number[] = [];
  for (const suggestion of report.best) {
    if (tests.every((test) => test(suggestion)) && kept.push(suggestion) === most) break;
  }
  return view.order === "score" ? kept : spread(report, kept);
}

function testsOf({ attributes, sources, lists, marks }: Lists, view: View): Test[] {
  const attribute = attributeOf({ attributes }, view.by);
  const { starts, items } = attribute;
  // Without `row`, which would make an object for each of a million pairs.
  function hasValue(member: number, fits: (value: number) => boolean): boolean {
    for (let at = starts[member]; at < starts[member + 1]; at++) if (fits(items[at])) return true;
    return false;
  }
  const tests: Test[] = [];
  if (view.value?.trim()) {
    const exact = attribute.values.indexOf(view.value);
    const wanted = new Set(exact < 0 ? matchingValues(attribute, view.value) : [exact]);
    const has = starts.map((_, member) => Number(hasValue(member, (value) => wanted.has(value))));
    tests.push((each) => has[sources[each]] + has[lists.items[each]] > 0);
  }
  if (view.ends) {
    tests.push((each) => {
      const [one, other] = [sources[each], lists.items[each]];
      const isSame = hasValue(one, (value) => hasValue(other, (own) => own === value));
      const areKnown = groupOf(attribute, one) >= 0 && groupOf(attribute, other) >= 0;
      return view.ends === "same" ? isSame : areKnown && !isSame;
    });
  }
  if (view.only === "again") tests.push((each) => (marks[each] & REPEATED) > 0);
  if (view.only === "first") tests.push((each) => (marks[each] & REPEATED) === 0);
  if (view.only === "new") tests.push((each) => (marks[each] & NEWLY_LISTED) > 0);
  return tests;
}

/** In rounds. Each takes the best pairs that are left, but only a few of a community or member. */
function spread({ attributes, sources, lists }: Lists, suggestions: number[]): number[] {
  const taken: number[] = [];
  const left = suggestions.map((suggestion) => {
    const ends = [sources[suggestion], lists.items[suggestion]];
    const [one, other] = ends.map((member) => groupOf(attributes[0], member));
    return { suggestion, ends, groups: one === other ? [one] : [one, other], isTaken: false };
  });
  while (taken.length < Math.min(MAX_PAIRS, left.length)) {
    const end = Math.min(MAX_PAIRS, taken.length + A_ROUND);
    const members = new Set<number>();
    const counts = new Map<number, number>();
    for (const pair of left) {
      if (pair.isTaken || pair.groups.some((group) => counts.get(group) === OF_A_COMMUNITY))
        continue;
      if (pair.ends.some((member) => members.has(member))) continue;
      for (const member of pair.ends) members.add(member);
      for (const group of pair.groups) counts.set(group, (counts.get(group) ?? 0) + 1);
      pair.isTaken = true;
      if (taken.push(pair.suggestion) === end) break;
    }
  }
  return taken;
}
