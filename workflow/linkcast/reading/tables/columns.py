"""Which column of a table plays which role, as far as its header or the user says."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from linkcast.errors import InputError, unknown

# Headers are compared in lower case, without spaces and punctuation. The surest name comes first:
# beside a date, "time" is the time of day.
NAMES = {
    "time": "timestamp datetime date time year sent datesent sentat createdat created unixts ts",
    "weight": "weight count rating strength sign gewicht poids peso waga вес 权重 重み 가중치",
    "node": "node nodeid id",
    "year": "year date time",
    "authors": "authors author",
    "author_ids": "authorids authorsid authorid",
    "full_names": "fullnames authorfullnames authorsfullnames",
}
ENDS = [
    pair.split("/")
    for pair in (
        *("source/target", "sender/recipients?|receiver", "from/to"),
        *(
            "src|source|origin/dst|dest|tgt|destination",
            "citing/cited",
            "follower/followee|followed",
        ),
        *("caller/callee", "ego/alter", "head/tail", "author/coauthor"),
    )
]
# What may stand around those names, as in FromNodeId or sender_email.
AROUND = "(?:node|user|person)?(?:id|name|email|address)?"
ACTORS = "user|customer|member|reader|person|student|actor|buyer|author|player|visitor"
WORKS = "item|product|movie|film|book|song|track|album|game"
THINGS = f"{WORKS}|artist|article|paper|post|page|video|group|event|course|tag|business"
ANY_SOURCE = re.compile("|".join([ACTORS, *(source for source, _ in ENDS)]))
OF_NODES = ("node_id", "node_label", "node_time", "node_sheet")
ROLES = (
    *("source", "target", "time", "weight", "node", "text", "label", "sheet"),
    *("document_time", "document_sheet"),
    *OF_NODES,
    *("id", "year", "authors", "title", "abstract", "references", "author_ids", "full_names"),
    *("affiliations", "addresses", "keywords", "venue"),
)
SKIP = ("", "-", "_", "skip")
# RecBole and Neo4j write a column's type after its name, as in rating:float.
TYPE = re.compile(r":(token|float|double|int|long|string)(_seq)?$")

Chosen = str | Sequence[str] | Mapping[str, str] | None


def folded(name: object) -> str:
    return re.sub(r"[\W_]", "", TYPE.sub("", str(name)[:100]).casefold())


def words(name: object) -> list[str]:
    """The words of a header, such as "created" and "at" of createdAt or created_at."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", TYPE.sub("", str(name)[:100]))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # The user's word: a header's name, a position from 0, or "" for none.
    chosen: Mapping[str, str | int] = field(default_factory=dict)
    known_as: Mapping[str, str] = field(default_factory=NAMES.copy)
    listed: int = 0  # how many columns the user has listed in order, the skipped ones too
    has_option: bool = True  # whether --columns reaches this table

    @property
    def roles(self) -> tuple[str, ...]:
        return self.required + self.optional

    @property
    def by_position(self) -> bool:
        return any(isinstance(place, int) for place in self.chosen.values())

    def choose(self, chosen: Chosen) -> Self:
        """Take "source,target,time", for the columns in order, or "source=Who,time=When"."""
        if not chosen:
            return self
        if isinstance(chosen, Mapping):
            chosen = [f"{role}={name or ''}" for role, name in chosen.items()]
        places: dict[str, str | int] = {}
        items = chosen.split(",") if isinstance(chosen, str) else chosen
        for position, item in enumerate(items):
            role, is_named, name = (part.strip() for part in item.partition("="))
            if role.lower() in places:
                raise InputError(f"columns names {role} twice")
            if role.lower() in ROLES:
                places[role.lower()] = name if is_named else position
            elif role not in SKIP:
                raise unknown("role in columns", role, ROLES)
        if not any(isinstance(place, int) for place in places.values()):
            return replace(self, chosen=places)
        # A time that lies beyond the listed columns is not waived by silence.
        unlisted = {role: "" for role in self.roles if role != "time"}
        listed = sum("=" not in item for item in items)
        return replace(self, chosen=unlisted | places, listed=listed)

    def only(self, *roles: str) -> Self:
        """These roles alone, none of which is required."""
        chosen = {role: place for role, place in self.chosen.items() if role in roles}
        return replace(self, required=(), optional=roles, chosen=chosen)

    def find(self, header: Sequence[object]) -> dict[str, list[int]]:
        """The positions that bear each role's chosen name, or else its surest one."""
        names = [folded(name) for name in header]
        found: dict[str, list[int]] = {}
        for role in self.roles:
            if isinstance(place := self.chosen.get(role, ""), int):
                found[role] = [place] * (place < len(names))
            elif place:
                found[role] = _positions(names, re.escape(folded(place)))
        taken = {position for positions in found.values() for position in positions}
        names = ["" if position in taken else name for position, name in enumerate(names)]
        ends = _ends(names) if "source" in self.roles else {}
        for role in self.roles:
            if role not in self.chosen:
                known = map(folded, self.known_as.get(role, role).split())
                named = (_positions(names, name) for name in known if name in names)
                found[role] = ends.get(role) or next(filter(None, named), [])
        return {role: found[role] for role in self.roles if found.get(role)}

    def missing(self, header: Sequence[object]) -> list[str]:
        found = self.find(header)
        wanted = [role for role in self.roles if role in self.required or self._is_chosen(role)]
        return [role for role in wanted if role not in found]

    def _is_chosen(self, role: str) -> bool:
        return self.chosen.get(role, "") != ""


def _ends(names: list[str]) -> dict[str, list[int]]:
    """The ends are named as a pair: beside from and to, "source" is where the row came from."""
    if not any(map(ANY_SOURCE.search, names)):
        return {}
    for around in ("", "(?:node|user)?(?:id|address|email)?", AROUND):
        for source, target in [*ENDS, (ACTORS, THINGS)]:
            ends = [_positions(names, f"{around}(?:{end}){around}") for end in (source, target)]
            if all(ends):
                return {"source": ends[0], "target": ends[1]}
    return {}


def _positions(names: list[str], pattern: str) -> list[int]:
    fits = re.compile(pattern).fullmatch
    return [position for position, name in enumerate(names) if fits(name)]
