"""A generated collection of papers. Nothing in it is real.

Authors work in one or two fields, write with past co-authors and colleagues of their field, and
cite papers that are near in topic, recent, well cited, or cited by a paper that they cite.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from linkcast.reading.bibliographic.papers import PAPERS, papers
from linkcast.reading.datasets import demo_names
from linkcast.reading.records import Documents
from linkcast.reading.tables.table import from_frame

FIELDS = {
    "Reef": "coral reef bleaching lagoon plankton algae tide salinity sponge kelp larvae atoll",
    "Ice": "glacier ice meltwater snowpack permafrost moraine calving firn arctic thaw fjord",
    "Storm": "storm rainfall monsoon cyclone humidity cloud convection forecast wind drought radar",
    "Soil": "soil nitrogen roots compost tillage crop harvest irrigation wheat fertiliser erosion",
    "Bee": "bee pollen hive nectar flower colony foraging meadow orchard queen swarm pollinator",
    "Gene": "gene genome mutation sequencing allele chromosome heredity transcript splicing",
    "Virus": "virus vaccine antibody infection outbreak immunity antigen booster fever quarantine",
    "Brain": "neuron cortex synapse memory sleep dopamine attention hippocampus spike perception",
    "Star": "galaxy telescope supernova redshift quasar nebula orbit exoplanet pulsar luminosity",
    "Qubit": "qubit entanglement photon laser coherence cavity spin superconductor lattice",
    "Cell": "battery lithium electrode anode electrolyte charging voltage cathode solar grid",
    "Robot": "robot gripper actuator locomotion sensor trajectory torque navigation drone steering",
    "Word": "grammar parsing translation syntax corpus dialect lexicon speech phoneme sentence",
    "Trade": "inflation wages tariff market credit pension taxation exports banking unemployment",
    "City": "housing transit zoning commuting traffic suburb rent cycling pedestrian railway",
    "Relic": "pottery excavation burial bronze settlement temple manuscript coinage dynasty tomb",
}
COMMON = "analysis model evidence study method effect survey measurement theory experiment estimate"
YEARS = range(2008, 2024)
AUTHORS = 720


def read(folder: Path) -> Documents:
    return papers([from_frame(_usual(), PAPERS, "demo")])


@cache
def _usual() -> pd.DataFrame:
    return generate()


def generate(seed: int = 0, authors: int = AUTHORS) -> pd.DataFrame:
    """The clean table of papers, with about four papers for each author."""
    rng = np.random.default_rng(seed)
    fields = len(FIELDS)
    home = rng.integers(fields, size=authors)
    second = (home + rng.choice([-2, -1, 1, 2], authors)) % fields
    interests = 0.75 * np.eye(fields)[home] + 0.25 * np.eye(fields)[second]
    naming = np.random.default_rng([seed, 1])  # apart, so that other names change no link
    names, places = demo_names.people(naming, authors), demo_names.affiliations(naming, home)
    start = rng.integers(YEARS[0] - 6, YEARS[-1], authors)
    energy = rng.lognormal(0, 0.7, authors)
    kinship = (interests @ interests.T) ** 2 + 0.002

    years = np.sort(rng.choice(YEARS, 4 * authors, p=_shares(np.linspace(1, 2.5, len(YEARS)))))
    mixtures = np.zeros((len(years), fields))
    times_cited = np.zeros(len(years))
    references: list[np.ndarray] = []
    rows = []
    for paper, year in enumerate(years):
        activity = energy * np.where(start <= year, 0.9 ** (year - start), 1e-9)
        lead = rng.choice(authors, p=_shares(activity))
        others = _draw(rng, activity * kinship[lead], int(rng.integers(1, 4)))
        team = list(dict.fromkeys([lead, *others]))
        kinship[np.ix_(team, team)] += 2
        mixture = mixtures[paper] = rng.dirichlet(4 * interests[team].mean(axis=0) + 0.005)

        appeal = (mixtures @ mixture) ** 3 * np.sqrt(1 + times_cited) * 0.75 ** (year - years)
        cited = _draw(rng, appeal * (years < year), 3)
        cited = np.union1d(cited, [c for p in cited for c in rng.permutation(references[p])[:1]])
        references.append(cited.astype(int))
        times_cited[references[-1]] += 1

        words = _words(rng, mixture)
        described = demo_names.paper(naming, mixture, rng.choice(demo_names.TITLES))
        rows.append(
            {
                "id": f"demo-{paper}",
                "year": year,
                "authors": "; ".join(names[author] for author in team),
                "title": described.pop("title"),
                "abstract": " ".join([*words, *rng.choice(COMMON.split(), 8)]),
                "references": ";".join(f"demo-{other}" for other in references[-1]),
                "affiliations": "; ".join(places[author] for author in team),
                **described,
            }
        )
    return pd.DataFrame(rows)


def _words(rng: np.random.Generator, mixture: np.ndarray) -> list[str]:
    words, field, share = _vocabulary()
    return rng.choice(words, 50, p=mixture[field] * share).tolist()


@cache
def _vocabulary() -> list[np.ndarray]:
    """All words, the field of each, and its share of that field's words."""
    parts = [
        (words, [field] * len(words), _shares(1 / np.arange(2, len(words) + 2)))
        for field, words in enumerate(map(str.split, FIELDS.values()))
    ]
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _draw(rng: np.random.Generator, weights: np.ndarray, count: int) -> np.ndarray:
    available = int(np.count_nonzero(weights > 1e-30))
    if not available:
        return np.zeros(0, int)
    return rng.choice(len(weights), min(count, available), replace=False, p=_shares(weights))


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()
