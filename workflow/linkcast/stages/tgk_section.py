from typing import Any

from linkcast.experiments.tgk_claims import Results
from linkcast.experiments.tgk_settings import SETTINGS
from linkcast.pipeline.storage import Stored
from linkcast.report.tgk_section import tgk_section


def section(
    counts: Stored, draws: list[Stored], published: dict[str, Any], credit: str
) -> dict[str, Any]:
    results = Results(
        {setting: each["draws"] for setting, each in zip(SETTINGS, draws, strict=True)}
    )
    return tgk_section(results, counts, published, credit).values()
