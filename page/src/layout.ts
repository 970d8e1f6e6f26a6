/** Places each group as a disc, near those that it links to, and its members as dots inside. */

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Group } from "./groups.ts";
import { type Report, row } from "./report.ts";

export const [WIDTH, HEIGHT] = [800, 620];
const MARGIN = 32;
const MAX_STRETCH = 1.6;
const LINKS_A_DOT = 3; // more would fill a dense group with grey
const [LARGEST_DISC, SMALLEST_DISC, GAP] = [100, 16, 28];

export interface Circle {
  x: number;
  y: number;
  r: number;
}

export interface Layout {
  discs: Circle[];
  dots: Map<number, Circle>; // by member
  links: [number, number][][]; // of each group, between its dots
}

const unplaced = (r: number): Circle => ({ x: Number.NaN, y: Number.NaN, r });

export function layout(report: Report, groups: Group[]): Layout {
  const discs = placedDiscs(groups);
  const links = groups.map((group) => linksAmong(report, group.drawn));
  const dots = groups.flatMap((group, at) => placedDots(report, group.drawn, links[at], discs[at]));
  return { discs, dots: new Map(dots), links };
}

function placedDiscs(groups: Group[]): Circle[] {
  const largest = groups[0]?.members.length;
  const discs = groups.map(({ members }) =>
    unplaced(Math.max(SMALLEST_DISC, LARGEST_DISC * Math.sqrt(members.length / largest))),
  );
  const ties = groups.flatMap((group, source) => {
    const counts = group.linked.map((count, at) =>
      at === source ? 0 : count + group.predicted[at],
    );
    const sum = counts.reduce((a, b) => a + b);
    return counts.flatMap((count, target) =>
      count ? [{ source, target, share: count / sum }] : [],
    );
  });
  forceSimulation(discs)
    .force(
      "ties",
      forceLink(ties).strength((tie) => 0.3 * tie.share),
    )
    .force("room", forceCollide<Circle>((disc) => disc.r + GAP).iterations(4))
    .force("x", forceX().strength(0.02))
    .force("y", forceY().strength(0.07))
    .stop()
    .tick(300);
  return fitted(discs);
}

function fitted(discs: Circle[]): Circle[] {
  const [[left, right], [top, bottom]] = (["x", "y"] as const).map((axis) => [
    Math.min(...discs.map((disc) => disc[axis] - disc.r)),
    Math.max(...discs.map((disc) => disc[axis] + disc.r)),
  ]);
  const scale = Math.min(
    (WIDTH - 4 * MARGIN) / (right - left),
    (HEIGHT - 2 * MARGIN) / (bottom - top),
  );
  // The discs move apart along the side that has room left.
  const across = Math.min((WIDTH - 4 * MARGIN) / (right - left), MAX_STRETCH * scale);
  const down = Math.min((HEIGHT - 2 * MARGIN) / (bottom - top), MAX_STRETCH * scale);
  return discs.map(({ x, y, r }) => ({
    x: WIDTH / 2 + across * (x - (left + right) / 2),
    y: HEIGHT / 2 + down * (y - (top + bottom) / 2),
    r: scale * r,
  }));
}

/** Each member's links to the least linked of the others, which say most about its place. */
function linksAmong({ links, degree }: Report, members: number[]): [number, number][] {
  const drawn = new Set(members);
  return members.flatMap((member) =>
    [...row(links, member)]
      .filter((other) => drawn.has(other))
      .sort((a, b) => degree[a] - degree[b])
      .slice(0, LINKS_A_DOT)
      .map((other): [number, number] => [member, other]),
  );
}

function placedDots(
  { degree }: Report,
  members: number[],
  links: [number, number][],
  disc: Circle,
) {
  const most = Math.max(1, degree[members[0]]);
  const dots = members.map((member) => unplaced(2.5 + 5 * Math.sqrt(degree[member] / most)));
  const ties = links.map(([one, other]) => ({
    source: members.indexOf(one),
    target: members.indexOf(other),
  }));
  forceSimulation(dots)
    .alphaDecay(0.07)
    .force("ties", forceLink(ties).distance(16))
    .force("apart", forceManyBody().strength(-25).theta(1.2))
    .force(
      "room",
      forceCollide<Circle>((dot) => dot.r + 2),
    )
    .force("x", forceX().strength(0.2))
    .force("y", forceY().strength(0.2))
    .stop()
    .tick(60);
  const reach = Math.max(...dots.map(({ x, y, r }) => Math.hypot(x, y) + r));
  const scale = (0.94 * disc.r) / reach;
  return dots.map(({ x, y, r }, at): [number, Circle] => [
    members[at],
    { x: disc.x + scale * x, y: disc.y + scale * y, r: Math.min(scale, 1.3) * r },
  ]);
}
