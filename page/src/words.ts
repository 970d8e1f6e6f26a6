/** The data's own words, and figures as the page writes them. */

export interface Noun {
  one: string;
  many: string;
}

/** The fields of `Terms` in graph/terms.py. */
export interface Words {
  member: Noun;
  source: Noun;
  target: Noun;
  partner: Noun;
  verb: { base: string; past: string };
  is_mutual: boolean;
}

export const PAIR = { one: "pair", many: "pairs" };

const WHOLE = new Intl.NumberFormat("en");
const SCORE = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

export const thousands = (count: number) => WHOLE.format(count);

export const counted = (count: number, noun: Noun) =>
  `${thousands(count)} ${count === 1 ? noun.one : noun.many}`;

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function scoreText(score: number, isProbability: boolean): string {
  if (!isProbability) return SCORE.format(score);
  if (score < 0.0001) return "under 0.01%";
  return score < 0.995 ? PERCENT.format(score) : "over 99%";
}

export const scoreTitle = (isProbability: boolean) => (isProbability ? "Probability" : "Score");
