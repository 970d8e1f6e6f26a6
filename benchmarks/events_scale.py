"""python benchmarks/events_scale.py [EVENTS...]: runs on generated logs, and the cost of `update`.

A log covers two years. Its nodes keep arriving and fade away, their activity has a heavy tail,
their events come in bursts, and most events repeat an earlier pair.
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numba import njit

import linkcast
from timing import header, peak_memory, row, timed

DAY, DAYS = 86_400, 730
EVENTS_A_NODE = 50
BURST, PAUSE = 3, 300  # a burst's mean number of events, and the mean seconds between them
LIFE = 200 * DAY  # the mean age of a node at its events
SAME_PARTNER, OLD_PARTNER, FRIEND_OF_FRIEND = 0.4, 0.75, 0.6  # each if not the one before
MEMORY = 32  # a node's latest events, from which it draws an old partner
WARM_UP = 5000  # events, on which the loops are compiled
TASKS = {"all": "7d", "next": None}


def event_log(events, seed=0):
    rng, nodes = np.random.default_rng(seed), events // EVENTS_A_NODE
    arrival, activity = rng.uniform(0, DAYS * DAY, nodes), rng.lognormal(0, 1.5, nodes)
    actor = rng.choice(nodes, events, p=activity / activity.sum())
    start = arrival[actor] + rng.exponential(LIFE, events)
    length = rng.geometric(1 / BURST, events) * (start < DAYS * DAY)
    burst = np.repeat(np.arange(events), length)[:events]
    seconds = start[burst] + pd.Series(rng.exponential(PAUSE, events)).groupby(burst).cumsum()
    order = np.argsort(seconds.to_numpy())
    source = actor[burst[order]]
    names = pd.Index(np.arange(nodes)).map("n{:07}".format)
    return pd.DataFrame(
        {
            "sender": names[source],
            "recipient": names[_targets(source, nodes, rng)],
            "time": np.datetime64("2025-01-01", "s") + seconds.to_numpy(np.int64)[order],
        }
    )


@njit
def _targets(source, nodes, rng):
    target = np.empty_like(source)
    partners, count = np.zeros((nodes, MEMORY), np.int64), np.zeros(nodes, np.int64)
    for event, u in enumerate(source):
        v = partners[u, rng.integers(0, max(1, min(count[u], MEMORY)))]
        if count[u] and rng.random() < SAME_PARTNER:
            v = partners[u, (count[u] - 1) % MEMORY]
        elif not count[u] or rng.random() > OLD_PARTNER:
            if count[u] and rng.random() < FRIEND_OF_FRIEND:
                v = partners[v, rng.integers(0, min(count[v], MEMORY))]
            else:  # someone who has lately been active
                v = source[int(event * (1 - rng.random() ** 3))]
        target[event] = v = v if v != u else (u + 1) % nodes
        for one, other in ((u, v), (v, u)):
            partners[one, count[one] % MEMORY] = other
            count[one] += 1
    return target


def run(log, predict, methods):
    """Seconds and peak GB, from the file to the lists, with nothing cached."""
    with TemporaryDirectory() as folder:
        log.to_csv(path := Path(folder, "links.csv"), index=False)
        arguments = ["run", "--links", path, "--predict", predict, "--cores", 2]
        arguments += ["--horizon", TASKS[predict]] if TASKS[predict] else []
        arguments += ["--methods", methods] if methods else []
        return timed(partial(peak_memory, [*arguments, "--out", Path(folder, "out")]))[::-1]


def update_and_refit(log, predict):
    """The last day's events, the seconds to take them in, and those to fit on all the events."""
    is_late = log["time"] > log["time"].max() - pd.Timedelta(days=1)
    model = linkcast.method("blend", predict=predict, horizon=TASKS[predict]).fit(log[~is_late])
    update = timed(partial(model.update, log[is_late]))[1]
    return int(is_late.sum()), update, timed(partial(model.fit, model.graph_))[1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--predict", choices=TASKS, nargs="+", default=TASKS)
    parser.add_argument("--methods", help="for the runs, in place of the default ones")
    parser.add_argument("--only", choices=["runs", "update"])
    options = parser.parse_args()
    cases = [(events, predict) for predict in options.predict for events in options.events]

    if options.only != "update":
        for predict in options.predict:
            run(event_log(WARM_UP), predict, options.methods)
        header("Task", "Events", "Nodes", "Repeats", "Wall time, s", "Peak memory, GB")
        for events, predict in cases:
            log = event_log(events)
            nodes = pd.concat([log["sender"], log["recipient"]]).nunique()
            repeats = log.duplicated(["sender", "recipient"]).mean()
            measured = run(log, predict, options.methods)
            row(f"`{predict}`", f"{events:,}", f"{nodes:,}", f"{repeats:.0%}", *measured)

    if options.only != "runs":
        for predict in options.predict:
            update_and_refit(event_log(WARM_UP), predict)
        header("Task", "Events", "In the last day", "`update`, s", "`fit`, s", "Ratio")
        for events, predict in cases:
            late, update, refit = update_and_refit(event_log(events), predict)
            row(f"`{predict}`", f"{events:,}", f"{late:,}", update, refit, refit / update)
