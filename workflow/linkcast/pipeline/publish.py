"""The last job of a run: copy the results out of the cache, and write the manifest."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from linkcast.errors import InputError, in_words
from linkcast.forecasting.folders import manifest, write_results
from linkcast.forecasting.settings import validate
from linkcast.pipeline.layout import RULES
from linkcast.pipeline.run import Run
from linkcast.storage import load


def publish(run: Run, results: Path, flag: Path) -> None:
    run.report()
    assert run.layout
    about = {
        "inputs": {name: run.content(each) for name, each in run.layout.inputs.items()},
        "settings": run.settings.model_dump(mode="json"),
        "stages": list(_stages(run)),
    }
    write_results(run.out, load(results), about, report=results.parent.name, flag=flag.name)
    for earlier in run.cache.glob("results-*.done"):
        if earlier.name != flag.name:
            earlier.unlink()
    if not flag.exists():
        flag.touch()
    run.remember_digests()


def closing_words(out: Path) -> str:
    from linkcast.commands.terminal import printable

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


def main(so_far: str, log: str, results: str, flag: str) -> int:
    about = json.loads(so_far)
    try:
        run = Run(validate(about["config"]), about["started"])
        run.known |= about["known"]
        publish(run, Path(results), Path(flag))
        print(closing_words(run.out), file=sys.stderr)
        return 0
    except (InputError, OSError) as error:
        message = f"the results were not replaced: {in_words(error)}"
        print(f"linkcast: {message}", file=sys.stderr)
        with suppress(OSError):
            Path(log).write_text(message, "utf-8")
        return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
