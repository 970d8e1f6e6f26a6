"""A finished run's folder."""

import json
from pathlib import Path
from typing import Any

from linkcast import FORMAT
from linkcast.errors import InputError
from linkcast.pipeline.cache import MANIFEST


def latest_run(out: str | None) -> Path:
    """The folder itself if it holds a run, or else the latest run among its folders."""
    folder = Path(out or "results").expanduser()
    manifests = [*folder.glob(MANIFEST)] or [*folder.glob(f"*/{MANIFEST}")]
    if not manifests:
        raise InputError(
            f"{folder}: holds no finished run. Start with `linkcast run`, or give --out"
        )
    return max(manifests, key=lambda path: path.stat().st_mtime_ns).parent


def manifest(run: Path) -> dict[str, Any]:
    try:
        content = json.loads((run / MANIFEST).read_bytes())
        is_newer = content["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{run / MANIFEST}: is damaged, or not linkcast's") from None
    if is_newer:
        raise InputError(
            f"{run}: its results have format {content['format']}, and this linkcast reads up to "
            f"format {FORMAT}. Upgrade linkcast"
        )
    return content
