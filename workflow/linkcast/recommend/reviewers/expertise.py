"""How well each candidate's papers match a manuscript.

With s(p) the similarity of the manuscript and a paper, and w(p) a weight that halves with each
`HALF_LIFE` of the paper's age,

    score = (the sum of w(p) s(p)^POWER over the candidate's papers)^(1 / POWER)

One recent paper gives its own similarity, and each further one adds the less, the less alike it is.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from linkcast.graph.ages import decay
from linkcast.linalg.blocks import blocks
from linkcast.linalg.matrices import scaled
from linkcast.linalg.products import row_dots, rows_times
from linkcast.recommend.reviewers.pool import Pool
from linkcast.text.encoder import FOR_PAPERS, combined
from linkcast.text.query import Query

# Both were chosen on VIS papers up to 2021, by benchmarks/reviewers.py.
POWER, HALF_LIFE = 4, 8
PAPERS_SHOWN = 3


def scores(
    pool: Pool, query: Query, power: float = POWER, half_life: float = HALF_LIFE
) -> np.ndarray:
    """A row for each manuscript, and a column for each candidate."""
    written, by_word = recent_papers(pool, half_life), pool.vectors.T.tocsr()
    found = np.empty((query.vectors.shape[0], len(pool.candidates)), np.float32)
    for block in blocks(np.arange(len(found)), len(pool.papers)):
        alike = rows_times(query.vectors, block, by_word).astype(np.float32)
        if pool.embeddings and query.encoded is not None:
            encoded = pool.embeddings.cosines(query.encoded[block])
            alike = combined(alike, encoded, FOR_PAPERS).clip(0)
        found[block] = (written @ np.ascontiguousarray(alike.T) ** power).T ** (1 / power)
    return found


def recent_papers(pool: Pool, half_life: float = HALF_LIFE) -> sparse.csr_array:
    """Candidates by papers, with each paper's weight."""
    weights = decay(pool.ages, half_life)
    return scaled(pool.written[pool.candidates], columns=weights).astype(np.float32)


def best_papers(
    pool: Pool, query: Query, manuscripts: np.ndarray, candidates: np.ndarray
) -> pd.DataFrame:
    """`pair` and `paper`: those that add the most to each pair's score, the best first."""
    own = recent_papers(pool)[candidates].tocoo()
    manuscript, paper = manuscripts[own.row], own.col.astype(np.int64)
    alike = row_dots(query.vectors, pool.vectors, manuscript, paper)
    if pool.embeddings and query.encoded is not None:
        encoded = pool.embeddings.pair_cosines(query.encoded, manuscript, paper)
        alike = combined(alike, encoded, FOR_PAPERS)
    rows = pd.DataFrame({"pair": own.row, "paper": paper, "part": own.data * alike**POWER})
    rows = rows[alike > 0].sort_values(["pair", "part"], ascending=[True, False], kind="stable")
    return rows.groupby("pair").head(PAPERS_SHOWN)[["pair", "paper"]]
