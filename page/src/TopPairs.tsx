/** The top pairs of all the lists, with the controls that choose them. */

import { useMemo } from "preact/hooks";
import { type Filter, pairsAddress, refine } from "./address.ts";
import { PairTable } from "./PairTable.tsx";
import { NEWLY_LISTED, pairOf, type Report } from "./report.ts";
import { attributeOf, matchingValues, selected } from "./selection.ts";
import { capitalized, scoreTitle } from "./words.ts";

const OFFERED_VALUES = 50;

interface ChoiceProps {
  title: string;
  name: keyof Filter;
  value?: string;
  options: [value: string, text: string][];
  also?: Filter; // what changes with it
}

function Choice({ title, name, value = "", options, also }: ChoiceProps) {
  return (
    <label>
      {title}
      <select
        name={name}
        value={value}
        onChange={(event) => refine({ ...also, [name]: event.currentTarget.value })}
      >
        {options.map(([own, text]) => (
          <option key={own} value={own}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function kindsOfPair({ hasRepeats, marks }: Report): ChoiceProps["options"] {
  const kinds: ChoiceProps["options"] = [];
  if (hasRepeats) kinds.push(["first", "First-time links"], ["again", "Repeated links"]);
  if (marks.some((each) => each & NEWLY_LISTED)) kinds.push(["new", "New entries"]);
  return kinds;
}

export function TopPairs({ report, filter }: { report: Report; filter: Filter }) {
  const attribute = attributeOf(report, filter.by);
  const pairs = useMemo(
    () => selected(report, filter).map((each) => pairOf(report, each)),
    [pairsAddress(filter)],
  );
  const kinds = useMemo(() => kindsOfPair(report), [report]);
  const offered = matchingValues(attribute, filter.value ?? "").slice(0, OFFERED_VALUES);
  return (
    <>
      <div class="controls">
        <Choice
          title="Show"
          name="order"
          value={filter.order}
          options={[
            ["", "A mix of communities"],
            ["score", "The highest scores overall"],
          ]}
        />
        {report.attributes.length > 1 && (
          <Choice
            title="Filter by"
            name="by"
            value={attribute.name}
            options={report.attributes.map(({ name }) => [name, capitalized(name)])}
            also={{ value: "" }}
          />
        )}
        <label>
          {capitalized(attribute.name)} of either
          <input
            type="search"
            name="value"
            list="values"
            placeholder="Any"
            autocomplete="off"
            value={filter.value ?? ""}
            onInput={(event) => refine({ by: attribute.name, value: event.currentTarget.value })}
          />
        </label>
        <datalist id="values">
          {offered.map((at) => (
            <option key={at} value={attribute.values[at]} />
          ))}
        </datalist>
        <Choice
          title={`Their ${attribute.name}`}
          name="ends"
          value={filter.ends}
          options={[
            ["", "Same or different"],
            ["different", "Different"],
            ["same", "The same"],
          ]}
          also={{ by: attribute.name }}
        />
        {kinds.length > 0 && (
          <Choice title="Kind" name="only" value={filter.only} options={[["", "All"], ...kinds]} />
        )}
      </div>
      <PairTable
        {...{ report, pairs, attribute }}
        scoreTitle={scoreTitle(report.isProbability)}
        isProbability={report.isProbability}
        reasonTitle="Why"
        file="top-pairs.csv"
      />
    </>
  );
}
