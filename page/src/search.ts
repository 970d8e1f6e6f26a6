/** Finds names as people type them: in any order, by initials, without accents, or with a typo. */

import uFuzzy from "@leeoniya/ufuzzy";

/** What it costs to take a typed word for a part of a name. The cheapest names come first. */
const COST = { word: 0, start: 1, inside: 3, initial: 4, typo: 5, typoInside: 7, missing: 8 };
const EXACT = { name: -3, words: -2, letters: -1 };
const MAX_WORDS = 12;
const MAX_TYPO_LETTERS = 30; // the pattern for a word's typos grows with the square of its length
const MAX_CHECKED_TYPOS = 5000;
const LETTERS: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
};

const typos = new uFuzzy({
  unicode: true,
  interSplit: " ",
  intraSplit: null,
  intraBound: null,
  intraChars: "[^ ]",
  interBound: " ",
  intraMode: 1,
  intraRules: () => ({
    intraSlice: [0, Infinity],
    intraIns: 1,
    intraSub: 1,
    intraTrn: 1,
    intraDel: 1,
  }),
});

/** In small letters, without accents and apostrophes, and with a space for other punctuation. */
export const folded = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’‘ʼ`ßæœøłđı]/gu, (letter) => LETTERS[letter] ?? "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export interface Found {
  first: number[];
  count: number;
}

export class Search {
  private readonly names: string[];
  private readonly ids: string[];
  private readonly weights: ArrayLike<number>;
  private readonly words: string[] = []; // each between spaces
  private readonly letters: string[] = [];
  private readonly initials: string[] = [];
  private readonly misspellings = new Map<string, Map<number, number>>(); // of the words typed so far

  /** Of equally good matches, the one with the higher weight comes first. Ids are searched too. */
  constructor(names: string[], ids: string[], weights: ArrayLike<number>) {
    this.names = names;
    this.ids = ids;
    this.weights = weights;
    names.forEach((name, index) => {
      const words = folded(name).split(" ");
      const id = ids[index] === name ? "" : ` ${folded(ids[index])} `;
      this.words.push(` ${words.join(" ")} ${id}`);
      this.letters.push(words.join(""));
      this.initials.push(words.map((word) => word.charAt(0)).join(""));
    });
  }

  find(typed: string, most: number): Found {
    const text = typed.trim();
    if (!folded(text)) return this.ranked(most, (index) => this.costAsTyped(index, text));
    const found = this.ranked(most, this.costs(text, false));
    return found.count < most ? this.ranked(most, this.costs(text, true)) : found;
  }

  private costAsTyped(index: number, text: string): number {
    const name = this.names[index];
    return text && name.includes(text) ? name.length : Infinity;
  }

  private ranked(most: number, cost: (index: number) => number): Found {
    let first: [cost: number, weight: number, index: number][] = [];
    let count = 0;
    for (let index = 0; index < this.names.length; index++) {
      const own = cost(index);
      if (own === Infinity) continue;
      count++;
      const last = first[most - 1];
      if (last && (own - last[0] || last[1] - this.weights[index]) >= 0) continue;
      first.push([own, this.weights[index], index]);
      first = first.sort((a, b) => a[0] - b[0] || b[1] - a[1]).slice(0, most);
    }
    return { first: first.map((each) => each[2]), count };
  }

  private costs(text: string, withTypos: boolean): (index: number) => number {
    const words = folded(text).split(" ");
    const [spaced, letters] = [` ${words.join(" ")} `, words.join("")];
    const wordCosts = words
      .toSorted((a, b) => b.length - a.length)
      .slice(0, MAX_WORDS)
      .map((word) => this.wordCost(word, words.length, withTypos));
    const withId = this.ids.indexOf(text);
    return (index) => {
      if (index === withId && this.names[index] !== text) return EXACT.words;
      if (this.letters[index] === letters) {
        if (this.names[index] === text) return EXACT.name;
        return this.words[index].startsWith(spaced) ? EXACT.words : EXACT.letters;
      }
      let sum = 0;
      let isNamed = false; // initials alone would match a stranger
      for (const wordCost of wordCosts) {
        const cost = wordCost(index);
        if (cost === Infinity) return cost;
        sum += cost;
        isNamed ||= cost !== COST.initial && cost !== COST.missing;
      }
      return isNamed ? sum : Infinity;
    };
  }

  private wordCost(word: string, among: number, withTypos: boolean): (index: number) => number {
    const [whole, start, initial] = [` ${word} `, ` ${word}`, ` ${word[0]}`];
    const isOfLetters = /^\p{L}+$/u.test(word);
    const mayBeInitials = among > 1 && isOfLetters && word.length <= 3;
    const abbreviation = among > 1 && isOfLetters ? new RegExp(`${initial}\\p{L}? `, "u") : null;
    if (withTypos && isOfLetters && !this.misspellings.has(word))
      this.misspellings.set(word, this.misspelt(word));
    const misspelt = withTypos ? this.misspellings.get(word) : undefined;
    return (index) => {
      const words = this.words[index];
      if (words.includes(start)) return words.includes(whole) ? COST.word : COST.start;
      if (mayBeInitials && this.initials[index].includes(word)) return COST.start;
      if ((among === 1 || word.length > 2) && this.letters[index].includes(word))
        return COST.inside;
      if (mayBeInitials ? words.includes(initial) : abbreviation?.test(words)) {
        return misspelt?.get(index) === COST.typo ? COST.typo : COST.initial;
      }
      if (among > 2 && mayBeInitials && word.length === 1) return COST.missing;
      return misspelt?.get(index) ?? Infinity;
    };
  }

  /** The names that have this word but for one letter, and what that costs. */
  private misspelt(word: string): Map<number, number> {
    if (word.length < 3 || word.length > MAX_TYPO_LETTERS) return new Map();
    // One typo leaves one of the halves whole, and those are much quicker to look for.
    const [left, right] = [word.slice(0, word.length >> 1), word.slice((word.length >> 1) + 1)];
    const likely: number[] = [];
    this.words.forEach((own, index) => {
      if (own.includes(left) || own.includes(right)) likely.push(index);
    });
    const near = typos.filter(this.words, word, likely) ?? [];
    const { idx, interLft2, interRgt2 } = typos.info(
      near.slice(0, MAX_CHECKED_TYPOS),
      this.words,
      word,
    );
    const whole = idx.filter((_, at) => interLft2[at] && interRgt2[at]);
    const costs = new Map(word.length > 3 ? near.map((index) => [index, COST.typoInside]) : []);
    for (const index of whole) costs.set(index, COST.typo);
    return costs;
  }
}
