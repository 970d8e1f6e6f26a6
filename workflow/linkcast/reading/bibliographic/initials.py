"""A common surname with initials alone, such as Lee, J., which many people bear."""

from collections import defaultdict
from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from linkcast.reading.bibliographic.bylines import Mention
from linkcast.reading.bibliographic.evidence import MAX_TEAM, common_surnames
from linkcast.reading.bibliographic.names import parse


def with_initials_told_apart(
    documents: Sequence[int], mentions: Sequence[Mention], spellings: list[str]
) -> list[str]:
    """The spellings, numbered where their bearers share neither an institution nor a co-author.

    Where the data has no addresses, co-authors alone would split too many.
    """
    if not any(mention.addresses for mention in mentions):
        return spellings
    names = [parse(mention.name) for mention in mentions]
    common, namesakes, teams = common_surnames(set(names)), defaultdict(list), defaultdict(list)
    for number, (document, name) in enumerate(zip(documents, names, strict=True)):
        teams[document].append(name)
        if name.is_personal and name.surname in common and all(len(g) == 1 for g in name.given):
            namesakes[spellings[number]].append(number)
    spellings = list(spellings)
    for bearers in namesakes.values():
        linked = DisjointSet(bearers)
        for number in bearers:
            team = teams[documents[number]][:MAX_TEAM]
            others = [name.short for name in team if name.surname not in common]
            for evidence in (*mentions[number].institutions, *others):
                linked.add(evidence)
                linked.merge(number, evidence)
        for number in bearers:
            spellings[number] += f"\n{linked[number]}"
    return spellings
