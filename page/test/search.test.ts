import assert from "node:assert/strict";
import { test } from "node:test";
import { Search } from "../src/search.ts";

// The earlier a name stands, the more links it has.
const names = [
  ...Array.from({ length: 20 }, (_, n) => `Lindqvist ${n}, Oli`),
  ...["Vossberg, Jana", "Voss, Karl", "Voss, Jan A.", "Ames, J. A.", "Okafor, MT", "Mara Tell"],
  ...["García-López, Inés", "O'Neil, Zoë", "Sørensen, Łukasz", "Li", "LI", "Li, Y", "Liy"],
  ...[
    "Иванов, Пётр",
    "王小明",
    "???",
    "18870",
    "1887",
    "Alien (1979)",
    "Top 40",
    "user 40",
    "user 405",
  ],
];
const ids = names.map((name) => name.replace("Alien (1979)", "tt0078748").replace("user ", ""));
const weights = names.map((_, at) => -at);
const search = new Search(names, ids, weights);
const first = (typed: string) => names[search.find(typed, 8).first[0]];

const WAYS = {
  "Voss, Jan A.": [
    "Voss JA",
    "J. Voss",
    "J.A. Voss",
    "jan voss",
    "Vsos, Jan",
    "Boss Jan",
    "Jan Vosss",
  ],
  "Voss, Karl": ["Karl B. Voss", "voss kalr", "voss"],
  "Ames, J. A.": ["Ames JA", "Jo Ames", "Joanna Ames"],
  "Okafor, MT": ["M. T. Okafor", "Mary Okafor", "okafr"],
  "Mara Tell": ["Tell, M", "Tell MJ"],
  "García-López, Inés": ["garcia lopez", "GarciaLopez", "I. García‐López", "lopez", "garcia lopes"],
  "O'Neil, Zoë": ["O’Neil", "oneil", "O Neil", "zoe o`neil"],
  "Sørensen, Łukasz": ["lukasz sorensen", "Soerensen"],
  Li: ["Li", "li"],
  LI: ["LI"],
  "Li, Y": ["li y", "Y. Li"],
  "Иванов, Пётр": ["петр иванов", "Ивонов"],
  王小明: ["小明"],
  "???": ["??"],
  "1887": ["1887"],
  "Alien (1979)": ["alien", "tt0078748"],
  "user 40": ["40"],
};

for (const [name, ways] of Object.entries(WAYS)) {
  test(`finds ${name}`, () => assert.deepEqual(ways.map(first), Array(ways.length).fill(name)));
}

test("finds no stranger", () => {
  for (const typed of [
    "",
    " ",
    "qqqq",
    "Karl Tell",
    "Joanna Abbott",
    "1888",
    "(.*",
    "x".repeat(9999),
  ]) {
    assert.equal(search.find(typed, 8).count, 0, typed);
  }
});

test("counts all the matches, and gives the most linked", () => {
  assert.deepEqual(search.find("lindq", 3), { first: [0, 1, 2], count: 20 });
});
