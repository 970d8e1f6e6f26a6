import assert from "node:assert/strict";
import { test } from "node:test";
import { paths } from "../src/paths.ts";

function network(partners: number[][]) {
  const starts = new Int32Array(partners.length + 1);
  for (const [at, own] of partners.entries()) starts[at + 1] = starts[at] + own.length;
  const items = Int32Array.from(partners.flat());
  const degree = Int32Array.from(partners, (own) => own.length);
  return {
    links: { starts, items },
    degree,
    kind: degree.map(() => 0),
    directions: items.map(() => 3),
  };
}

test("shared partners come with the least linked first", () => {
  const square = network([[2, 3], [2, 3], [0, 1, 4], [0, 1], [2]]);
  assert.deepEqual(paths(square, 0, 1, 1), { drawn: [[3]], shared: 2 });
  assert.deepEqual(paths(square, 0, 2, 4), { drawn: [[3, 1]], shared: 0 });
});

test("a film that goes with the suggested one comes before a film that everyone has", () => {
  // Users are 0 to 4. Everyone has film 5, only 0 to 2 have film 6, and film 7 is suggested to 0.
  const users = [[5, 6], [5, 6, 7], [5, 6, 7, 8], [5], [5]];
  const shop = network([...users, [0, 1, 2, 3, 4], [0, 1, 2], [1, 2], [2]]);
  shop.kind.fill(1, 5);
  assert.deepEqual(paths(shop, 0, 7, 4).drawn, [
    [6, 1],
    [5, 2],
  ]);
});
