"""The institutions and countries that addresses name."""

import re

import pandas as pd

from linkcast.reading.bibliographic.keywords import canonical

KINDS = [
    re.compile(each, re.I) for each in ("univ", r"acad|inst|hosp|coll|corp|\b(inc|ltd|gmbh)\b")
]


def places(addresses: pd.Series) -> pd.DataFrame:
    """`institution` and `country`, or "", under each address's index: a row for each it names."""
    parts = {text: [part.strip(" .") for part in text.split(",")] for text in addresses.unique()}
    institution = {text: _institution(own) for text, own in parts.items()}
    country = {text: own[-1] * (own[-1] != institution[text]) for text, own in parts.items()}
    found = {"institution": institution, "country": country}
    return pd.DataFrame({name: canonical(addresses.map(found[name])) for name in found})


def _institution(parts: list[str]) -> str:
    return next((part for kind in KINDS for part in parts if kind.search(part)), parts[0])
