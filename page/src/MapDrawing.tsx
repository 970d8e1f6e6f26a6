/** The picture of the map, to zoom and to click on. */

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { go, memberAddress } from "./address.ts";
import type { Group } from "./groups.ts";
import { type Circle, HEIGHT, layout, WIDTH } from "./layout.ts";
import type { Attribute, Report } from "./report.ts";

const MAX_BANDS = 30;
const WIDEST_BAND = 9;
const MAX_ZOOM = 10;
const NAMES_FROM = 14; // pixels of a dot's radius, as zoomed, from which it has its name
const HUES = [250, 165, 320, 205, 130, 285, 0, 100];

interface Props {
  report: Report;
  attribute: Attribute;
  groups: Group[];
  chosen: number | null;
  choose(group: number | null): void;
}

export const colour = (group: number) =>
  `--group: oklch(${group % 16 < HUES.length ? 62 : 72}% 0.12 ${HUES[group % HUES.length]})`;

const shortened = (text: string, most: number) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** A bow from the rim of one circle to that of another. */
function bow(one: Circle, other: Circle): string {
  const x = (one.x + other.x) / 2 + 0.15 * (other.y - one.y);
  const y = (one.y + other.y) / 2 - 0.15 * (other.x - one.x);
  const rim = (end: Circle) => {
    const share = end.r / Math.hypot(x - end.x, y - end.y);
    return `${end.x + share * (x - end.x)},${end.y + share * (y - end.y)}`;
  };
  return `M${rim(one)}Q${x},${y} ${rim(other)}`;
}

function bands(groups: Group[]) {
  return groups
    .flatMap((group, one) =>
      group.predicted.slice(0, one).map((count, other) => ({ one, other, count })),
    )
    .filter((band) => band.count)
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_BANDS);
}

/** The wheel and a single finger are left to scroll the page. */
function isForTheMap(event: WheelEvent | TouchEvent): boolean {
  if ("touches" in event) return event.touches.length > 1;
  return event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button;
}

function useZoom() {
  const picture = useRef<SVGSVGElement>(null);
  const [view, setView] = useState(zoomIdentity);
  const behaviour = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .filter(isForTheMap)
        .scaleExtent([1, MAX_ZOOM])
        .translateExtent([
          [0, 0],
          [WIDTH, HEIGHT],
        ])
        .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => setView(event.transform)),
    [],
  );
  const selection = () => select(picture.current as SVGSVGElement);
  useEffect(() => void selection().call(behaviour), []);
  const zoomBy = (factor: number, towards?: Circle) => {
    behaviour.scaleBy(selection(), factor);
    if (towards) behaviour.translateTo(selection(), towards.x, towards.y);
  };
  return { picture, view, zoomBy };
}

export function MapDrawing({ report, attribute, groups, chosen, choose }: Props) {
  const { discs, dots, links } = useMemo(() => layout(report, groups), [groups]);
  const { picture, view, zoomBy } = useZoom();
  const dot = (member: number) => dots.get(member) as Circle;
  const ends = (each: number) => [report.sources[each], report.lists.items[each]];
  const pairs = chosen === null ? [] : groups[chosen].best.map(ends);
  const drawnBands = chosen === null ? bands(groups) : [];

  const drawnGroups = useMemo(
    () =>
      groups.map((group, at) => (
        <g key={group.value} style={colour(at)} class={at === chosen ? "group picked" : "group"}>
          <circle class="disc" cx={discs[at].x} cy={discs[at].y} r={discs[at].r} data-group={at}>
            <title>{attribute.values[group.value]}</title>
          </circle>
          <path
            d={links[at]
              .map(([a, b]) => `M${dot(a).x},${dot(a).y}L${dot(b).x},${dot(b).y}`)
              .join("")}
          />
          {group.drawn.map((member) => (
            <circle
              key={member}
              cx={dot(member).x}
              cy={dot(member).y}
              r={dot(member).r}
              data-member={member}
            >
              <title>{report.labels[member]}</title>
            </circle>
          ))}
        </g>
      )),
    [groups, chosen],
  );

  function onClick(event: MouseEvent) {
    const { member, group } = (event.target as SVGElement).dataset;
    if (member) go(memberAddress(report.ids[Number(member)]));
    else choose(group && Number(group) !== chosen ? Number(group) : null);
  }

  const title = ({ value }: Group) => attribute.values[value].replace(/^Around /, "");
  const named = [...dots].filter(([, { r }]) => view.k > 2 && r * view.k >= NAMES_FROM);
  return (
    <div class="picture">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list beside it does the same by key */}
      <svg
        ref={picture}
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label="The map. The list beside it has the same groups."
        onClick={onClick}
      >
        <g transform={view.toString()} style={`--zoom: ${view.k}`}>
          {drawnGroups}
          {drawnBands.map(({ one, other, count }) => (
            <path
              key={`${one} ${other}`}
              class="band"
              d={bow(discs[one], discs[other])}
              stroke-width={1 + ((WIDEST_BAND - 1) * count) / drawnBands[0].count}
            />
          ))}
          {pairs.map(([one, other]) => (
            <path key={`${one} ${other}`} class="pair" d={bow(dot(one), dot(other))} />
          ))}
          {named.map(([member, { x, y }]) => (
            <text key={member} class="member" x={x} y={y}>
              {shortened(report.labels[member], 24)}
            </text>
          ))}
          {groups.map((group, at) => (
            <text key={group.value} x={discs[at].x} y={discs[at].y - discs[at].r} dy="-0.35em">
              {at + 1}
              <tspan> {shortened(title(group), Math.round(7 + discs[at].r / 4))}</tspan>
            </text>
          ))}
        </g>
      </svg>
      <div class="zoom screen">
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(2, discs[chosen ?? -1])}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(0.5)}>
          −
        </button>
      </div>
    </div>
  );
}
