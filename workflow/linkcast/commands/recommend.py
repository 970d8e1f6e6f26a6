"""One list from a finished run. Without pandas and numba, whose imports take over a second."""

import textwrap
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from linkcast.errors import InputError
from linkcast.forecasting.folders import latest_run, manifest
from linkcast.terminal import printable

NEAR_NAMES, INDENT = 5, " " * 5
NEWCOMERS = "newcomers.parquet"
FOR_MANUSCRIPTS = ("max_load", "coauthor_years", "columns", "encoding")


def recommend(options: dict[str, Any]) -> str:
    run = latest_run(options.get("out"))
    about = manifest(run)
    if "predictions.parquet" not in about["files"]:
        raise InputError(f"{run}: this run made no predictions. Name another with --out")
    top = options.get("top", about["settings"]["top"])
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    if "manuscripts" in options:
        if "attribute" in options:
            raise InputError("--attribute describes a newcomer, so give it without --manuscripts")
        from linkcast.commands.by_manuscripts import reviewers_for

        reviewing = {key: options[key] for key in FOR_MANUSCRIPTS if key in options}
        return reviewers_for(options["manuscripts"], run, about["files"], top, reviewing)
    for key in filter(options.__contains__, FOR_MANUSCRIPTS):
        raise InputError(f"--{key.replace('_', '-')} goes with --manuscripts")
    try:
        if "text" in options or "attribute" in options:
            lines = _for_newcomer(options, run, top)
        else:
            lines = _for_node(unicodedata.normalize("NFC", options["node"]), run, about, top)
    except pa.ArrowException as error:
        raise InputError(f"{run}: a result file is damaged ({error}). Run linkcast again") from None
    return "\n".join(map(printable, lines))


def _for_newcomer(options: dict[str, Any], run: Path, top: int) -> list[str]:
    from linkcast.commands.by_text import rank_for_newcomer

    if options["node"] is not None:
        raise InputError("--attribute describes a newcomer, so give it without a node")
    text, attributes = options.get("text"), options.get("attribute", [])
    rows, notes = rank_for_newcomer(text, attributes, run, top)
    by = " and ".join(["text"] * (text is not None) + ["attributes"] * bool(attributes))
    return [f"For {text or 'a newcomer'}, by {by} ({run})", *_listed(rows), *notes]


def _for_node(node: str, run: Path, about: dict[str, Any], top: int) -> list[str]:
    rows, lines = _rows_of(node, run / "predictions.parquet"), []
    if rows:
        lines += [
            f"For {_called(rows[0], 'source')}, from {rows[0]['method']} ({run})",
            *_listed(rows[:top]),
        ]
        if top > len(rows) == about["settings"]["top"]:
            lines += [f"The run kept {len(rows)} a node. For more, run it again with --top {top}."]
        if "question" in about:  # which earlier releases lack
            lines += textwrap.wrap(about["question"]["period"], 100)
    if NEWCOMERS in about["files"] and (rows := _rows_of(node, run / NEWCOMERS)):
        lines += [f"For {node}, as a newcomer without links ({run})", *_listed(rows[:top])]
    if lines:
        return lines

    lists = pq.ParquetFile(run / "predictions.parquet")
    ids = {}
    if "source_label" in lists.schema.names:
        ids = dict(zip(*lists.read(["source_label", "source"]).to_pydict().values(), strict=True))
    if ids.get(node, node) != node:
        return _for_node(ids[node], run, about, top)
    nodes = run / "model" / "nodes.parquet"
    path, column = (nodes, "node") if nodes.exists() else (run / "predictions.parquet", "source")
    names = list(dict.fromkeys(pq.ParquetFile(path).read([column]).column(0).to_pylist()))
    if node in names:
        return [f"{node} has no list: a filter left it out, or it has no candidates ({run})"]
    near = " or ".join(map(repr, _near(node, list(dict.fromkeys([*names, *ids])))))
    raise InputError(f"unknown node {node!r} in {run}." + f" Did you mean {near}?" * bool(near))


def _listed(rows: list[dict[str, Any]]) -> Iterator[str]:
    for rank, row in enumerate(rows, 1):
        yield f"{rank:>3}. {_called(row, 'target')}  (score {row['score']:.3g})"
        yield from textwrap.wrap(
            row["reason"], 100, initial_indent=INDENT, subsequent_indent=INDENT
        )


def _called(row: dict[str, Any], end: str) -> str:
    label = row.get(f"{end}_label", row[end])
    return label if row[end] in label else f"{label} [{row[end]}]"


def _rows_of(node: str, path: Path) -> list[dict[str, Any]]:
    file = pq.ParquetFile(path)
    rows = []
    for group in range(file.num_row_groups):
        span = file.metadata.row_group(group).column(0).statistics
        if span and span.has_min_max and not span.min <= node <= span.max:
            continue
        table = file.read_row_group(group)
        sources = table["source"].to_pylist()
        if node in sources:
            rows += table.slice(sources.index(node), sources.count(node)).to_pylist()
    return rows


def _near(typed: str, names: list[str]) -> list[str]:
    """Names with all the typed words, in any order and case; then those spelled alike."""
    words = _words(typed)
    # Comparing spellings is slow, so only names that share three letters in a row are compared.
    pieces = {word[start : start + 3] for word in words for start in range(max(len(word) - 2, 1))}
    plain = {name: " ".join(_words(name)) for name in names}
    overlap = {name: sum(piece in plain[name] for piece in pieces) for name in names}
    likely = sorted(names, key=overlap.__getitem__, reverse=True)[:500]
    containing = [name for name in likely if words and all(word in plain[name] for word in words)]
    by_spelling = {plain[name]: name for name in likely}
    alike = get_close_matches(" ".join(words), by_spelling, NEAR_NAMES)
    spaced = [name for name in names if name.replace(" ", "") == typed.replace(" ", "")]
    found = [*spaced, *sorted(containing, key=len), *map(by_spelling.__getitem__, alike)]
    return list(dict.fromkeys(found))[:NEAR_NAMES]


def _words(name: str) -> list[str]:
    return sorted(unicodedata.normalize("NFKD", name).casefold().translate(UNMARKED).split())


UNMARKED = dict.fromkeys(range(0x300, 0x370)) | {ord(","): " ", ord("."): " "}
