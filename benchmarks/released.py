"""Default runs against those of another install of linkcast, such as the last release.

    python benchmarks/released.py OTHER_LINKCAST [NETWORK...] [--repeats N]

The two take turns on two cores, each time from an empty cache, and the least time of each counts.
One untimed run of each comes first, so that numba's compilation is left out.
"""

import argparse
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from networks import network
from timing import header, row, timed

NETWORKS = {
    "small": ("100 nodes", ["--links", "links.csv"]),
    "small-text": ("100 nodes with text", ["--links", "links.csv", "--documents", "texts.csv"]),
    "vis": ("`vis`", ["--dataset", "vis"]),
    "aan": ("`aan`", ["--dataset", "aan"]),
}


def write_small_network(folder):
    links, texts = network(118, 600)  # 100 of them have links
    links.to_csv(folder / "links.csv", index=False)
    is_linked = texts["node"].isin(links[["source", "target"]].stack())
    texts[is_linked].to_csv(folder / "texts.csv", index=False)


def seconds(command, environment, options, folder):
    with TemporaryDirectory() as out:
        call = [*command, "run", *options, "--cores", "2", "--out", out]
        run = partial(subprocess.run, call, cwd=folder, env=environment, capture_output=True)
        done, took = timed(run)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.decode()[-2000:]}")
    return took


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("other", type=Path, help="the other install's executable")
    parser.add_argument("networks", nargs="*", choices=NETWORKS, help="all by default")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    # With this checkout on its path, the other executable would run the same code.
    apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    installs = (
        partial(seconds, [arguments.other.absolute()], apart),
        partial(seconds, [sys.executable, "-m", "linkcast"], os.environ),
    )

    header("Network", "The other, s", "This one, s", "This one's time over the other's")
    with TemporaryDirectory() as name:
        write_small_network(folder := Path(name))
        for title, options in map(NETWORKS.get, arguments.networks or NETWORKS):
            turns = [
                [run(options, folder) for run in installs] for _ in range(1 + arguments.repeats)
            ]
            other, own = map(min, zip(*turns[1:], strict=True))
            row(title, other, own, own / other)


if __name__ == "__main__":
    main()
