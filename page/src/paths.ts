/** The chains of existing links that lead from a member to a suggestion. */

import { type Report, row } from "./report.ts";

type Network = Pick<Report, "links" | "degree" | "directions" | "kind">;

export interface Paths {
  drawn: number[][]; // the members between the two ends, the most telling chain first
  shared: number; // how many are linked to both ends
}

/** OUT if there is a link from `one` to `other`, plus IN if there is one back; 0 for neither. */
export function direction({ links, directions }: Network, one: number, other: number): number {
  const at = row(links, one).indexOf(other);
  return at < 0 ? 0 : directions[links.starts[one] + at];
}

/** Through shared partners, the least linked first, or else through two steps. */
export function paths(network: Network, source: number, target: number, most: number): Paths {
  const own = new Set(row(network.links, source));
  const shared = [...row(network.links, target)].filter((each) => own.has(each));
  shared.sort((a, b) => network.degree[a] - network.degree[b]);
  const drawn = shared.length
    ? shared.slice(0, most).map((each) => [each])
    : throughTwo(network, source, target, most);
  return { drawn, shared: shared.length };
}

/**
 * With users and films: a film of the user's own that goes with the suggested one, and a similar
 * user who has both. Each is weighed by its cosine with the end of its kind, and is drawn once. As
 * in the reasons, the kind's mean is added to a degree, so that few links pass for no likeness.
 */
function throughTwo(
  { links, degree, kind }: Network,
  source: number,
  target: number,
  most: number,
) {
  const own = new Set(row(links, source));
  own.delete(target);
  const chains: [first: number, second: number][] = [];
  const counts = new Map<number, number>();
  for (const second of row(links, target).filter((each) => each !== source)) {
    for (const first of row(links, second).filter((each) => own.has(each))) {
      chains.push([first, second]);
      for (const each of [first, second]) counts.set(each, (counts.get(each) ?? 0) + 1);
    }
  }
  const [sums, sizes] = [
    [0, 0],
    [0, 0],
  ];
  for (const [member, own] of kind.entries()) {
    sums[own] += degree[member];
    sizes[own]++;
  }
  const cosine = (each: number) =>
    (counts.get(each) ?? 0) / Math.sqrt(degree[each] + sums[kind[each]] / sizes[kind[each]]);
  const weights = chains.map(([first, second]) => cosine(first) * cosine(second));
  const drawn: number[][] = [];
  const used = new Set<number>();
  for (const at of [...chains.keys()].sort((a, b) => weights[b] - weights[a])) {
    if (drawn.length === most) break;
    if (chains[at].some((each) => used.has(each))) continue;
    drawn.push(chains[at]);
    for (const each of chains[at]) used.add(each);
  }
  return drawn;
}
