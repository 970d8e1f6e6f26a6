from typing import Any

from linkcast.errors import NotApplicable
from linkcast.pipeline.storage import Stored
from linkcast.report.reproduction_page import Section, reproduction_files


def report(sections: list[Stored], names: list[str]) -> dict[str, Any]:
    by_name = dict(zip(names, sections, strict=True))
    skipped = {name: each.skipped for name, each in by_name.items() if each.skipped}
    if len(skipped) == len(names):
        raise NotApplicable("; ".join(skipped.values()))
    done = {name: Section.of(each) for name, each in by_name.items() if name not in skipped}
    return reproduction_files(done, skipped)
