"use strict";
// Names and reasons are users' text: they enter the page only as text nodes.
const SHOWN_MATCHES = 12, DRAWN_NEIGHBOURS = 12, DRAWN_SUGGESTIONS = 10;
const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("drawing").namespaceURI, tag), attributes, children);

function makeSortable(table) {
  const headers = [...table.tHead.querySelectorAll("th")];
  headers.forEach((header, column) => {
    const button = html("button", { type: "button" }, ...header.childNodes);
    header.append(button);
    button.onclick = () => {
      const isNumber = header.classList.contains("number");
      const was = header.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : isNumber;
      const text = (row) => (row.cells[column].firstChild?.textContent ?? "").trim();
      const number = (row) => parseFloat(text(row).replaceAll(",", ""));
      const sign = descending ? -1 : 1;
      const order = (a, b) => isNumber
        ? isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b))
        : sign * text(a).localeCompare(text(b), undefined, { numeric: true });
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
    };
  });
}

function filterTopics() {
  const words = plain(byId("topic-search").value).split(/\s+/);
  for (const row of byId("topic-rows").rows) {
    row.hidden = !words.every((word) => plain(row.textContent).includes(word));
  }
}

async function unpacked() {
  const bytes = Uint8Array.from(atob(byId("packed").textContent), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function explore({ names, degrees, neighbours, lists }) {
  const searchable = names.map(plain);
  const link = (node) => html("a", { href: `#node-${node}` }, names[node]);

  function matches() {
    const typed = plain(byId("search").value).trim();
    const words = typed.split(/[\s,]+/);
    const found = typed ? [...names.keys()].filter((n) => words.every((w) => searchable[n].includes(w))) : [];
    const isExact = (node) => searchable[node] === typed;
    return found.sort((a, b) => isExact(b) - isExact(a) || degrees[b] - degrees[a]);
  }

  function search() {
    const found = matches();
    byId("matches").replaceChildren(...found.slice(0, SHOWN_MATCHES).map((n) => html("li", {}, link(n))));
    byId("found").textContent = byId("search").value.trim() ? `${count(found.length, "node")} found.` : "";
  }

  // Three columns: the node, the neighbours that lead to most suggestions, and the suggestions.
  function draw(node, suggested) {
    const reaches = (near) => suggested.filter((far) => neighbours[far].includes(near) || neighbours[near].includes(far));
    const near = neighbours[node].map((each) => [each, reaches(each)])
      .sort((a, b) => b[1].length - a[1].length).slice(0, DRAWN_NEIGHBOURS);
    const height = 30 * Math.max(near.length, suggested.length, 2) + 34;
    const y = (row, rows) => 28 + ((row + 0.5) * (height - 34)) / rows;
    const left = 95, middle = 390, right = 705, half = 90, centre = y(0, 1);
    const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
    const box = (each, kind, x, top) => svg("a", { href: `#node-${each}`, tabindex: -1 },
      svg("title", {}, names[each]),
      svg("rect", { class: kind, x: x - half, y: top - 11, width: 2 * half, height: 22, rx: 5 }),
      svg("text", { x, y: top + 4 }, [...names[each]].length > 24 ? `${[...names[each]].slice(0, 23).join("")}…` : names[each]));
    byId("drawing").setAttribute("viewBox", `0 0 800 ${height}`);
    byId("drawing").replaceChildren(
      svg("text", { class: "heading", x: middle, y: 14 }, "Its neighbours"),
      svg("text", { class: "heading", x: right, y: 14 }, "Suggested"),
      ...near.flatMap(([each, reached], row) => [
        line("known", left + half, centre, middle - half, y(row, near.length)),
        ...reached.map((far) => line("onward", middle + half, y(row, near.length),
          right - half, y(suggested.indexOf(far), suggested.length))),
        box(each, "known", middle, y(row, near.length)),
      ]),
      ...suggested.map((each, row) => box(each, "suggested", right, y(row, suggested.length))),
      box(node, "chosen", left, centre));
  }

  function show(node) {
    const list = lists[node] ?? [];
    byId("node").hidden = false;
    byId("node-name").textContent = names[node];
    byId("node-about").textContent =
      `${count(degrees[node], "neighbour")}. ${list.length ? "" : byId("node-about").dataset.empty}`;
    byId("node-list").replaceChildren(...list.map(([target, score, reason]) =>
      html("li", {}, link(target), " ", html("small", {}, `score ${score}`), html("p", {}, reason))));
    draw(node, list.slice(0, DRAWN_SUGGESTIONS).map(([target]) => target));
  }

  function follow() {
    const node = /^#node-(\d+)$/.exec(location.hash)?.[1];
    if (node in names) {
      show(Number(node));
      byId("node-name").focus();
      byId("node").scrollIntoView();
    }
  }

  byId("search").oninput = search;
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter" && matches().length) {
      location.hash = `node-${matches()[0]}`;
      follow();
    }
  };
  window.onhashchange = follow;
  const first = Object.keys(lists).sort((a, b) => degrees[b] - degrees[a])[0];
  if (first) show(Number(first));
  search();
  follow();
}

document.querySelectorAll("table.sortable").forEach(makeSortable);
if (byId("topic-search")) byId("topic-search").oninput = filterTopics;
unpacked().then(explore);
