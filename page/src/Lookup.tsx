/** The search, and below it the list of the member that the address names. */

import { useMemo, useRef, useState } from "preact/hooks";
import { go, memberAddress, type View } from "./address.ts";
import { Name } from "./Name.tsx";
import { connections, Profile } from "./Profile.tsx";
import type { Report } from "./report.ts";
import { Search } from "./search.ts";
import { counted } from "./words.ts";

const SHOWN_MATCHES = 8;
const MATCH = { one: "match", many: "matches" };
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Lookup({ report, view }: { report: Report; view: View }) {
  // What was typed belongs to one view, and is gone with the next.
  const [entry, setEntry] = useState({ view, text: "" });
  const typed = entry.view === view ? entry.text : "";
  const built = useRef<Search>(null);
  const search = () => {
    built.current ??= new Search(report.labels, report.ids, report.degree);
    return built.current;
  };

  const opening = report.best.length ? report.sources[report.best[0]] : 0;
  const member = view.name === undefined ? opening : report.ids.indexOf(view.name);
  const asked = typed.trim() || (member < 0 ? view.name : "");
  const found = useMemo(() => (asked ? search().find(asked, SHOWN_MATCHES) : null), [asked]);

  let status = "";
  if (found) {
    status = found.count ? `${counted(found.count, MATCH)}.` : `No name is like “${asked}”.`;
    if (found.count > SHOWN_MATCHES) status += ` These are the first ${SHOWN_MATCHES}.`;
    if (!typed.trim()) status = `“${asked}” is not in this report. ${status}`;
  }

  function onKeyDown(event: KeyboardEvent) {
    const box = event.currentTarget as HTMLElement;
    if (event.key in STEPS) {
      const stops = [...box.querySelectorAll<HTMLElement>("input, a")];
      stops[stops.indexOf(event.target as HTMLElement) + STEPS[event.key]]?.focus();
      event.preventDefault();
    } else if (event.key === "Enter" && event.target instanceof HTMLInputElement) {
      // The keys may have come faster than the matches were drawn.
      const [first] = search().find(event.target.value, SHOWN_MATCHES).first;
      if (first !== undefined && !event.isComposing) go(memberAddress(report.ids[first]));
    }
  }

  return (
    <>
      <search class="screen" onKeyDown={onKeyDown}>
        <label for="search">Name</label>
        <input
          id="search"
          type="search"
          autocomplete="off"
          spellcheck={false}
          placeholder={`Such as ${report.labels[opening]}`}
          value={typed}
          onFocus={() => setTimeout(search)}
          onInput={(event) => setEntry({ view, text: event.currentTarget.value })}
        />
        <p id="found" class="note" role="status">
          {status}
        </p>
        <ul id="matches">
          {found?.first.map((each) => (
            <li key={each}>
              <Name report={report} member={each} /> <small>{connections(report, each)}</small>
            </li>
          ))}
        </ul>
      </search>
      {member >= 0 && (
        <section id="profile" class={found ? "away" : ""}>
          <Profile key={member} report={report} member={member} />
        </section>
      )}
    </>
  );
}
