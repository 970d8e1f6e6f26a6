/** Which suggestions the table of top pairs holds. It draws on every list in the report. */

import type { View } from "./address.ts";
import { type Attribute, groupOf, NEWLY_LISTED, REPEATED, type Report, row } from "./report.ts";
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
  const ofSource = (each: number) => row(attribute, sources[each]);
  const ofTarget = (each: number) => row(attribute, lists.items[each]);
  const tests: Test[] = [];
  if (view.value?.trim()) {
    const exact = attribute.values.indexOf(view.value);
    const wanted = new Set(exact < 0 ? matchingValues(attribute, view.value) : [exact]);
    const has = (value: number) => wanted.has(value);
    tests.push((each) => ofSource(each).some(has) || ofTarget(each).some(has));
  }
  if (view.ends) {
    tests.push((each) => {
      const [one, other] = [ofSource(each), ofTarget(each)];
      const isSame = one.some((value) => other.includes(value));
      return view.ends === "same" ? isSame : !isSame && one.length > 0 && other.length > 0;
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
