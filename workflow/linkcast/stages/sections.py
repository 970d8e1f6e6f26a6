"""Each experiment's results as a section of the page. `sources` are data sets' registry entries."""

from typing import Any

import pandas as pd

from linkcast.pipeline.storage import Stored
from linkcast.reproduce.hrg import section as hrg_section
from linkcast.reproduce.latent import section as latent_section
from linkcast.reproduce.srw import section as srw_section
from linkcast.reproduce.tgk import section as tgk_section
from linkcast.reproduce.tgk.claims import Results
from linkcast.reproduce.tgk.settings import SETTINGS

Entry = dict[str, Any]


def tgk(counts: Stored, draws: list[Stored], published: Entry, source: Entry) -> Entry:
    results = Results(dict(zip(SETTINGS, _in_runs(draws, len(SETTINGS)), strict=True)))
    return tgk_section.tgk_section(results, counts, published, _credit(source)).values()


def hrg(
    sources: list[Entry],
    graphs: list[Stored],
    described: list[Stored],
    draws: list[Stored],
    published: Entry,
) -> Entry:
    parts = zip(sources, graphs, _in_runs(draws, len(sources)), described, strict=True)
    networks = [
        hrg_section.Network(
            source["name"], source["title"], _credit(source), pd.Index(graph["nodes"]), rows, whole
        )
        for source, graph, rows, whole in parts
    ]
    return hrg_section.hrg_section(networks, published).values()


def srw(
    sources: list[Entry],
    synthetic: list[Stored],
    noiseless: list[Stored],
    coauthors: list[Stored],
    published: Entry,
) -> Entry:
    networks = [
        srw_section.Network(source["name"], _credit(source), **each)
        for source, each in zip(sources, coauthors, strict=True)
        if not each.skipped
    ]
    return srw_section.srw_section(_rows(synthetic), _rows(noiseless), networks, published).values()


def latent(bounds: list[Stored], weighting: Stored, mixed: Stored, published: Entry) -> Entry:
    return latent_section.latent_section(
        _rows(bounds), weighting["rows"], mixed["rows"], published["source"]
    ).values()


def _rows(stages: list[Stored], name: str = "rows") -> pd.DataFrame:
    return pd.concat([stage[name] for stage in stages], ignore_index=True)


def _in_runs(draws: list[Stored], count: int) -> list[pd.DataFrame]:
    """The rows of `count` equally long runs of stages."""
    length = len(draws) // count
    return [_rows(draws[start:][:length], "draws") for start in range(0, len(draws), length)]


def _credit(source: Entry) -> str:
    return f"{source['citation']} {source['terms']}"
