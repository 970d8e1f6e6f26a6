"""The last job of a run: copy the results out of the cache, and write the manifest."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcast.forecasting.folders import manifest, write_results
from linkcast.forecasting.settings import validate
from linkcast.pipeline.layout import RULES
from linkcast.pipeline.run import Run
from linkcast.terminal import printable


def publish(
    results: dict[str, Any],
    config: dict[str, Any],
    started: int,
    known: dict[str, str],
    report: str,
    flag: str,
) -> bytes:
    """Returns what the flag is to hold, which is nothing."""
    run = Run(validate(config), started, known)
    run.report()
    assert run.layout
    about = {
        "inputs": {name: run.content(each) for name, each in run.layout.inputs.items()},
        "settings": config,
        "stages": list(_stages(run)),
    }
    write_results(run.out, results, about, report=report, flag=flag)
    for earlier in run.cache.glob("results-*.done"):
        if earlier.name != flag:
            earlier.unlink()
    run.remember_digests()
    return b""


def closing_words(out: Path) -> str:
    lines = [*manifest(out)["summary"].split("\n"), f"Report: {out / 'report.html'}"]
    return "\n".join(map(printable, lines))


def _stages(run: Run) -> Iterator[dict[str, Any]]:
    for name, folder in run.folders.items():
        for rule in RULES[folder.kind]:
            stage = {"name": rule, "key": name.partition("-")[2], "label": folder.label}
            stage |= {"cached": True, "seconds": None, "skipped": None}  # type: ignore[dict-item]
            with suppress(OSError, ValueError, TypeError):
                log = folder.path / f"{rule}.log"
                stage |= {"cached": log.stat().st_mtime_ns < run.started} | json.loads(
                    log.read_bytes()
                )
            yield stage
