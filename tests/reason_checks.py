"""Reads a reason sentence by sentence, and checks each against the rows of the input."""

import re
from collections import Counter, defaultdict
from functools import cache

import pandas as pd

COUNT, NOUN = r"(\d[\d,]*|no)", r"[\w -]+?"
SCOPE, NAMES = "(?: in this network)?", "(: |, among them )(.+)"
PAPER, DID = r"(“.+” \(\d{4}\))", "(?:linked to|wrote to|cited|rated|chose)"
PERIOD = r"the data's last (\d+) (day|year)s"
OFTEN = (
    rf"(?:once,|only|(?:on|in) {COUNT} (?:(?:occasions in|of) {PERIOD}|occasions in all|"
    r"different \w+), last) (?:on|in) (.+)"
)


def number(text):
    return 0 if text == "no" else int(text.replace(",", ""))


def are_all_or_three(count, start, names, true):
    named = names.split("; ")
    is_whole = len(named) == len(true) if start == ": " else len(named) == 3 < len(true)
    return number(count) == len(true) and is_whole and {*named} <= true


class Links:
    """What a table of links says. `values` has each attribute's set of values for each node."""

    def __init__(self, rows, directed, values=None):
        self.times, self.near = defaultdict(set), defaultdict(set)
        self.out, self.into, self.values = defaultdict(set), defaultdict(set), values or {}
        for u, v, time in rows:
            for a, b in [(u, v), (v, u)][: (u != v) * (2 - directed)]:
                self.times[a, b].add(time), self.out[a].add(b), self.into[b].add(a)
                self.near[a].add(b), self.near[b].add(a)
        self.now, self.seen = max(map(max, self.times.values())), Counter()
        self.forms = [(re.compile(form), check) for form, check in self.sentences().items()]

    def check(self, predictions):
        """The kinds of sentence that were met. Each reason must consist of true ones."""
        for u, v, reason in predictions[["source", "target", "reason"]].to_numpy():
            assert self.is_true(u, v, reason), (u, v, reason)
        return self.seen

    def is_true(self, u, v, reason):
        """A title or a name may hold a full stop, so every place to end a sentence is tried."""
        for stop in re.finditer(r"\.(?: |$)", reason):
            for text in (reason[: stop.start()], reason[: stop.start() + 1]):
                for form, check in self.forms:
                    if (found := form.fullmatch(text)) and check(u, v, *found.groups()):
                        rest = reason[stop.end() :]
                        if not rest or self.is_true(u, v, rest):
                            self.seen[form.pattern] += 1
                            return True
        return False

    def recent(self, a, b, length, unit):
        span = pd.Timedelta(days=int(length)) if unit == "day" else int(length)
        return [time for time in self.times.get((a, b), ()) if time > self.now - span]

    def is_history(self, a, b, count, length, unit, when):
        if not (own := self.times.get((a, b))):
            return False
        last = max(own)
        said = f"{last:%A} {last.day} {last:%B %Y}" if isinstance(last, pd.Timestamp) else str(last)
        counted = self.recent(a, b, length, unit) if length else own
        return when == said and number(count or "1") == len(counted)

    def lately(self, node, length, unit):
        return sum(bool(self.recent(other, node, length, unit)) for other in self.into[node])

    def has(self, name, node):
        return self.values[name].get(node, set()) if name in self.values else set()

    def share(self, name, u, v, listed):
        return {*listed.split("; ")} <= self.has(name, u) & self.has(name, v)

    def sentences(self):
        near, out, into = self.near, self.out, self.into
        return {
            f"They have {COUNT} {NOUN} in common{SCOPE}{NAMES}":
                lambda u, v, *said: are_all_or_three(*said, near[u] & near[v]),
            f"(.+) cited {COUNT} {NOUN}{SCOPE} that cited (.+?)(?=: [A-Z]|, among){NAMES}":
                lambda u, v, a, n, b, *names: (a, b) == (u, v)
                and are_all_or_three(n, *names, out[u] & into[v]),
            f"Both cited {COUNT} papers?{NAMES}":
                lambda u, v, *said: are_all_or_three(*said, out[u] & out[v]),
            f"{COUNT} papers? cited both{NAMES}":
                lambda u, v, *said: are_all_or_three(*said, into[u] & into[v]),
            "They are connected by way of (.+) and then (.+)":
                lambda u, v, a, b: a in near[u] and b in near[a] & near[v],
            f"(.+) has {COUNT} (?:connection|contact|co-author|citation partner|linked paper)s?{SCOPE}":
                lambda u, v, b, n: b == v and number(n) == len(near[v]),
            "They have no earlier link": lambda u, v: v not in near[u],
            "No earlier link goes from (.+) to (.+)":
                lambda u, v, a, b: (a, b) == (u, v) and v not in out[u],
            f"They (?:linked|wrote together) {OFTEN}": self.is_history,
            f"(.+) {DID} (.+?) {OFTEN}":
                lambda u, v, a, b, *said: {a, b} == {u, v} and self.is_history(a, b, *said),
            f"In {PERIOD}, {COUNT} {NOUN} {DID} (.+)":
                lambda u, v, length, unit, n, b: b == v and number(n) == self.lately(v, length, unit),
            f"In {PERIOD}, (.+) (?:had links with|{DID}) {COUNT} {NOUN}":
                lambda u, v, length, unit, b, n: b == v and number(n) == self.lately(v, length, unit),
            f"(.+) {DID} (.+), and {COUNT} of the {COUNT} {NOUN} that did so also {DID} (.+)":
                lambda u, v, user, own, both, every, item: {user, item} == {u, v}
                and own in near[user]
                and (number(both), number(every)) == (len(near[own] & near[item]), len(near[own])),
            f"(.+), with {COUNT} {NOUN} in common with (.+), {DID} (.+)":
                lambda u, v, other, n, user, item: {user, item} == {u, v} and other in near[item]
                and number(n) == len(near[user] & near[other]),
            f"So far, {COUNT} {NOUN} {DID} (.+)": lambda u, v, n, b: (b, number(n)) == (v, len(near[v])),
            f"So far, (.+) {DID} {COUNT} {NOUN}": lambda u, v, b, n: (b, number(n)) == (v, len(near[v])),
            rf"(.+) {DID} {COUNT} {NOUN} that (.+) matches in (\w+): (.+)":
                lambda u, v, user, n, item, name, value: {user, item} == {u, v}
                and value in self.has(name, item)
                and number(n) == sum(value in self.has(name, own) for own in near[user]),
            r"They have the same (\w+): (.+)": lambda u, v, name, own: self.share(name, u, v, own),
            "Both are (by|on|in|from) (.+)":
                lambda u, v, word, own: self.share(word, u, v, own.replace("the Uni", "Uni")),
            r"Under (\w+), both have (.+)": lambda u, v, name, own: self.share(name, u, v, own),
            r"They are alike in (\w+), with (\d+) and (\d+)":
                lambda u, v, name, a, b: (self.has(name, u), self.has(name, v)) == ({a}, {b}),
        }  # fmt: skip


class Papers(Links):
    """What a clean table of papers says of the authors who have `min_papers`."""

    def __init__(self, table, directed, min_papers):
        rows = table.fillna("").set_index("id").to_dict("index")
        bylines = {id: row["authors"].split("; ") for id, row in rows.items()}
        self.wrote, self.named = defaultdict(set), defaultdict(set)
        for id, row in rows.items():
            self.named[f"“{' '.join(row['title'].split())}” ({row['year']})"].add(id)
            for author in bylines[id]:
                self.wrote[author].add(id)
        self.rows = rows
        self.cites = {
            id: {c for c in row["references"].split(";") if c in rows and c != id
                 and rows[c]["year"] <= row["year"]}
            for id, row in rows.items()
        }  # fmt: skip
        kept = {id: [a for a in bylines[id] if len(self.wrote[a]) >= min_papers] for id in rows}
        links = [
            (u, v, rows[id]["year"])
            for id in rows
            for other in (self.cites[id] if directed else [id])
            for u in kept[id]
            for v in kept[other]
        ]
        values = defaultdict(lambda: defaultdict(set))
        for id, row in rows.items():
            places = row.get("affiliations", "").split("; ")
            for author, place in zip(bylines[id], places, strict=False):
                if row["year"] == max(rows[own]["year"] for own in self.wrote[author]):
                    values["place"][author] |= {*place.split(", ")}
            for author in bylines[id]:
                values["keyword"][author] |= {*row.get("keywords", "").split("; ")}
                values["venue"][author].add(row.get("venue"))
        super().__init__(links, directed, values)

    def sentences(self):
        wrote, named, cites, rows = self.wrote, self.named, self.cites, self.rows

        @cache
        def text(author):
            return " ".join(
                f"{rows[p]['title']} {rows[p]['abstract']}" for p in wrote[author]
            ).lower()

        def both_use(u, v, words):
            return all(word in text(end) for word in words.split(", ") for end in (u, v))

        def since(author, year):
            return sum(rows[paper]["year"] >= int(year) for paper in wrote[author])

        return super().sentences() | {
            f"They wrote {PAPER} together": lambda u, v, paper: named[paper] & wrote[u] & wrote[v],
            f"(.+) wrote {PAPER} with (.+) and {PAPER} with (.+)":
                lambda u, v, middle, first, a, last, b: (a, b) == (u, v)
                and named[first] & wrote[u] & wrote[middle] and named[last] & wrote[v] & wrote[middle],
            f"(.+) cites (.+) in {PAPER}":
                lambda u, v, a, b, paper: {a, b} == {u, v}
                and any(cites[own] & wrote[b] for own in named[paper] & wrote[a]),
            f"Both cite {PAPER}":
                lambda u, v, paper: all(any(cites[p] & named[paper] for p in wrote[e]) for e in (u, v)),
            f"Both are cited in {PAPER}":
                lambda u, v, paper: any(cites[p] & wrote[u] and cites[p] & wrote[v] for p in named[paper]),
            rf"Since (\d+), (.+) has {COUNT} papers? in the data and (.+) has {COUNT}":
                lambda u, v, year, a, m, b, n: (a, b) == (u, v)
                and (number(m), number(n)) == (since(u, year), since(v, year)),
            "Their texts share the words (.+)": both_use,
            r"Both have texts on topic \d+ \((.+)\)": both_use,
            "Both are (?:at|in) (.+)":
                lambda u, v, own: self.share("place", u, v, own.replace("the Uni", "Uni")),
            "Both have papers on (.+)": lambda u, v, own: self.share("keyword", u, v, own),
            "Both have papers in (.+)": lambda u, v, own: self.share("venue", u, v, own),
        }  # fmt: skip
