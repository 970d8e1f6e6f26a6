/** What the map draws: the largest groups, some of their members, and the links between groups. */

import { type Attribute, groupOf, type Report, row } from "./report.ts";

const MAX_GROUPS = 20;
const MAX_DOTS = 800;
const MIN_DOTS = 6; // of one group
const PAIRS_A_GROUP = 8;

export interface Group {
  value: number;
  members: number[]; // the most linked first
  drawn: number[];
  linked: number[]; // how many links it has with each group
  predicted: number[]; // how many suggested pairs
  best: number[]; // its best suggestions that reach another of the groups
}

/** A member with several values is in the group of the main one. */
export function largestGroups(report: Report, attribute: Attribute): Group[] {
  const members = attribute.values.map((): number[] => []);
  for (const member of report.ids.keys()) members[groupOf(attribute, member)]?.push(member);
  const values = [...members.keys()]
    .filter((value) => members[value].length)
    .sort((a, b) => members[b].length - members[a].length)
    .slice(0, MAX_GROUPS);
  const groups = values.map(
    (value): Group => ({
      value,
      members: members[value].sort((a, b) => report.degree[b] - report.degree[a]),
      drawn: [],
      linked: values.map(() => 0),
      predicted: values.map(() => 0),
      best: [],
    }),
  );
  const place = new Int32Array(report.ids.length).fill(-1);
  groups.forEach((group, at) => {
    for (const member of group.members) place[member] = at;
  });
  for (const group of groups) {
    for (const member of group.members) {
      for (const other of row(report.links, member))
        if (place[other] >= 0) group.linked[place[other]]++;
    }
  }
  countPredictions(report, groups, place);
  chooseDots(report, groups, place);
  return groups;
}

function countPredictions(report: Report, groups: Group[], place: Int32Array): void {
  for (const suggestion of report.best) {
    const one = place[report.sources[suggestion]];
    const other = place[report.lists.items[suggestion]];
    if (one < 0 || other < 0) continue;
    groups[one].predicted[other]++;
    if (one === other) continue;
    groups[other].predicted[one]++;
    for (const { best } of [groups[one], groups[other]]) {
      if (best.length < PAIRS_A_GROUP) best.push(suggestion);
    }
  }
}

function chooseDots(report: Report, groups: Group[], place: Int32Array): void {
  const total = groups.reduce((sum, group) => sum + group.members.length, 0);
  const ends = groups
    .flatMap((group) => group.best)
    .flatMap((each) => [report.sources[each], report.lists.items[each]]);
  groups.forEach((group, at) => {
    const count = Math.max(MIN_DOTS, Math.round((MAX_DOTS * group.members.length) / total));
    const needed = ends.filter((member) => place[member] === at);
    group.drawn = [...new Set([...group.members.slice(0, count), ...needed])];
  });
}

/** The values of an attribute that most members of a group have, as far as two or more do. */
export function commonest(attribute: Attribute, members: number[], most: number): string[] {
  const counts = new Map<number, number>();
  for (const member of members) {
    for (const value of row(attribute, member)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([value]) => attribute.values[value]);
}
