"""The last job of a run: copy the results out of the cache, and write the manifest."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcast.forecasting.folders import manifest, write_results
from linkcast.pipeline.keys import remember_digests
from linkcast.terminal import printable


def publish(
    results: dict[str, Any],
    config: dict[str, Any],
    inputs: dict[str, str],
    stages: list[dict[str, Any]],
    started: int,
    digests: dict[str, str],
    report: str,
    flag: str,
) -> bytes:
    """The arguments after the first are `Run.publication`. It returns the flag's content."""
    out = Path(config["out"])
    stages = [_with_outcome(stage, started) for stage in stages]
    about = {"inputs": inputs, "settings": config, "stages": stages}
    write_results(out, results, about, report=report, flag=flag)
    for earlier in out.glob("cache/results-*.done"):
        if earlier.name != flag:
            earlier.unlink()
    remember_digests(out / "cache", digests)
    return b""


def closing_words(out: Path) -> str:
    lines = [*manifest(out)["summary"].split("\n"), f"Report: {out / 'report.html'}"]
    return "\n".join(map(printable, lines))


def _with_outcome(stage: dict[str, Any], started: int) -> dict[str, Any]:
    """From its log, unless that is lost."""
    stage = stage | {"cached": True, "seconds": None, "skipped": None}
    with suppress(OSError, ValueError, TypeError):
        log = Path(stage.pop("log"))
        stage |= {"cached": log.stat().st_mtime_ns < started} | json.loads(log.read_bytes())
    return stage
