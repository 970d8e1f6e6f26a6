"""Who may not review a manuscript, and why. In doubt, a candidate is left out."""

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.linalg.matrices import entries
from linkcast.reading.bibliographic.institutions import institution_key
from linkcast.recommend.reviewers.namesakes import SIMILAR, namesakes
from linkcast.recommend.reviewers.pool import Pool

RECENT_YEARS = 5  # in which a joint paper is a conflict; the data's latest year is the last of them
KINDS = ("author", "co-author", "institution", "excluded")


def find_authors(manuscripts: pd.DataFrame, pool: Pool) -> pd.DataFrame:
    """`manuscript`, `author` and each `person` that they may be, or -1 for nobody.

    `is_best` marks those whose names fit best, and `is_sure` one who is alone in that.
    """
    listed = _listed(manuscripts["authors"], "author")
    found = namesakes(listed["author"], pool)
    is_alone = found.groupby("author")["is_best"].transform("sum") == 1
    found["is_sure"] = found["is_best"] & is_alone & (found["fit"] != SIMILAR)
    unknown = listed[~listed["author"].isin(found["author"])]
    unknown = unknown.assign(person=-1, fit=SIMILAR, is_best=False, is_sure=False)
    return pd.concat([listed.merge(found), unknown]).sort_values("manuscript", kind="stable")


def conflicts(
    manuscripts: pd.DataFrame, authors: pd.DataFrame, pool: Pool, years: int = RECENT_YEARS
) -> pd.DataFrame:
    """`manuscript`, `candidate`, the first of their `KINDS` of `conflict`, and its `reason`."""
    authors = authors[authors["person"] >= 0].sort_values("is_sure", ascending=False, kind="stable")
    name = pd.Series(pool.people[authors["person"]], authors.index)
    the_author = "the author " + authors["author"]
    authors = authors.assign(
        who=the_author.where(authors["is_sure"], name + ", who may be " + the_author)
    )
    verb = np.where(authors["is_sure"], "Is ", "May be ")
    themselves = authors.assign(other=authors["person"], reason=verb + the_author + ".")
    excluded = authors.merge(pool.excluded)
    parts = (
        themselves,
        _coauthors(authors[authors["is_best"] | (authors["fit"] != SIMILAR)], pool, years),
        _colleagues(manuscripts, authors, pool),
        excluded.assign(reason="Is excluded by the run for " + excluded["who"] + "."),
    )
    columns = ["manuscript", "other", "reason"]
    rows = pd.concat(
        [part[columns].assign(conflict=kind) for kind, part in zip(KINDS, parts, strict=True)]
    )
    rows["candidate"] = pd.Index(pool.candidates).get_indexer(rows.pop("other"))
    rows = rows[rows["candidate"] >= 0]
    return rows.drop_duplicates(["manuscript", "candidate"], ignore_index=True)


def cited(papers: pd.DataFrame) -> pd.Series:
    """Each paper as a reason names it."""
    return "“" + papers["title"] + "” (" + papers["year"].astype("str") + ")"


def _coauthors(authors: pd.DataFrame, pool: Pool, years: int) -> pd.DataFrame:
    """Each with their latest joint paper. One that is surely theirs goes before any other."""
    people, is_recent = authors["person"].unique(), pool.ages < years
    recent = np.flatnonzero(is_recent)
    parts = []
    for written in (pool.written, pool.written + pool.perhaps_written):
        row, other, paper = _latest_shared(written[people][:, recent], written[:, recent])
        parts.append(pd.DataFrame({"person": people[row], "other": other, "paper": recent[paper]}))
    joint = pd.concat(parts).drop_duplicates(["person", "other"])
    is_plain = np.logical_and(
        *(
            entries(pool.written, joint[end].to_numpy(), joint["paper"].to_numpy())
            for end in ("person", "other")
        )
    )
    verb = np.where(is_plain, "Wrote ", "May have written, under another spelling, ")
    joint["reason"] = verb + cited(pool.papers).iloc[joint["paper"]].set_axis(joint.index)
    rows = authors.merge(joint)
    return rows.assign(reason=rows["reason"] + " with " + rows["who"] + ".")


def _latest_shared(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """The rows of `left` and of `right` that share a column, and the last column that they do."""
    by_column, found = right.T.tocsr(), [np.zeros((3, 0), int)]
    members = np.split(by_column.indices, by_column.indptr[1:-1])
    for row, columns in enumerate(np.split(left.sorted_indices().indices, left.indptr[1:-1])):
        if len(columns := columns[::-1]):
            teams = [members[column] for column in columns]
            others, first = np.unique(np.concatenate(teams), return_index=True)
            shared = np.repeat(columns, list(map(len, teams)))[first]
            found.append(np.stack([np.full(len(others), row), others, shared]))
    return np.hstack(found)


def _colleagues(manuscripts: pd.DataFrame, authors: pd.DataFrame, pool: Pool) -> pd.DataFrame:
    """At an institution that the manuscript states, or that an author's latest paper does.

    A name may fit many people. Theirs count only if the manuscript states none.
    """
    stated = _listed(manuscripts["institutions"], "institution").assign(
        who="one of the authors", is_own=True
    )
    is_known = authors["is_sure"] | ~authors["manuscript"].isin(stated["manuscript"])
    own = pd.concat([authors[authors["is_best"] & is_known].merge(pool.institutions), stated])
    staff = pool.institutions[pool.institutions["person"].isin(pool.candidates)]
    keys = {name: institution_key(name) for name in {*own["institution"], *staff["institution"]}}
    own, staff = (
        each.assign(key=each["institution"].map(keys).astype("str")) for each in (own, staff)
    )
    own = own.sort_values("is_own", ascending=False, kind="stable").drop_duplicates(
        ["manuscript", "key"]
    )
    verb = np.where(own["is_own"], ", as is ", ", as may be ")
    own = own.assign(reason=own["institution"] + verb + own["who"] + ".")
    staff = staff.rename(columns={"person": "other", "is_own": "is_theirs"})
    rows = own[["manuscript", "key", "reason", "is_own"]].merge(
        staff[["other", "key", "is_theirs"]]
    )
    rows = rows.assign(reason=np.where(rows["is_theirs"], "Is at ", "May be at ") + rows["reason"])
    return rows.sort_values(["is_own", "is_theirs"], ascending=False, kind="stable")


def _listed(lists: pd.Series, name: str) -> pd.DataFrame:
    items = lists.explode().dropna().astype("str")
    return items.rename(name).rename_axis("manuscript").reset_index()
