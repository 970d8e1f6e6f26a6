"""python benchmarks/reviewers.py [ENCODER]: reviewers and newcomers on VIS, and a large call."""

import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import linkcast
from linkcast import storage
from linkcast.evaluation.comparison import differences_table
from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.newcomers import learned_weights, newcomers
from linkcast.evaluation.reviewers import ReviewerTest, submissions
from linkcast.forecasting.reviewing import find_reviewers
from linkcast.graph.cutoffs import TimeCut
from linkcast.linalg.matrices import unit_rows
from linkcast.recommend.filters import Filters
from linkcast.recommend.reviewers import expertise
from linkcast.recommend.reviewers.pool import Pool
from linkcast.tasks.new import NEW_LINKS
from timing import header, row, timed

VALIDATION, TEST = [TimeCut(year, year + 2) for year in (2015, 2017, 2019)], TimeCut(2021, 2023)


def by_words(tested, *parameters):
    return expertise.scores(tested.pool, replace(tested.query, encoded=None), *parameters)


def by_profile(tested):
    """The TF-IDF cosine with all of a candidate's papers together."""
    pool = tested.pool
    return (
        tested.query.vectors @ unit_rows(pool.written[pool.candidates] @ pool.vectors).T
    ).toarray()


def measured(tested, scores):
    return ReviewerTest(0, hits := tested.hits(scores), hits, tested.is_cited.sum(axis=1))


def tuning(graph):
    windows, half_lives = (
        [submissions(graph, cut, Filters(), NEW_LINKS) for cut in VALIDATION],
        (4, 8, 16),
    )
    header("NDCG@10 on validation: power", *(f"Half-life {years}" for years in half_lives))
    for power in (3, 4, 6, 8):
        lists = (
            [measured(w, by_words(w, power, years)).ndcg(10) for w in windows]
            for years in half_lives
        )
        row(power, *(float(np.concatenate(each).mean()) for each in lists))


def reviewers(graph):
    tested = submissions(graph, TEST, Filters(), NEW_LINKS)
    # Without bylines there are no conflicts, so a paper's own authors count as its reviewers.
    everyone = submissions(
        replace(graph, mentions=graph.mentions.assign(spelling="", institution="")),
        TEST,
        Filters(max_idle=np.inf),
        NEW_LINKS,
    )
    scorings = {
        "Most prolific": lambda each: expertise.recent_papers(each.pool).sum(axis=1),
        "TF-IDF profile": by_profile,
        "linkcast": by_words,
    }
    if graph.corpus.embeddings:
        scorings["With the encoder"] = lambda each: expertise.scores(each.pool, each.query)
    sizes = [f"{each.is_open.shape}" for each in (tested, everyone)]
    header("Scoring", f"NDCG@10 {sizes[0]}", "Precision@10", f"NDCG@10, nobody left out {sizes[1]}")
    for name, score in scorings.items():
        own, of_all = (measured(each, score(each)) for each in (tested, everyone))
        figures = Estimate.of(own.ndcg(10)), own.precision(10), Estimate.of(of_all.ndcg(10))
        row(name, *(f"{each:.3f}" for each in figures))


def for_newcomers(graph):
    """In each window, with the weights that were learned on the one before."""
    counts, by_text, by_all = [], [], []
    for earlier, cut in pairwise([TimeCut(2013, 2015), *VALIDATION, TEST]):
        joined = newcomers(graph, cut, 10, 0)
        without, weights = learned_weights(graph, earlier, cut, 10, 0)
        counts.append(joined.who.count)
        by_text.append(joined.by(without))
        by_all.append(joined.by(weights))
    for years, first in (("2022 and 2023", -1), ("2016 to 2023", 0)):
        both = {n: sum(own[first:]) / len(own[first:]) for n, own in enumerate((by_text, by_all))}
        gain = differences_table(both, 0).set_index("metric").loc["ndcg_at_k"]
        row(
            graph.network + ", with the encoder" * bool(graph.corpus.embeddings),
            years,
            sum(counts[first:]),
            *(float(each.at[0, "ndcg_at_k"]) for each in both.values()),
            f"{gain.value:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})",
        )


def invented(rng, count, people):
    """Papers of four authors in one of 200 fields, with 100 words, half of them the field's."""
    field = rng.integers(200, size=(count, 1))
    common, own = rng.zipf(1.2, (2, count, 50))
    words = np.hstack([common % 30_000, 30_000 + 200 * (own % 100) + field])
    authors = 200 * rng.integers(len(people) // 200, size=(count, 4)) + field
    return pd.DataFrame(
        {
            "id": range(count),
            "year": rng.integers(2010, 2024, count),
            "title": [" ".join(f"w{word}" for word in each[45:55]) for each in words],
            "abstract": [" ".join(f"w{word}" for word in each) for each in words],
            "authors": ["; ".join(people[np.unique(each)]) for each in authors],
            "affiliations": [
                "; ".join(
                    f"{people[n % 997].partition(',')[0]} University" for n in np.unique(each)
                )
                for each in authors
            ],
        }
    )


def large_call():
    rng, syllables = np.random.default_rng(0), [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    names = rng.choice(syllables, (20_000, 7))
    people = np.array([f"{''.join(each[:4])}, {''.join(each[4:])}".title() for each in names])
    with TemporaryDirectory() as folder:
        invented(rng, 30_000, people).to_parquet(path := Path(folder, "papers.parquet"))
        pool = Pool.of(
            linkcast.read_papers(path, min_papers=1), Filters(max_idle=np.inf), NEW_LINKS
        )
        stored = bytes(storage.to_parquet((pool, "they are invented")))
        manuscripts = invented(rng, 2000, people)
        header(f"2,000 manuscripts, {len(pool.candidates):,} candidates: top", "max_load", "CPU s")
        for top, load in ((3, None), (3, 1), (10, 2)):

            def call(top=top, load=load):
                find_reviewers(stored, "", manuscripts, top, load).save(Path(folder, "out"))

            row(top, load, timed(call, clock=time.process_time)[1])


def main(encoder=None):
    citations = linkcast.load_dataset("vis", network="citation")
    corpus = (citations.with_encoder(encoder) if encoder else citations).with_counted_words().corpus
    graphs = [linkcast.load_dataset("vis", network="coauthor"), citations]
    graphs = [replace(graph, corpus=corpus) for graph in graphs]
    tuning(graphs[1])
    reviewers(graphs[1])
    header("Network", "Years", "Newcomers", "NDCG@10 by text", "With attributes", "Gain")
    for graph in graphs:
        for_newcomers(replace(graph, corpus=replace(corpus, embeddings=None)))
        if encoder:
            for_newcomers(graph)


if __name__ == "__main__":
    main(*sys.argv[1:])
    large_call()
