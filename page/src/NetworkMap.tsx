/** The map, the list of its groups, and what is predicted for the chosen one. */

import { useMemo, useState } from "preact/hooks";
import { pairsAddress } from "./address.ts";
import { commonest, type Group, largestGroups } from "./groups.ts";
import { colour, MapDrawing } from "./MapDrawing.tsx";
import { Name } from "./Name.tsx";
import type { Attribute, Report } from "./report.ts";
import { capitalized, counted, PAIR, scoreText, thousands } from "./words.ts";

const NAMED = 3;
const MAX_DESCRIBED = 10; // groups; with more, the list has no room for their topics

interface GroupProps {
  report: Report;
  attribute: Attribute;
  groups: Group[];
  chosen: number;
}

const sum = (counts: number[]) => counts.reduce((a, b) => a + b, 0);

function AboutGroup({ report, attribute, groups, chosen }: GroupProps) {
  const group = groups[chosen];
  const value = attribute.values[group.value];
  const partners = [...groups.keys()]
    .filter((at) => at !== chosen && group.predicted[at])
    .sort((a, b) => group.predicted[b] - group.predicted[a])
    .slice(0, NAMED)
    .map((at) => `${thousands(group.predicted[at])} with “${attribute.values[groups[at].value]}”`);
  const facts = [
    ["Writes on", attribute.notes[group.value] ?? ""],
    ...report.attributes
      .filter((other) => other !== attribute && other !== report.attributes[0])
      .map((other) => [
        `Commonest ${other.name}`,
        commonest(other, group.members, NAMED).join("; "),
      ]),
    ["Suggested", [`${counted(group.predicted[chosen], PAIR)} within it`, ...partners].join("; ")],
  ];
  return (
    <div id="group">
      <dl>
        {facts
          .filter(([, fact]) => fact)
          .map(([title, fact]) => (
            <div key={title}>
              <dt>{title}</dt>
              <dd>{fact}</dd>
            </div>
          ))}
        {group.best.length > 0 && (
          <div>
            <dt>Best pairs with the other groups</dt>
            <dd>
              <ul>
                {group.best.map((each) => (
                  <li key={each}>
                    <Name report={report} member={report.sources[each]} />
                    {report.words.is_mutual ? " and " : " → "}
                    <Name report={report} member={report.lists.items[each]} />{" "}
                    <small>{scoreText(report.scores[each], report.isProbability)}</small>
                  </li>
                ))}
              </ul>
            </dd>
          </div>
        )}
      </dl>
      <a class="screen" href={pairsAddress({ by: attribute.name, value })}>
        Show all its top pairs
      </a>
    </div>
  );
}

export function NetworkMap({ report }: { report: Report }) {
  const [attribute, setAttribute] = useState(report.attributes[0]);
  const [chosen, choose] = useState<number | null>(null);
  const groups = useMemo(() => largestGroups(report, attribute), [attribute]);
  const members = report.isBipartite
    ? `${report.words.source.many} and ${report.words.target.many}`
    : report.words.member.many;
  const inside = sum(groups.map((group) => group.members.length));
  const drawn = sum(groups.map((group) => group.drawn.length));
  return (
    <>
      {report.attributes.length > 1 && (
        <div class="controls">
          <label>
            Group by
            <select
              name="group-by"
              onChange={(event) => {
                choose(null);
                setAttribute(report.attributes[event.currentTarget.selectedIndex]);
              }}
            >
              {report.attributes.map(({ name }) => (
                <option key={name}>{capitalized(name)}</option>
              ))}
            </select>
          </label>
        </div>
      )}
      <div class="map">
        <figure>
          <MapDrawing key={attribute.name} {...{ report, attribute, groups, chosen, choose }} />
          <figcaption>
            {inside < report.ids.length
              ? `The largest groups hold ${thousands(inside)} of the ${thousands(report.ids.length)} ${members} on this page`
              : `These groups hold all ${thousands(inside)} ${members} on this page`}
            {drawn < inside
              ? `, of which ${thousands(drawn)} are drawn as dots`
              : ", each drawn as a dot"}
            . A larger dot has more links. Orange bands join the groups with the most suggested
            pairs between them, and a wider band means more.{" "}
            <span class="screen">
              Choose a group to see its best pairs, or a dot to see its list. Zoom in for names.
            </span>
          </figcaption>
        </figure>
        <ol class="legend">
          {groups.map((group, at) => (
            <li key={group.value} style={colour(at)}>
              <button
                type="button"
                aria-expanded={at === chosen}
                onClick={() => choose(at === chosen ? null : at)}
              >
                <b>{at + 1}</b>{" "}
                <span>
                  {attribute.values[group.value]}
                  {groups.length <= MAX_DESCRIBED && <em>{attribute.notes[group.value]}</em>}
                </span>{" "}
                <small>{thousands(group.members.length)}</small>
              </button>
              {at === chosen && <AboutGroup {...{ report, attribute, groups, chosen }} />}
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}
