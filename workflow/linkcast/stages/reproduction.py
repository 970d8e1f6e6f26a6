from typing import Any

from linkcast.errors import InputError
from linkcast.pipeline.storage import Stored
from linkcast.reproduce.page import Section, reproduction_files


def report(
    sections: list[Stored],
    parts: list[Stored],
    labels: list[str],
    names: list[str],
    missing: dict[str, str],
) -> dict[str, Any]:
    """`parts`, with their `labels`, are stages that a section can do without."""
    stages = dict(zip([*names, *labels], [*sections, *parts], strict=True))
    skipped = missing | {name: stage.skipped for name, stage in stages.items() if stage.skipped}
    done = {name: Section.of(stages[name]) for name in names if name not in skipped}
    if not done:
        raise InputError("\n".join(skipped.values()))
    return reproduction_files(done, skipped)
