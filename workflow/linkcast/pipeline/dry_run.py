"""What a run would compute, and why: each stage beside its like in the last finished run."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from linkcast.pipeline.cache import Stage, read_json
from linkcast.pipeline.keys import LIBRARIES
from linkcast.pipeline.results import last_manifest, last_published
from linkcast.pipeline.run import Pending, Run

SHOWN = 3


def explain(run: Run) -> str:
    waits = False
    try:
        run.report()
    except Pending:
        waits = True
        with suppress(Pending):
            run.dag().early()
    stages = run.builder.stages
    due = [stage for stage in stages.values() if not run.cache.mark(stage.id).exists()]
    if not due:
        return f"Nothing would run: all {len(stages):,} stages are cached."

    earlier, code = _last_run(run)
    changed = sorted(
        name for name, now in run.builder.digests.modules.items() if code.get(name, now) != now
    )
    counts: Counter[tuple[str, str]] = Counter()
    for stage in due:
        like = earlier.get(_role(vars(stage)), [])
        reasons = [list(_differences(stage, before, run, changed)) for before in like]
        own = min(reasons, key=len, default=["it is new"]) or ["it is missing from the cache"]
        counts[stage.name, "; ".join(own)] += 1
    lines = [f"{len(due):,} of {len(stages):,} stages would run:"]
    lines += [f"{count:>6} {name:<15}{why}" for (name, why), count in counts.items()]
    return "\n".join(lines + ["What follows them depends on their results."] * waits)


def _role(stage: dict[str, Any]) -> tuple[str, ...]:
    """What a stage is for, whatever its settings."""
    return (
        stage["function"],
        stage["label"],
        *(str(stage["parameters"].get(key)) for key in ("step", "shard", "part")),
    )


def _last_run(run: Run) -> tuple[dict[tuple[str, ...], list[dict[str, Any]]], dict[str, str]]:
    earlier: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for listed in last_manifest(run.settings.results).get("stages", ()):
        with suppress(OSError, ValueError):
            stage = read_json(run.cache.description(f"{listed['name']}/{listed['key']}"))
            earlier.setdefault(_role(stage), []).append(stage)
    return earlier, last_published(run.settings.results).get("code", {})


def _differences(
    stage: Stage, before: dict[str, Any], run: Run, changed: list[str]
) -> Iterator[str]:
    yield from _changed_values(before["parameters"], stage.parameters)
    for role, content in stage.contents.items():
        if content != before.get("contents", {}).get(role):
            yield f"{stage.paths.get(role, 'the data set')} has changed"
    if stage.code != before.get("code"):
        versions = run.builder.digests.modules
        named = [
            f"{name} {versions[name]}" if name in LIBRARIES else name for name in changed[:SHOWN]
        ]
        yield f"its code or a library has changed ({', '.join(named) or 'a new version'})"
    old = {
        each
        for parent in before["parents"].values()
        for each in ([parent] if isinstance(parent, str) else parent)
    }
    if new := sorted({each.partition("/")[0] for each in set(stage.parent_ids()) - old}):
        yield f"it follows {' and '.join(new)}"


def _changed_values(before: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    for key in dict.fromkeys([*now, *before]):
        old, new = before.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _changed_values(old, new)
        elif old != new:
            yield f"{key} was {str(old)[:40]} and is {str(new)[:40]}"
