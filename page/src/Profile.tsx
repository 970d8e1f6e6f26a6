/** One member: who they are, their list, and in whose lists they are. */

import { Fragment } from "preact";
import { pairsAddress } from "./address.ts";
import { Connection } from "./Connection.tsx";
import { Name } from "./Name.tsx";
import { reasonText } from "./Reason.tsx";
import { IN, OUT, type Pair, pairOf, type Report, TARGET_KIND, valuesOf } from "./report.ts";
import { Score } from "./Score.tsx";
import { capitalized, counted, scoreTitle, thousands } from "./words.ts";

const SHOWN_VALUES = 4;
const SHOWN_HOLDERS = 8;

interface Props {
  report: Report;
  member: number;
}

/** Such as "12 co-authors", or "linked to 30 films". */
export function connections({ words, isBipartite, kind, degree }: Report, member: number): string {
  if (!isBipartite) return counted(degree[member], words.partner);
  return `linked to ${counted(degree[member], kind[member] === TARGET_KIND ? words.source : words.target)}`;
}

function summary(report: Report, member: number): string {
  const { words, links, labels } = report;
  const said = `${capitalized(connections(report, member))}.`;
  if (!report.isDirected || report.isBipartite || !report.hasAllLinks) return said;
  const own = report.directions.subarray(links.starts[member], links.starts[member + 1]);
  const [out, back] = [OUT, IN].map((way) => own.filter((each) => each & way).length);
  const [name, did] = [labels[member], words.verb.past];
  return `${name} ${did} ${counted(out, words.target)}, and ${counted(back, words.source)} ${did} ${name}.`;
}

function Attributes({ report, member }: Props) {
  const known = report.attributes.filter((each) => valuesOf(each, member).length);
  return (
    <dl class="about">
      {known.map((attribute) => {
        const values = valuesOf(attribute, member);
        return (
          <div key={attribute.name}>
            <dt>{capitalized(attribute.name)}</dt>
            <dd>
              {values.slice(0, SHOWN_VALUES).map((value, at) => (
                <Fragment key={value}>
                  {at > 0 && "; "}
                  <a href={pairsAddress({ by: attribute.name, value })}>{value}</a>
                </Fragment>
              ))}
              {values.length > SHOWN_VALUES &&
                ` and ${thousands(values.length - SHOWN_VALUES)} more`}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Suggestion({ report, pair, isOpen }: { report: Report; pair: Pair; isOpen: boolean }) {
  const attribute = report.attributes[1];
  return (
    <li>
      <div class="target">
        <Name report={report} member={pair.target} />
        {attribute && <small>{valuesOf(attribute, pair.target).slice(0, 2).join("; ")}</small>}
        <div class="score">
          <span class="note">{scoreTitle(report.isProbability)} </span>
          <Score isProbability={report.isProbability} pair={pair} />
        </div>
      </div>
      <div>
        <p class="reason">{reasonText(pair.reason)}</p>
        {report.hasAllLinks && <Connection report={report} pair={pair} isOpen={isOpen} />}
      </div>
    </li>
  );
}

function Holders({ report, member }: Props) {
  const held: number[] = [];
  const { items } = report.lists;
  for (let at = items.indexOf(member); at >= 0; at = items.indexOf(member, at + 1)) held.push(at);
  if (!held.length) return null;
  held.sort((a, b) => report.scores[b] - report.scores[a]);
  return (
    <p class="note" id="holders">
      {report.labels[member]} is suggested to{" "}
      {held.slice(0, SHOWN_HOLDERS).map((each, at) => (
        <Fragment key={each}>
          {at > 0 && "; "}
          <Name report={report} member={report.sources[each]} />
        </Fragment>
      ))}
      {held.length > SHOWN_HOLDERS && ` and ${thousands(held.length - SHOWN_HOLDERS)} more`}.
    </p>
  );
}

export function Profile({ report, member }: Props) {
  const [start, end] = report.lists.starts.subarray(member, member + 2);
  const pairs = Array.from({ length: end - start }, (_, at) => pairOf(report, start + at));
  return (
    <div class="card">
      <h3 dir="auto">{report.labels[member]}</h3>
      <p id="summary">{summary(report, member)}</p>
      <Attributes report={report} member={member} />
      {pairs.length ? (
        <ol id="suggestions">
          {pairs.map((pair, at) => (
            <Suggestion key={pair.target} report={report} pair={pair} isOpen={at === 0} />
          ))}
        </ol>
      ) : (
        <p id="no-list">
          There is no list for {report.labels[member]}. {report.whyNoList[report.kind[member]]}
        </p>
      )}
      <Holders report={report} member={member} />
    </div>
  );
}
