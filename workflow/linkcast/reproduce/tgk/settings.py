"""What `reproduce tgk` runs: the paper's table and figure, the controls, and the open choices."""

from dataclasses import dataclass, replace
from typing import Literal

FIRST_YEAR, CUTOFF, TEST_YEAR = 2006, 2010, 2011
LINKS = (100, 200, 300, 400, 500)
TOPICS = (10, 50, 100, 200, 500)


@dataclass(frozen=True)
class Setting:
    """One kernel or control, with the parameters that it is run with."""

    method: str
    links: int = 500
    topics: int | None = None
    text: Literal["texts", "titles"] = "texts"
    nu: float = 0.1
    hops: int = 1
    normalisation: Literal["paper", "cosine"] = "paper"
    decay: float | None = None


TABLE = {
    "baseline": Setting("baseline"),
    "tgk": Setting("tgk", topics=500),
    "always": Setting("always"),
    "shuffled": Setting("shuffled", topics=500),
    "identical": Setting("identical"),
    "degree_product": Setting("degree_product"),
    "adamic_adar": Setting("adamic_adar"),
}
KERNELS = ("baseline", "tgk")
BY_LINKS = {(name, links): replace(TABLE[name], links=links) for name in KERNELS for links in LINKS}
BY_TOPICS = {topics: replace(TABLE["tgk"], topics=topics) for topics in TOPICS}
CHOICES = {
    "As in Table 1": {name: TABLE[name] for name in KERNELS},
    "nu = 0.5": {name: replace(TABLE[name], nu=0.5) for name in KERNELS},
    "Two hops": {name: replace(TABLE[name], hops=2) for name in KERNELS},
    "Steps weighted by 0.9 / degree": {name: replace(TABLE[name], decay=0.9) for name in KERNELS},
    "Cosine normalisation": {
        name: replace(TABLE[name], normalisation="cosine") for name in KERNELS
    },
    "Topics of titles": {
        "baseline": TABLE["baseline"],
        "tgk": replace(TABLE["tgk"], text="titles"),
    },
}
SETTINGS = list(
    dict.fromkeys(
        [
            *TABLE.values(),
            *BY_LINKS.values(),
            *BY_TOPICS.values(),
            *(setting for pair in CHOICES.values() for setting in pair.values()),
        ]
    )
)
