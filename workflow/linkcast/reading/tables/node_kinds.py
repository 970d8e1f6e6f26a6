"""Whether the two columns of a table of links hold two kinds of node, and why."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from linkcast.errors import InputError
from linkcast.reading.bipartite import MIN_REPEATS, has_odd_cycle, two_kinds
from linkcast.reading.records import Links
from linkcast.reading.tables.columns import ACTORS, THINGS
from linkcast.reading.tables.contents import SAMPLE
from linkcast.reading.tables.direction import ONE_WAY, has_two_roles, stem
from linkcast.reading.tables.link_columns import ENDS
from linkcast.reading.tables.table import Table

FACT = "Kinds of node"
EVEN_CYCLES = "as every cycle of links has an even length"
NO_KIND = -1  # of a node without links
# Headers of links between equals, whose ids mean the same in both columns.
ONE_KIND = (
    "source|src|from|sender|caller|citing|follow|origin|ego|head|friend|coauthor|partner|"
    "neighbou?r|peer|contact|parent|manager|mentor|trust|other|start|quelle"
)
ROWS_A_STRAY, MAX_STRAYS = 100, 10  # more links within a kind than that are meant
SURPRISING = 5  # a count that chance would give, and that is missing, or the other way round
OWN_RANGE = 1.2  # how much further one column's ids run, when each kind is numbered on its own
MIN_ROWS, MIN_ROWS_UNDER_NAMES = 20, 1000  # that show this, and that outweigh source and target
FIRST_ROWS = 20_000  # which show of most tables that they have one kind


def with_kinds(links: Links, table: Table, bipartite: bool | None) -> Links:
    """The links with each node's kind, if there are two. `bipartite` is the user's word."""
    if bipartite is False:
        return _stated(links, "one, as --no-bipartite says")
    reason = _declared(table, bipartite)
    may_be_two = not reason and _may_be_two(links.rows, table)
    if links.rows.empty or not (reason or may_be_two or _may_split(links.rows)):
        return _stated(links, "one")
    ends, titles = _Ends(links.rows), [table.titles[end] for end in ENDS]
    has_loops = (ends.source == ends.target).any()  # or user 7 has item 7
    if not ends.is_shared.any():
        if reason or ends.repeats() >= MIN_REPEATS:
            reason = reason or "as no node is in both columns"
            return _stated(_with_nodes(links, ends.ids, ends.majority), f"two, {reason}")
    elif not (reason and has_loops) and (sides := ends.sides()) is not None:
        return _stated(_with_nodes(links, ends.ids, sides), f"two, {reason or EVEN_CYCLES}")
    elif _are_strays(ends, table, bool(reason)):
        return _without_strays(links, table, ends)
    elif reason:
        fact = f"two, {reason}; they share ids, so each node's name starts with its kind"
        return _stated(_told_apart(links, titles, table.has_header), fact)
    elif may_be_two and not ends.show_one_kind():
        example = ends.ids[ends.is_shared][0]
        raise InputError(
            f"{table.name}: is {example} under {titles[0]} the same node as {example} under "
            f"{titles[1]}? If so, give --no-bipartite; if the columns hold two kinds of node, "
            "such as users and items, --bipartite"
        )
    return _stated(links, "one")


def with_listed_nodes(links: Links, listed: Table, bipartite: bool | None) -> Links:
    """With the nodes of a table of nodes, whose `kind`, if it has one, outweighs the links'."""
    nodes = listed.cells.filter(["node", "kind"]).drop_duplicates("node")
    if bipartite is False:
        return _stated(replace(links, nodes=nodes[["node"]]), "one, as --no-bipartite says")
    if "kind" in nodes:
        fact = f"two, as the nodes' {listed.titles['kind']} says"
        return _stated(replace(links, nodes=nodes), fact)
    if FACT not in links.facts:  # a graph's ends are in no columns of their own
        ends = _Ends(links.rows) if len(links.rows) and _may_split(links.rows) else None
        if ends is not None and (sides := ends.sides()) is not None:
            links = _stated(_with_nodes(links, ends.ids, sides), f"two, {EVEN_CYCLES}")
        else:
            links = _stated(links, "one")
    if links.nodes is None:
        return replace(links, nodes=nodes)
    unlinked = nodes[~nodes["node"].isin(links.nodes["node"])].assign(kind=NO_KIND)
    return replace(links, nodes=pd.concat([links.nodes, unlinked], ignore_index=True))


def with_merged_nodes(links: Links, nodes: pd.DataFrame) -> Links:
    """With these nodes, some of which now have one name. Two kinds end if they share a node."""
    if "kind" in nodes:
        nodes = nodes.sort_values("kind", ascending=False, kind="stable")
        known = nodes.loc[nodes["kind"] != NO_KIND, ["node", "kind"]].drop_duplicates()
        if known["node"].duplicated().any():
            links, nodes = _stated(links, "one, as aliases join the two"), nodes[["node"]]
    return replace(links, nodes=nodes.drop_duplicates("node"))


def _may_split(rows: pd.DataFrame) -> bool:
    """The first rows of a large table mostly show that it has one kind."""
    count = FIRST_ROWS
    while count < len(rows):
        first = _Ends(rows[:count])
        if first.strays().sum() <= MAX_STRAYS:
            return True
        if has_odd_cycle(first.links(), len(first.ids)):
            return False
        count *= 4  # a few links among many nodes have no cycles at all
    return True


class _Ends:
    """The links as positions among their ids, and how often each id is in each column."""

    def __init__(self, rows: pd.DataFrame) -> None:
        columns = [rows[end] for end in ENDS]
        if columns[0].dtype != columns[1].dtype:  # or large integers become floats
            columns = [column.astype(object) for column in columns]
        codes, self.ids = pd.concat(columns).factorize()
        self.source, self.target = codes.reshape(2, -1)
        self.counts = [np.bincount(end, minlength=len(self.ids)) for end in codes.reshape(2, -1)]
        self.is_shared = np.minimum(*self.counts) > 0
        self.majority = (self.counts[1] > self.counts[0]).astype(int)

    def links(self) -> np.ndarray:
        """Without the loops."""
        is_link = self.source != self.target
        return np.array([self.source[is_link], self.target[is_link]])

    def sides(self) -> np.ndarray | None:
        source, target = self.links()
        return two_kinds(source, target, len(self.ids))

    def strays(self) -> np.ndarray:
        """The rows that join two ids which are mostly in the same column."""
        return self.majority[self.source] == self.majority[self.target]

    def repeats(self) -> int:
        """How many more pairs there are than nodes of the larger kind: none, in a set of stars."""
        pairs = len(pd.unique(self.source * len(self.ids) + self.target))
        return pairs - int(np.bincount(self.majority).max())

    def show_one_kind(self) -> bool:
        """Whether equal ids act as one node, compared with the same columns paired by chance."""
        size = len(self.ids)
        pairs = np.unique(self.source * size + self.target)
        source, target = np.divmod(pairs, size)
        shuffled = np.random.default_rng(0).permutation(target)

        def returned(target: np.ndarray) -> int:
            is_returned = np.isin(target * size + source, source * size + target)
            return int((is_returned & (source != target)).sum())

        is_mutual = returned(target) >= 3 * returned(shuffled) + SURPRISING
        number = _numbers(self.ids)
        assert number is not None
        # Two kinds do not meet in a range that is nearly empty, unless at its crowded start.
        by_chance = np.prod(np.count_nonzero(self.counts, axis=1)) / (np.ptp(number * 1.0) + 1)
        are_many = self.is_shared.sum() >= max(size / 4, 10 * by_chance + SURPRISING)
        if are_many and number.min() > size:
            return True
        if (source == target).any():  # user 7 may well have item 7
            return is_mutual and returned(target) >= 0.3 * len(pairs)
        loops = np.bincount(source, minlength=size) @ np.bincount(target, minlength=size)
        rising = [(number[source] < number[end]).sum() for end in (target, shuffled)]
        is_ordered = rising[0] in (0, len(pairs)) and abs(rising[0] - rising[1]) >= SURPRISING
        if is_mutual or is_ordered or loops / len(pairs) >= SURPRISING:
            return True
        closed, by_chance = (_closed(source, end, size) for end in (target, shuffled))
        return closed >= by_chance + SURPRISING * (1 + by_chance**0.5)


def _closed(source: np.ndarray, target: np.ndarray, size: int) -> int:
    """How many of a sample of the links are part of a triangle."""
    source, target = source[source != target], target[source != target]
    ends = np.append(source, target), np.append(target, source)
    adjacency = sparse.csr_array((np.ones(len(ends[0]), bool), ends), (size, size))
    some = slice(None, None, 1 + len(source) // SAMPLE)
    common = adjacency[source[some]].multiply(adjacency[target[some]]).sum(axis=1)
    return int(np.count_nonzero(common))


def _declared(table: Table, bipartite: bool | None) -> str:
    """Why there are two kinds whatever the links are like, or else nothing."""
    source, target = (stem(table.titles[end]).removesuffix("name") for end in ENDS)
    if bipartite:
        return "as --bipartite says"
    if table.form == "KONECT (bip)":
        return "as the first line says"
    for actor, thing in (source, target), (target, source):
        if re.fullmatch(ACTORS, actor) and re.fullmatch(THINGS, thing):
            return f"as the headers {' and '.join(table.titles[end] for end in ENDS)} say"
    return ""


def _numbers(ids: pd.Series | pd.Index) -> np.ndarray | None:
    """If all the ids are whole numbers."""
    try:
        pa.array(ids[:SAMPLE]).cast(pa.int64())  # as failing on all of them is slow
        return pa.array(ids).cast(pa.int64()).to_numpy(zero_copy_only=False)
    except pa.ArrowException, OverflowError:
        return None


def _are_strays(ends: _Ends, table: Table, is_declared: bool) -> bool:
    """Whether a few rows are all that keeps the columns from being two kinds."""
    is_stray = ends.strays()
    is_few = is_stray.sum() <= min(MAX_STRAYS, len(is_stray) // ROWS_A_STRAY)
    is_turned = ends.majority[ends.source] > ends.majority[ends.target]
    if not is_few or is_turned.sum() > MAX_STRAYS:
        return False
    if (numbers := _numbers(ends.ids)) is not None:  # whose ranges may meet by chance
        low, high = sorted((numbers[ends.majority == kind] for kind in (0, 1)), key=np.min)
        if (is_declared or _has_own_names(table)) and low.max() + 1 >= high.min():
            return False
    is_one_way = re.search(ONE_WAY, stem(table.titles["source"]))  # as a crawl of followers is
    is_one_kind = is_one_way or table.form.startswith(("KONECT", "SNAP"))
    return is_declared or (not is_one_kind and ends.repeats() >= ROWS_A_STRAY // 2)


def _without_strays(links: Links, table: Table, ends: _Ends) -> Links:
    is_stray = ends.strays()
    strays, rows = links.rows[is_stray], links.rows[~is_stray]
    named = "; ".join(
        f"{table.place(row)} ({source}, {target})"
        for row, source, target in strays[ENDS].itertuples()
    )
    kept = np.union1d(ends.source[~is_stray], ends.target[~is_stray])
    links = _with_nodes(replace(links, rows=rows), ends.ids[kept], ends.majority[kept])
    notes = links.notes | {"Rows that join two nodes of one kind, dropped": len(strays)}
    fact = "two, as nearly every node keeps to one column"
    if named:
        fact += f". Dropped, unless --no-bipartite is given: {named}"
    return _stated(replace(links, notes=notes), fact)


def _has_own_names(table: Table) -> bool:
    """Whether the ends' headers are two words that may stand for two kinds."""
    stems = " ".join(stem(table.titles[end]) for end in ENDS)
    return has_two_roles(table) and not re.search(ONE_KIND, stems)


def _may_be_two(rows: pd.DataFrame, table: Table) -> bool:
    """Whether the columns look like two things that are each numbered on their own."""
    if table.form.startswith(("KONECT", "SNAP")) or rows.empty:
        return False
    source, target = (_numbers(rows[end]) for end in ENDS)
    if source is None or target is None:
        return False
    if _has_own_names(table):
        return True
    smaller, larger = sorted([source.max(), target.max()])
    if has_two_roles(table):
        is_apart = len(rows) >= MIN_ROWS_UNDER_NAMES and larger > OWN_RANGE * smaller
        return is_apart and all(len(pd.unique(ids)) > ids.max() / 2 for ids in (source, target))
    are_ratings = "time" in rows and "weight" in rows and rows["weight"].between(0, 10).all()
    if len(rows) < MIN_ROWS:
        return bool(are_ratings and (rows["source"] == rows["target"]).any())
    return bool(are_ratings or larger > OWN_RANGE * smaller)


def _with_nodes(links: Links, ids: pd.Index, kinds: np.ndarray) -> Links:
    return replace(links, nodes=pd.DataFrame({"node": ids, "kind": kinds}))


def _told_apart(links: Links, titles: list[str], has_header: bool) -> Links:
    """User 7 and item 7 get those names. `id` and `column` keep what the file called them."""
    prefixes = [stem(title) for title in titles]
    if not has_header or not all(prefixes) or prefixes[0] == prefixes[1]:
        prefixes = ["left", "right"]
    ids = {end: links.rows[end].astype("str") for end in ENDS}
    rows = links.rows.assign(
        **{end: f"{prefix} " + ids[end] for end, prefix in zip(ENDS, prefixes, strict=True)}
    )
    nodes = [
        pd.DataFrame({"node": rows[end], "kind": kind, "id": ids[end]})
        .drop_duplicates("id")
        .assign(column=titles[kind])
        for kind, end in enumerate(ENDS)
    ]
    return replace(links, rows=rows, nodes=pd.concat(nodes, ignore_index=True))


def _stated(links: Links, fact: str) -> Links:
    return replace(links, facts=links.facts | {FACT: fact})
