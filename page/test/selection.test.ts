import assert from "node:assert/strict";
import { test } from "node:test";
import { selected } from "../src/selection.ts";

const upTo = (count: number) => Int32Array.from({ length: count }, (_, at) => at);

// 3,000 pairs by falling score, of members 2n and 2n + 1. The first 2,000 are of one community.
const best = upTo(3000);
const items = upTo(6000).map((member) => (member < 4000 ? 0 : 1 + ((member >> 1) % 5)));
const values = ["a", "b", "c", "d", "e", "ee"];
const report = {
  attributes: [{ name: "community", values, notes: [], starts: upTo(6001), items }],
  best,
  sources: best.map((at) => 2 * at),
  lists: { starts: upTo(0), items: best.map((at) => 2 * at + 1) },
  marks: best.map(() => 0),
};

test("the highest scores are the first thousand", () => {
  assert.deepEqual(selected(report, { order: "score" }), [...upTo(1000)]);
});

test("each round of the spread takes the twelve best, but only three of a community", () => {
  const spread = selected(report, {});
  assert.deepEqual(spread.slice(0, 14), [0, 1, 2, ...upTo(9).map((at) => 2000 + at), 3, 4]);
  assert.equal(new Set(spread).size, 1000);
});

test("a filter reaches past the first thousand, and a whole value is not taken for a part", () => {
  assert.equal(selected(report, { value: "e" }).length, 200);
  assert.equal(selected(report, { value: "E" }).length, 400);
  assert.deepEqual(selected(report, { ends: "different" }), []);
});
