"""What a run would compute, and what has changed since the last one."""

from collections import Counter
from collections.abc import Iterator

from linkcast.forecasting.folders import last_manifest
from linkcast.forecasting.settings import Settings
from linkcast.locations import library_versions
from linkcast.pipeline.layout import RULES
from linkcast.pipeline.run import Run

WHERE_AND_HOW = ("out", "cores", "profile", "plug_ins")  # which change no result


def dry_run(settings: Settings) -> str:
    run = Run(settings)
    if missing := run.to_fetch():
        return f"It would download {', '.join(missing)}. What follows depends on the data."
    is_computed, damaged = run.is_computed(), {file.parent for file in run.damaged()}
    jobs = [(rule, folder.path) for folder in run.folders.values() for rule in RULES[folder.kind]]
    if is_computed:
        return f"Nothing would run: all {len(jobs):,} stages are cached."
    due = Counter(rule for rule, path in jobs if path in damaged or not any(path.glob("*.parquet")))
    lines = [f"{due.total():,} of {len(jobs):,} stages would run:"]
    lines += [f"{count:>6} {rule}" for rule, count in due.items()]
    if "prune" in due:
        lines.append("Which methods follow prune depends on the data.")
    return "\n".join([*lines, *_changes(run)])


def _changes(run: Run) -> Iterator[str]:
    if not (last := last_manifest(run.out)):
        yield f"{run.out} holds no finished run."
        return
    assert run.layout
    now = run.settings.model_dump(mode="json") | library_versions()
    for key, old in (last["settings"] | last["versions"]).items():
        if key in now and key not in WHERE_AND_HOW and old != now[key]:
            yield f"{key} was {old} and is {now[key]}."
    for name, given in run.layout.inputs.items():
        if last["inputs"].get(name, run.content(given)) != run.content(given):
            yield f"{name} has changed."
    if not run.layout.root.exists():
        yield "The cache has nothing from this version of linkcast and its libraries."
