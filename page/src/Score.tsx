import type { Pair } from "./report.ts";
import { scoreText } from "./words.ts";

export function Score({ pair, isProbability }: { pair: Pair; isProbability: boolean }) {
  return (
    <>
      <b>{scoreText(pair.score, isProbability)}</b>
      {pair.tags?.map((tag) => (
        <span key={tag} class="tag">
          {tag}
        </span>
      ))}
    </>
  );
}
