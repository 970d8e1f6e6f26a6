"""The data's own words for its nodes and links, such as authors who write together."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from linkcast.graph.graph import TARGET_KIND, Graph
from linkcast.plurals import Noun, Verb, capitalized
from linkcast.reading.tables.columns import ACTORS, THINGS, WORKS, words
from linkcast.reading.tables.direction import MAIL_HEADERS

# The member, its partner and the verb, by the kind of network that is made of papers.
OF_PAPERS = {
    "coauthor": ("author", "co-author", "write together/wrote together"),
    "citation": ("author", "citation partner", "cite"),
    "keyword": ("keyword", "companion keyword", "appear together"),
    "institution": ("institution", "partner", "publish together"),
    "country": ("country", "partner", "publish together"),
    "paper": ("paper", "linked paper", "cite"),
}
# By the header of a directed table's first end: the member, the source, the target and the verb.
ROLES = {
    "sender": ("person", "sender", "recipient", "write to/wrote to"),
    "caller": ("person", "caller", "recipient", "call"),
    "follower": ("account", "follower", "account", "follow"),
    "payer": ("account", "payer", "payee", "pay/paid"),
    "citing": ("work", "citing work", "cited work", "cite"),
    "origin": ("place", "origin", "destination", "link to"),
}
OF_PAYMENTS = ("account", "sender", "recipient", "send to/sent to")
MONEY = {"amount", "value", "price", "currency"}
# Words of a header that do not say what its column holds.
EMPTY_WORDS = re.compile(
    "ids?|name|key|code|number|label|index|title|node|vertex|neighbou?r|source|target|from|to|src|"
    "dst|left|right|first|second|head|tail|start|end|col(umn)?|unnamed|quelle|ziel|.{1,3}"
)
LIBRARY_WORDS = re.compile(
    r"(?<![\w:.=-])(?P<article>an? )?(?P<word>node|neighbour|(source|target)(?=s))(?P<many>s?)"
    r"(?![\w=-])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Terms:
    """The words in which reasons and reports speak of a network.

    Attributes:
        member: Anyone in the network, such as an author.
        source: Who gets a list, such as a sender or a user.
        target: Who or what is suggested, such as a recipient or a film.
        partner: Whom a member is linked with, such as a co-author.
        verb: What a link is. If `is_mutual` it has no object, as in "write together".
        document: What the texts are, such as papers.
        is_mutual: Whether the two ends of a link have the same role.

    >>> import linkcast
    >>> terms = Terms.of(linkcast.load_dataset("demo", network="coauthor"))
    >>> terms.partner.counted(2), terms.who_will
    ('2 co-authors', 'Which authors will write together')
    """

    member: Noun
    source: Noun
    target: Noun
    partner: Noun
    verb: Verb
    document: Noun
    is_mutual: bool

    @classmethod
    def of(cls, graph: Graph, named: Mapping[str, str] | None = None) -> Self:
        """From the kind of network and the input's headers, except for those that are `named`."""
        named = dict(named or {})
        if "source" in named and not graph.bipartite and "target" not in named:
            named.setdefault("member", named["source"])
        if "member" in named and not graph.bipartite:
            named = dict.fromkeys(("source", "target"), named["member"]) | named
        is_mutual = not (graph.directed or graph.bipartite)
        found = {"member": "member", "partner": "connection", "document": "document"}
        found |= {"verb": "link" if is_mutual else "link to"} | _from_the_data(graph) | named
        found = dict.fromkeys(("source", "target"), found["member"]) | found
        nouns = {key: Noun.of(found[key]) for key in found if key != "verb"}
        if graph.bipartite and "member" not in named:
            one, other = nouns["source"], nouns["target"]
            nouns["member"] = Noun(f"{one} or {other}", f"{one.many} and {other.many}")
        return cls(**nouns, verb=Verb.of(found["verb"]), is_mutual=is_mutual)

    def of_kind(self, kind: int) -> Noun:
        """With two kinds of node, the word for one of them."""
        return self.target if kind == TARGET_KIND else self.source

    @property
    def who_will(self) -> str:
        """The question, without its period and its question mark."""
        whom = f" which {'others' if self.target == self.source else self.target.many}"
        return f"Which {self.source.many} will {self.verb}{whom * (not self.is_mutual)}"

    def reworded(self, statement: str) -> str:
        """One of the library's own statements, with these words in place of "node" and the like."""
        nouns = {"node": self.member, "neighbour": self.partner}
        nouns |= {"source": self.source, "target": self.target}

        def word(match: re.Match[str]) -> str:
            noun = nouns[match["word"].lower()]
            said = noun.a if match["article"] else noun.many if match["many"] else noun.one
            return capitalized(said) if match[0][0].isupper() else said

        return LIBRARY_WORDS.sub(word, statement)


def _from_the_data(graph: Graph) -> dict[str, str]:
    if graph.is_of_papers:
        network = graph.network or ("citation" if graph.directed else "coauthor")
        member, partner, verb = OF_PAPERS[network]
        return {"member": member, "partner": partner, "verb": verb, "document": "paper"}
    source, target = map(_noun_in, graph.headers[:2] or ("", ""))
    others = {"".join(words(header)) for header in graph.headers[2:]}
    if graph.bipartite:
        return _of_two_kinds(source, target, "rating" in others and graph.negative_edges.empty)
    if graph.directed:
        has_addresses = all(re.search(".@.", str(node)) for node in graph.nodes[:100])
        is_mail = has_addresses or others & {*MAIL_HEADERS}
        if roles := ROLES.get(source) or (ROLES["sender"] if is_mail else None):
            roles = OF_PAYMENTS if roles[1] == "sender" and others & MONEY else roles
            keys = ("member", "source", "target", "verb")
            return dict(zip(keys, roles, strict=True)) | {"partner": "contact"}
    elif source == "author" and target in ("author", "coauthor"):
        return dict(zip(("member", "partner", "verb"), OF_PAPERS["coauthor"], strict=True))
    elif source in ("sender", "caller"):
        return {"member": "person", "partner": "contact"}
    if "friend" in (source, target):
        return {"member": "person", "partner": "friend"}
    return {"member": source} if source and source == target else {}


def _of_two_kinds(source: str, target: str, are_ratings: bool) -> dict[str, str]:
    if source == target:
        source = target = ""
    found = {"source": source or "member", "target": target or "item"}
    if re.fullmatch(ACTORS, source) and are_ratings:
        return found | {"verb": "rate"}
    if re.fullmatch("user|customer|reader|buyer|visitor", source) and re.fullmatch(WORKS, target):
        return found | {"verb": "choose/chose"}
    return found


def _noun_in(header: str) -> str:
    """Such as "user" of userId or "protein" of Protein_A. Empty if it names no one thing."""
    own = [re.sub(f"^({ACTORS}|{THINGS})(s|id|name)$", r"\1", word) for word in words(header)]
    if roles := [word for word in own if word in ROLES]:
        return roles[0]
    if known := [word for word in own if re.fullmatch(f"{ACTORS}|{THINGS}", word)]:
        return known[-1]
    own = [word for word in own if not EMPTY_WORDS.fullmatch(word)]
    return own[0] if len(own) == 1 and own[0].isascii() and not own[0].endswith("s") else ""
