"""From the parts of the published experiments to their page and tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import yaml

from linkcast.errors import InputError
from linkcast.locations import PROJECT
from linkcast.reading.datasets.registry import dataset
from linkcast.reproduce.hrg import section as hrg
from linkcast.reproduce.latent.section import latent_section
from linkcast.reproduce.page import Section, reproduction_files
from linkcast.reproduce.srw import section as srw
from linkcast.reproduce.steps import Parts
from linkcast.reproduce.tgk.claims import Results
from linkcast.reproduce.tgk.section import tgk_section
from linkcast.reproduce.tgk.settings import SETTINGS


def reproduction(
    names: list[str], missing: Mapping[str, str], parts: Parts | None = None
) -> tuple[bytes, dict[str, Any]]:
    """The page, and the results. `missing` says why a data set could not be had."""
    if not parts:
        raise InputError("\n".join(missing.values()))
    published = yaml.safe_load((PROJECT / "resources" / "published.yaml").read_bytes())
    done = [name for name in names if any(key[0].startswith(name) for key in parts)]
    sections = {name: SECTIONS[name](parts, published[name]) for name in done}
    unfit = {f"srw, {key[1]}": why for key, why in parts.items() if isinstance(why, str)}
    files = reproduction_files(sections, {**missing, **unfit})
    return files["report.html"], {"summary": files.pop("summary"), "files": files}


def _tgk(parts: Parts, published: Mapping[str, Any]) -> Section:
    draws = {each: _rows(parts, "tgk draws", n) for n, each in enumerate(SETTINGS)}
    return tgk_section(Results(draws), parts["tgk counts",], published, _credit("aan"))


def _hrg(parts: Parts, published: Mapping[str, Any]) -> Section:
    networks = [
        hrg.Network(
            name, dataset(name).title, _credit(name), nodes, _rows(parts, "hrg draws", name), whole
        )
        for name, (nodes, whole) in _by_network(parts, "hrg hierarchy").items()
    ]
    return hrg.hrg_section(networks, published)


def _srw(parts: Parts, published: Mapping[str, Any]) -> Section:
    networks = [
        srw.Network(name, _credit(name), **own)
        for name, own in _by_network(parts, "srw coauthors").items()
        if not isinstance(own, str)
    ]
    synthetic, noiseless = _rows(parts, "srw synthetic"), _rows(parts, "srw noiseless")
    return srw.srw_section(synthetic, noiseless, networks, published)


def _latent(parts: Parts, published: Mapping[str, Any]) -> Section:
    tables = (_rows(parts, f"latent {name}") for name in ("bounds", "weighting", "radii"))
    return latent_section(*tables, source=published["source"])  # type: ignore[misc]


def _rows(parts: Parts, *start: Any) -> pd.DataFrame:
    return pd.concat([parts[key] for key in parts if key[: len(start)] == start], ignore_index=True)


def _by_network(parts: Parts, name: str) -> dict[str, Any]:
    return {key[1]: parts[key] for key in parts if key[0] == name}


def _credit(name: str) -> str:
    return f"{dataset(name).citation} {dataset(name).terms}"


SECTIONS = {"tgk": _tgk, "hrg": _hrg, "srw": _srw, "latent": _latent}
