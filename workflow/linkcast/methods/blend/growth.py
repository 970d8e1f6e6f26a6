"""Whether a network's links are coming faster or slower, from their times alone."""

import numpy as np

from linkcast.graph.ages import decay
from linkcast.graph.cutoffs import TimeCut
from linkcast.graph.graph import Graph
from linkcast.tasks.base import Task
from linkcast.tasks.horizon import Horizon
from linkcast.tasks.splits import Cut
from linkcast.tasks.timeline import Timeline

PSEUDO_LINKS = 5  # added to both sides of a ratio, so that a handful of links moves it little

# These were chosen on the validation links of eight logs, read forwards and backwards in time.
PERIODS = 4  # the latest horizons, whose links are compared
PAUSE = 1 / 8  # in horizons. A pair's links count as one unless so much time lies between them
LATE_HALF_LIFE = 1 / 4  # in horizons, back from the end of each
LATE_POWER, TREND_POWER = 0.5, 0.4


def growth_a_node(graph: Graph, task: Task, latest: Cut) -> float:
    """How many links a node is expected to gain, for each one that it did in the latest window.

    Without a horizon the windows are shares of the links, and grow with the network.
    """
    if not (task.horizon and isinstance(latest, TimeCut)):
        return 1
    horizons = (latest.last - latest.cutoff) / task.length(graph)
    earlier_nodes = float(np.mean(graph.joined <= latest.cutoff))
    return growth(graph, task.horizon, task.repeats) * earlier_nodes / horizons


def growth(graph: Graph, horizon: Horizon, repeats: bool) -> float:
    """How many pairs will link in the next horizon, for each one that did in the latest.

    With c the changes of the logarithm of the count over the latest horizons, its logarithm is

        0.4 * the median of c + 0.6 * the smallest of c, if all three have one sign
        + 0.5 * log(how late its links came in the latest horizon / the same in those before)

    So a steady trend goes on in full, and a single jump does not. A rhythm that is in each horizon
    alike, such as that of the weekdays, changes nothing.
    """
    line, times = Timeline(graph), graph.edges["time"].to_numpy()
    is_counted = graph.is_first_link
    if repeats:
        is_counted = is_counted | (np.diff(times, prepend=0) > PAUSE * line.ticks(horizon))
    backs = range(PERIODS, -1, -1)  # months and years differ in length
    age = np.interp(times, [line.shifted(times.max(), horizon, -back) for back in backs], backs)
    if (periods := int(age.max())) < 2:
        return 1
    period, within = np.divmod(age[is_counted & (age < periods)], 1)
    late = decay(within, LATE_HALF_LIFE)
    counts = np.bincount(period.astype(int), minlength=periods) + PSEUDO_LINKS
    usual = late.mean() if len(late) else 1
    lateness = (np.bincount(period.astype(int), late, periods) + PSEUDO_LINKS * usual) / counts
    changes = -np.diff(np.log(counts))
    steady = np.clip(0, changes.min(), changes.max()) if periods == PERIODS else 0
    trend = TREND_POWER * np.median(changes) + (1 - TREND_POWER) * steady
    return float(np.exp(trend) * (lateness[0] / lateness[1:].mean()) ** LATE_POWER)
