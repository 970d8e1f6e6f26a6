"""Where a source's latest links lead, as of a time: short paths that respect the order of events.

Every search is cut off after so many events, so a hub costs no more than any other node.
"""

from typing import NamedTuple

import numpy as np

from linkcast.compiled import compiled, inlined
from linkcast.history.links import LinkHistory
from linkcast.history.streams import before

PATHS = (
    "place among the source's targets",
    "share of the source's last few links",
    "share of the source's latest links",
    "place among those that link to the source",
    "share of the network's latest links",
    "followed the source's last target in its own links",
    "followed the source's last target directly",
    "followed the source's last target soon",
    "came just before the source's last target",
    "followed the source's latest targets directly",
    "followed the source's latest targets soon",
    "came just before the source's latest targets",
    "came near the source's targets",
    "came at once with the source's targets",
    "latest target of those with the same targets",
    "links to the source's targets",
    "target of the source's targets",
    "target of those that link to the source",
    "links to those that link to the source",
    "is the source itself",
)
(
    PLACE, LAST_FEW, LATEST, PLACE_IN, POPULAR, OWN_NEXT, LAST_NEXT, LAST_SOON, LAST_BEFORE,
    NEXT, SOON, BEFORE, NEAR, AT_ONCE, PEERS_LATEST, OUT_IN, OUT_OUT, IN_OUT, IN_IN, ITSELF,
) = range(len(PATHS))  # fmt: skip

OWN_LINKS = 64  # of the source, in either direction
PARTNERS = 10  # its latest, from which paths go on
PEER_LINKS = 64  # to its last target. Earlier targets get fewer
ONWARD_LINKS = 16  # of a partner, for paths of two links
PEER_LATEST = 4  # links of a node with the same target
WINDOW = 8  # links of such a node, on either side of the one to that target
NETWORK_LINKS = 200
ROOM = 2 * OWN_LINKS + NETWORK_LINKS + PARTNERS * (4 * ONWARD_LINKS + PEER_LINKS * 32)


class Arcs(NamedTuple):
    """Each node's arcs in one direction, the earliest first."""

    starts: np.ndarray
    times: np.ndarray
    ends: np.ndarray


class Log(NamedTuple):
    """What the searches read."""

    sent: Arcs
    received: Arcs
    network: Arcs
    as_sent: np.ndarray  # where each arc of `received` is in `sent`
    half_life: float  # of a partner's link


def log_of(history: LinkHistory) -> Log:
    place = np.empty(len(history.times), np.int32)
    place[history.by_source], by_time = np.arange(len(place)), history.by_time
    return Log(
        Arcs(*history.sent[:2], history.targets[history.by_source]),
        Arcs(*history.received[:2], history.sources[history.by_target]),
        Arcs(
            np.array([0, len(place), len(place)]), history.times[by_time], history.targets[by_time]
        ),
        place[history.by_target],
        history.half_lives[len(history.half_lives) // 2],
    )


@compiled
def path_features(
    log: Log, sources: np.ndarray, targets: np.ndarray, ticks: np.ndarray
) -> np.ndarray:
    """A column for each of `PATHS`. Pairs in a row with one source and tick share a search."""
    features = np.zeros((len(sources), len(PATHS)), np.float32)
    slots, found, table = _scratch(log)
    for pair in range(len(sources)):
        if not pair or sources[pair] != sources[pair - 1] or ticks[pair] != ticks[pair - 1]:
            _search(log, sources[pair], ticks[pair], slots, found, table)
        if targets[pair] < len(slots):
            for path in range(len(PATHS)):
                features[pair, path] = table[slots[targets[pair]], path]
    return features


@compiled
def likely_targets(
    log: Log, sources: np.ndarray, ticks: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each source, the `count` targets that the paths favour, padded with -1, and how much."""
    targets, weights = np.full((len(sources), count), -1, np.int32), np.zeros((len(sources), count))
    slots, found, table = _scratch(log)
    for row, source in enumerate(sources):
        _search(log, source, ticks[row], slots, found, table)
        weight = np.zeros(found[0], np.float32)
        for slot in range(found[0]):
            for path in range(len(PATHS)):
                weight[slot] += table[slot + 1, path]
        least = np.partition(weight, -count)[-count] if len(weight) > count else 0
        taken = 0
        for slot in range(len(weight)):
            if weight[slot] > least:
                targets[row, taken], weights[row, taken] = found[slot + 1], weight[slot]
                taken += 1
    return targets, weights


@inlined
def _scratch(log: Log) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's row in the table, the node of each row, and the table. Row 0 stays empty.

    The number of rows in use is kept in the place of row 0's node.
    """
    slots = np.zeros(len(log.sent.starts), np.int32)
    return slots, np.zeros(ROOM, np.int32), np.zeros((ROOM, len(PATHS)), np.float32)


@inlined
def _slot(node: int, slots: np.ndarray, found: np.ndarray) -> int:
    if not slots[node]:
        found[0] += 1
        slots[node], found[found[0]] = found[0], node
    return slots[node]


@compiled
def _search(
    log: Log, source: int, tick: float, slots: np.ndarray, found: np.ndarray, table: np.ndarray
) -> None:
    for slot in range(1, found[0] + 1):
        slots[found[slot]] = 0
        for path in range(len(PATHS)):
            table[slot, path] = 0
    found[0] = 0
    sent, received = log.sent, log.received
    table[_slot(min(source, len(slots) - 1), slots, found), ITSELF] = source < len(slots) - 2
    targets = _partners(sent, source, tick, PLACE, slots, found, table)
    senders = _partners(received, source, tick, PLACE_IN, slots, found, table)
    _spread(sent, source, tick, 8, 1.0, np.inf, LAST_FEW, slots, found, table)
    _spread(sent, source, tick, OWN_LINKS, 1.0, np.inf, LATEST, slots, found, table)
    _spread(log.network, 0, tick, NETWORK_LINKS, 1.0, np.inf, POPULAR, slots, found, table)
    for partners, place, outward, inward in (
        (targets, PLACE, OUT_OUT, OUT_IN), (senders, PLACE_IN, IN_OUT, IN_IN)
    ):  # fmt: skip
        for partner in partners:
            weight = float(table[slots[partner], place])
            for arcs, path in ((sent, outward), (received, inward)):
                _spread(
                    arcs, partner, tick, ONWARD_LINKS, weight, log.half_life, path, slots, found,
                    table,
                )  # fmt: skip
    for target in targets:
        _transitions(log, source, target, tick, slots, found, table)


@compiled
def _partners(
    arcs: Arcs,
    node: int,
    tick: float,
    path: int,
    slots: np.ndarray,
    found: np.ndarray,
    table: np.ndarray,
) -> np.ndarray:
    """The latest. Each partner gets 1 / (1 + the number of those that are strictly later)."""
    starts, times, ends = arcs
    first, end = before(starts, times, node, tick)
    partners, count, later = np.empty(OWN_LINKS, np.int64), 0, 0
    for arc in range(end - 1, max(first, end - OWN_LINKS) - 1, -1):
        if arc < end - 1 and times[arc] < times[arc + 1]:
            later = count
        slot = _slot(ends[arc], slots, found)
        if not table[slot, path]:
            table[slot, path], partners[count] = 1 / (1 + later), ends[arc]
            count += 1
    return partners[: min(count, PARTNERS)]


@compiled
def _spread(
    arcs: Arcs,
    node: int,
    tick: float,
    count: int,
    weight: float,
    half_life: float,
    path: int,
    slots: np.ndarray,
    found: np.ndarray,
    table: np.ndarray,
) -> None:
    """Share a weight among the ends of a node's latest arcs, of which old ones get less."""
    starts, times, ends = arcs
    first, end = before(starts, times, node, tick)
    first = max(first, end - count)
    for arc in range(first, end):
        share = weight / (end - first) / (1 + (tick - times[arc]) / half_life)
        table[_slot(ends[arc], slots, found), path] += share


@compiled
def _transitions(
    log: Log,
    source: int,
    target: int,
    tick: float,
    slots: np.ndarray,
    found: np.ndarray,
    table: np.ndarray,
) -> None:
    """What those who linked to one of the source's targets linked to before, after and lately."""
    (starts, times, ends), (in_starts, in_times, peers) = log.sent, log.received
    as_sent, recency = log.as_sent, table[slots[target], PLACE]
    is_last = recency == 1
    first, end = before(in_starts, in_times, target, tick)
    first = max(first, end - int(PEER_LINKS * np.sqrt(recency)))
    share = 1 / (end - first + 2)
    for arc in range(first, end):
        peer, own = peers[arc], as_sent[arc]
        earliest, stop = before(starts, times, peer, tick)
        if peer != source:
            for other in range(max(earliest, stop - PEER_LATEST), stop):
                fresh = 1 / (1 + (tick - times[other]) / log.half_life)
                table[_slot(ends[other], slots, found), PEERS_LATEST] += recency * share * fresh
        for step in (1, -1):
            moments = 0
            for other in range(own + step, own + step * (WINDOW + 1), step):
                if not earliest <= other < stop:
                    break
                moments += times[other] != times[other - step]
                slot = _slot(ends[other], slots, found)
                weight = share / (1 + moments)
                table[slot, NEAR] += share / WINDOW
                if not moments:
                    table[slot, AT_ONCE] += recency * weight
                elif step < 0:
                    table[slot, BEFORE] += recency * weight
                    table[slot, LAST_BEFORE] += is_last * weight
                else:
                    table[slot, SOON] += recency * weight
                    table[slot, LAST_SOON] += is_last * weight
                    if moments == 1:
                        table[slot, NEXT] += recency * share
                        table[slot, LAST_NEXT] += is_last * share
                        table[slot, OWN_NEXT] += is_last * (peer == source) * share
