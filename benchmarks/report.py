"""python benchmarks/report.py [FOLDER]: how quickly a report of 100,000 nodes opens and answers.

It needs the browsers of `make test-browser`. A folder keeps the report for the next time.
"""

import sys
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

import linkcast
from networks import SYLLABLES, network
from timing import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))
import browsers

NODES, REPEATS = 100_000, 3
# The milliseconds from an action to the frame that shows its outcome.
TIMED = """const done = arguments[arguments.length - 1], started = {start};
{action};
requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)))"""
ENTER = """const box = document.querySelector(arguments[0]); box.value = arguments[1];
box.dispatchEvent(new Event("input"))"""


def write_report(folder):
    rng = np.random.default_rng(0)

    def invented(syllables):
        parts = rng.choice(SYLLABLES, (syllables, NODES))
        return pd.Series(parts[0]).str.cat([*parts[1:]]).str.capitalize()

    links = network(NODES, 10 * NODES)[0]
    nodes = pd.DataFrame({"node": [f"n{number:07}" for number in range(NODES)]})
    nodes["label"] = invented(4) + ", " + invented(3)
    nodes["institution"] = "University of " + invented(2)
    graph = linkcast.from_pandas(links, nodes=nodes)
    linkcast.forecast(graph, ["adamic_adar"], keep_idle=True, out=folder)


def cpu_seconds():
    """Of the driver and the browser."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def measure(page, file):
    def timed(action, *arguments, start="performance.now()"):
        script = TIMED.format(action=action, start=start)
        return page.driver.execute_async_script(script, *arguments)

    page.driver.get("about:blank")
    before = cpu_seconds()
    page.open(file)
    opening, cpu = timed("", start=0), cpu_seconds() - before
    name = page.texts("#profile h3")[0]
    misspelt = name[:2] + name[3] + name[2] + name[4:]
    first = timed(ENTER, "#search", "a")
    before = cpu_seconds()
    keys = [timed(ENTER, "#search", misspelt[: end + 1]) for end in range(len(misspelt))]
    key_cpu = (cpu_seconds() - before) / len(keys)
    assert page.texts("#matches a")[0] == name
    return {
        "Opening, s": opening / 1000,
        "Opening, s of CPU": cpu,
        "First key, ms": first,
        "Median key, ms": median(keys),
        "Slowest key, ms": max(keys),
        "A key, ms of CPU": 1000 * key_cpu,
        "The map, ms": timed("dispatchEvent(new Event('beforeprint'))"),
        "A list, ms": timed("document.querySelector('#matches li:last-child a').click()"),
        "A filter, ms": timed(ENTER, "[name=value]", "University of Ba"),
    }


with TemporaryDirectory() as scratch:
    folder = Path(sys.argv[1] if sys.argv[1:] else scratch).absolute()
    file, found = folder / "report.html", {}
    if not file.exists():
        write_report(folder)
    for browser in (browsers.chromium, browsers.firefox):
        with browser(scratch) as driver:
            page = browsers.Page(driver, scratch)
            runs = pd.DataFrame([measure(page, file) for _ in range(REPEATS)])
            found[browser.__name__.capitalize()] = runs.median()
    header(f"A report of {file.stat().st_size / 1e6:.0f} MB", *found)
    for title, *cells in pd.DataFrame(found).itertuples():
        row(title, *cells)
