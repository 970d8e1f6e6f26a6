"""The results of a run, in memory or from a folder."""

import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from linkcast.errors import InputError
from linkcast.forecasting.folders import POOL, TABLES, manifest, own_files, write_results
from linkcast.forecasting.reviewing import Reviewers, find_reviewers
from linkcast.graph.graph import Graph
from linkcast.methods.base import Method
from linkcast.methods.saving import MODEL, model_from
from linkcast.reading.frames import Frame
from linkcast.reading.tables.columns import Chosen
from linkcast.report.since import RANKS
from linkcast.storage import from_parquet

FRAME_HEIGHT = 800  # pixels of the report in a notebook


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `linkcast.forecast` and `linkcast.load` return. A notebook shows it as the report.

    Attributes:
        predictions: `source`, `target`, `rank`, `score`, `method` and `reason`.
        metrics: `method`, `metric`, `value`, `low` and `high`, from the test.
        differences: The same for each method less the chosen one, with paired intervals.
        quiet: With `predict="all"`, the ties that are likeliest to go quiet, in the columns of
            `predictions`. Otherwise None.
        since: With `since`, what has become of each suggestion of the earlier run, and which are
            new, as in `since.csv`. Otherwise None.
        trust: How far the lists can be trusted, in words.
        summary: All that `linkcast run` prints.
        model: The chosen method, fitted on all the data. None for a folder that stores no model.

    >>> import linkcast, networkx
    >>> result = linkcast.forecast(networkx.karate_club_graph(), ["adamic_adar"], top=2)
    >>> result.predictions.loc[0, ["source", "target", "method"]].tolist()
    [0, 33, 'adamic_adar']
    """

    predictions: pd.DataFrame
    metrics: pd.DataFrame
    differences: pd.DataFrame
    trust: str
    summary: str
    _model: Callable[[], Method | None]
    _files: Callable[[], dict[str, bytes]]
    _about: Mapping[str, Any] = field(default_factory=dict)  # for the manifest
    quiet: pd.DataFrame | None = None
    since: pd.DataFrame | None = None

    @property
    def model(self) -> Method | None:
        return self._model()

    def save(self, folder: str | Path) -> None:
        """Write the files of `linkcast run`. Only the results of an earlier run are replaced."""
        results = {"summary": self.summary, "trust": self.trust, "files": self._files()}
        write_results(Path(folder).expanduser(), results, self._about)

    def reviewers(
        self,
        manuscripts: str | Path | Frame,
        top: int | None = None,
        max_load: int | None = None,
        coauthor_years: int | None = None,
        columns: Chosen = None,
        encoding: str | None = None,
    ) -> Reviewers:
        """Give each manuscript its best reviewers without a conflict, after a run on papers.

        Parameters:
            manuscripts: A file or a frame with `id` and `title`, and any of `abstract`, `authors`,
                `affiliations` and `keywords`.
            top: The reviewers for each. By default it is the run's `top`.
            max_load: The most manuscripts for one reviewer. By default there is no limit.
            coauthor_years: For how many years a joint paper is a conflict. By default five.
            columns: The columns' roles, as in "id=Number,authors=Names".
            encoding: That of the file. By default it is detected.

        >>> import linkcast, pandas as pd
        >>> result = linkcast.forecast(dataset="demo", methods=["jaccard"], min_papers=12)
        >>> new = pd.DataFrame({"id": [1, 2], "title": ["Parsing dialects", "Parsing speech"]})
        >>> result.reviewers(new, top=2, max_load=1).assignments["load"].tolist()
        [1, 1, 1, 1]
        """
        top = self._about["settings"]["top"] if top is None else top
        options = top, max_load, coauthor_years, columns, encoding
        return find_reviewers(self._files().get(POOL), "this result", manuscripts, *options)

    def __repr__(self) -> str:
        return self.summary.strip()

    def _repr_html_(self) -> str:
        page = html.escape(self._files()["report.html"].decode())
        style = f'style="width: 100%; height: {FRAME_HEIGHT}px; border: 0"'
        sandbox = 'sandbox="allow-scripts allow-downloads"'
        return f'<iframe title="report" {sandbox} {style} srcdoc="{page}"></iframe>'


def load(folder: str | Path) -> Result:
    """The results that `linkcast run` or `Result.save` wrote, with this or any earlier release.

    Parameters:
        folder: The one that holds `manifest.json`.

    >>> import linkcast, networkx, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     linkcast.forecast(networkx.karate_club_graph(), ["jaccard"]).save(folder)
    ...     linkcast.load(folder).model
    Jaccard(direction='both')
    """
    out = Path(folder).expanduser().absolute()
    about = manifest(out)
    if "predictions.parquet" not in about["files"]:
        raise InputError(f"{out}: holds a reproduction, which has no predictions")
    # Read now, so that a later run in the folder cannot mix its results with these.
    names = [name for name in about["files"] if name in own_files(out)]
    try:
        files = {name: (out / name).read_bytes() for name in names if (out / name).exists()}
        predictions, metrics, differences, quiet, since = (
            pd.read_parquet(pa.BufferReader(files[f"{name}.parquet"]))
            if name in TABLES or f"{name}.parquet" in files
            else None
            for name in ("predictions", "metrics", "differences", "quiet", "since")
        )
    except (KeyError, OSError, pa.ArrowException) as error:
        raise InputError(f"{out}: a result file is missing or damaged ({error})") from None

    content = files.get(f"model/{MODEL}", b"")
    saved = cache(lambda: from_parquet(content, str(out)))
    if content and not about.get("ids_are_text", True):  # as in Python, where they were made
        graph = saved()["graph"]
        predictions = _with_own_ids(predictions, graph)
        quiet = None if quiet is None else _with_own_ids(quiet, graph)

    @cache
    def model() -> Method | None:
        return model_from(saved(), str(out)) if content else None

    return Result(
        predictions,
        metrics,
        differences,
        trust=about.get("trust") or " ".join(about["summary"].rpartition("\n\n")[2].splitlines()),
        summary=about["summary"],
        _model=model,
        _files=lambda: files,
        _about={
            key: about[key] for key in about if key not in ("format", "summary", "trust", "files")
        },
        quiet=quiet,
        since=None if since is None else since.astype(RANKS),
    )


def _with_own_ids(pairs: pd.DataFrame, graph: Graph) -> pd.DataFrame:
    source, target = graph.with_text_ids().locate_pairs(pairs)
    return graph.named(pairs.assign(source=source, target=target))
