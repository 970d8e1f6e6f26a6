import { useState } from "preact/hooks";

const LONG = 300; // characters, which is more than three lines of a table

export const reasonText = (reason: string) => reason || "The reason is in predictions.csv.";

/** A long reason shows its start, which has the strongest evidence. Print has all of it. */
export function Reason({ text }: { text: string }) {
  const [isOpen, setOpen] = useState(false);
  if (text.length <= LONG) return <>{reasonText(text)}</>;
  return (
    <>
      <span class={isOpen ? "" : "start"}>{text}</span>
      <button
        type="button"
        class="more screen"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        {isOpen ? "Less" : "More"}
      </button>
    </>
  );
}
