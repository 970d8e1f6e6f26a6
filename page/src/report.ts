/** The data of a run, as report/explorer.py packs it. Members are positions in `ids`. */

import { gunzipSync, strFromU8 } from "fflate";
import type { Words } from "./words.ts";

/** The rows of a sparse matrix: row i is `items` from `starts[i]` up to `starts[i + 1]`. */
export interface Rows {
  starts: Int32Array;
  items: Int32Array;
}

export interface Attribute extends Rows {
  name: string;
  values: string[]; // the commonest first; `items` are positions here
  notes: string[]; // on the first values
}

export interface Pair {
  source: number;
  target: number;
  score: number;
  reason: string;
  tags?: string[];
}

export interface Table {
  pairs: Pair[];
  scoreTitle: string;
  isProbability: boolean;
  reasonTitle: string;
}

interface Described {
  ids: string[];
  labels: string[];
  words: Words;
  tables: Record<string, Table>;
  isDirected: boolean;
  isBipartite: boolean;
  isProbability: boolean;
  hasRepeats: boolean;
  hasAllLinks: boolean;
  reasonsAtOnce: number;
  whyNoList: string[]; // by kind
}

export interface Report extends Described {
  degree: Int32Array;
  kind: Int32Array;
  attributes: Attribute[]; // the first is the community
  links: Rows;
  directions: Int32Array; // of each of the `links`: OUT, IN or both
  lists: Rows; // a suggestion is a position in its `items`, and in the next three
  sources: Int32Array;
  scores: Float32Array;
  marks: Int32Array;
  best: Int32Array; // the suggestions by falling score, each pair once
  reason(suggestion: number): string;
}

export const [OUT, IN] = [1, 2];
export const [REPEATED, NEWLY_LISTED] = [1, 2];
export const TARGET_KIND = 1;

export const row = ({ starts, items }: Rows, index: number) =>
  items.subarray(starts[index], starts[index + 1]);

const packed = (name: string) => document.getElementById(`packed-${name}`)?.textContent ?? "";
const parsed = (text: string) => JSON.parse(strFromU8(unpacked(text)));
const rows = (name: string) => ({ starts: integers(`${name}-starts`), items: integers(name) });

function unpacked(base64: string): Uint8Array {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return gunzipSync(bytes);
}

function integers(name: string): Int32Array {
  const bytes = unpacked(packed(name));
  const count = bytes.length / 4;
  const numbers = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    const low = bytes[at] | (bytes[at + count] << 8);
    numbers[at] = low | (bytes[at + 2 * count] << 16) | (bytes[at + 3 * count] << 24);
  }
  return numbers;
}

export function loadReport(): Report {
  const described = parsed(packed("described"));
  const lists = rows("lists");
  const sources = new Int32Array(lists.items.length);
  for (let member = 0; member < described.ids.length; member++) {
    sources.fill(member, lists.starts[member], lists.starts[member + 1]);
  }
  // The reasons are most of the file, so a batch is unpacked only when it is first shown.
  const batches = packed("reasons").split("\n");
  const reasons: string[][] = [];
  return {
    ...described,
    labels: described.labels ?? described.ids,
    degree: integers("degree"),
    kind: integers("kind"),
    attributes: described.attributes.map((own: Attribute, index: number) => ({
      ...own,
      ...rows(`attribute-${index}`),
    })),
    links: rows("links"),
    directions: integers("directions"),
    lists,
    sources,
    scores: new Float32Array(integers("scores").buffer),
    marks: integers("marks"),
    best: integers("best"),
    reason(suggestion) {
      const batch = Math.floor(suggestion / described.reasonsAtOnce);
      reasons[batch] ??= parsed(batches[batch]);
      return reasons[batch][suggestion % described.reasonsAtOnce];
    },
  };
}

export function pairOf(report: Report, suggestion: number): Pair {
  const marks = report.marks[suggestion];
  const repeat = marks & REPEATED ? "again" : "first time";
  return {
    source: report.sources[suggestion],
    target: report.lists.items[suggestion],
    score: report.scores[suggestion],
    get reason() {
      return report.reason(suggestion);
    },
    tags: [...(report.hasRepeats ? [repeat] : []), ...(marks & NEWLY_LISTED ? ["new entry"] : [])],
  };
}

export const valuesOf = (attribute: Attribute, member: number) =>
  Array.from(row(attribute, member), (value) => attribute.values[value]);

/** A member's main value, or -1 if it has none. */
export const groupOf = ({ starts, items }: Rows, member: number) =>
  starts[member] < starts[member + 1] ? items[starts[member]] : -1;
