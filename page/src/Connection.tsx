/** A drawing of the existing links that lead to one suggestion. Each row is a chain of them. */

import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Name } from "./Name.tsx";
import { direction, type Paths, paths } from "./paths.ts";
import { IN, OUT, type Pair, type Report, TARGET_KIND } from "./report.ts";
import { capitalized, counted } from "./words.ts";

const DRAWN_CHAINS = 4;

interface Props {
  report: Report;
  pair: Pair;
}

/** Such as "Ana wrote to Bo", for the links that there are between the two. */
function inWords(report: Report, one: number, other: number): string {
  const { labels, words } = report;
  const [a, b, did] = [labels[one], labels[other], words.verb.past];
  if (words.is_mutual) return `${a} and ${b} ${did}`;
  if (report.isBipartite)
    return report.kind[one] === TARGET_KIND ? `${b} ${did} ${a}` : `${a} ${did} ${b}`;
  const ways = direction(report, one, other);
  return [ways & OUT && `${a} ${did} ${b}`, ways & IN && `${b} ${did} ${a}`]
    .filter(Boolean)
    .join(", and ");
}

function Link({ report, one, other }: { report: Report; one: number; other: number }) {
  const ways = report.isDirected ? direction(report, one, other) : 0;
  const heads = `${ways & OUT ? " out" : ""}${ways & IN ? " in" : ""}`;
  const said = inWords(report, one, other);
  return <span class={`link${heads}`} role="img" aria-label={said} title={said} />;
}

function caption(report: Report, { source, target }: Pair, { drawn, shared }: Paths): string {
  const { words, labels } = report;
  const said = direction(report, source, target) ? [`${inWords(report, source, target)}.`] : [];
  if (shared) {
    const some =
      shared > drawn.length ? `; drawn are the ${drawn.length} with the fewest links` : "";
    said.push(`The two have ${counted(shared, words.partner)} in common${some}.`);
  } else if (!drawn.length) {
    said.push(`No ${said.length ? "other " : ""}chain of up to three links joins the two.`);
  } else if (report.isBipartite) {
    const isTurned = report.kind[source] === TARGET_KIND;
    const [own, other] = isTurned ? [words.target, words.source] : [words.source, words.target];
    said.push(
      `${capitalized(other.many)} of ${labels[source]} that go with ${labels[target]}, ` +
        `each with a similar ${own.one} that links the two.`,
    );
  } else {
    said.push(`The two have no ${words.partner.one} in common, and are three links apart.`);
  }
  if (report.isDirected && !report.isBipartite) {
    said.push(`An arrow points from the ${words.source.one} to the ${words.target.one}.`);
  }
  return said.join(" ");
}

function Drawing({ report, pair }: Props) {
  const { source, target } = pair;
  const found = paths(report, source, target, DRAWN_CHAINS);
  const chains = [...(direction(report, source, target) ? [[]] : []), ...found.drawn];
  return (
    <figure class="connection">
      <div class="chains">
        <b class="end">{report.labels[source]}</b>
        <ul>
          <li class="predicted">
            <span class={report.isDirected ? "link out" : "link"} />
            <small>predicted</small>
          </li>
          {chains.map((between) => (
            <li key={between.join()}>
              {[source, ...between].map((one, at) => (
                <Fragment key={one}>
                  {at > 0 && <Name report={report} member={one} />}
                  <Link report={report} one={one} other={between[at] ?? target} />
                </Fragment>
              ))}
            </li>
          ))}
        </ul>
        <b class="end suggested">{report.labels[target]}</b>
      </div>
      <figcaption>{caption(report, pair, found)}</figcaption>
    </figure>
  );
}

export function Connection({ report, pair, isOpen }: Props & { isOpen: boolean }) {
  const [isDrawn, setDrawn] = useState(isOpen);
  return (
    <details open={isDrawn} onToggle={(event) => setDrawn(event.currentTarget.open)}>
      <summary class="screen">How they are connected</summary>
      {isDrawn && <Drawing report={report} pair={pair} />}
    </details>
  );
}
