"""predictions.xlsx: the lists and the top pairs, with how they were made and how far they hold."""

import io
from collections.abc import Iterator, Mapping
from datetime import datetime
from math import ceil, isfinite
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from linkcast import __version__
from linkcast.graph.graph import SOURCE_KIND, TARGET_KIND
from linkcast.graph.pairs import ENDS
from linkcast.plurals import capitalized
from linkcast.report.run_summary import Run
from linkcast.report.top_pairs import top_pairs

MAX_ROWS = 150_000  # of a sheet. Excel's limit is 1,048,576, which would take minutes to write
TOP_PAIRS = 1000
ATTRIBUTES = 4  # of each end, on the sheet of top pairs. The lists have the first
VALUES_A_CELL = 5
CREATED = datetime(2000, 1, 1)  # not the time of writing, so that equal results are equal files
WIDTH, REASON_WIDTH, ABOUT_WIDTH = 28, 100, 85  # in characters
LINE_HEIGHT, MAX_HEIGHT = 15, 409  # in points; the second is Excel's limit
WRAPPING_SLACK = 1.2  # as a line ends before a word that does not fit
WHY, PROBABILITY = "Why", "Probability"

type Sheet = list[tuple[str, pd.Series]]  # titles and columns; two titles may be the same


def workbook(run: Run) -> bytes:
    tables = _Tables(run)
    sheets = tables.sheets()
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"title": run.headline.title, "created": CREATED})
        _write_about(book, dict(_about(run, tables.notes)))
        for name, columns in sheets.items():
            _write_table(book, name, columns)
    return content.getvalue()


class _Tables:
    """The sheets of pairs. Making them leaves a note on each."""

    def __init__(self, run: Run) -> None:
        self.run, self.notes = run, list[str]()

    def sheets(self) -> dict[str, Sheet]:
        run, terms = self.run, self.run.terms
        best = top_pairs(run, TOP_PAIRS)
        self.notes.append(f"Top pairs: the {len(best):,} highest scores in all the lists.")
        found = {"Top pairs": self._pairs(best, ATTRIBUTES)}
        for kind, name in ((SOURCE_KIND, "Lists"), (TARGET_KIND, "Reverse lists")):
            listed = run.predictions[run.graph.kinds[run.predictions["source"]] == kind]
            if len(listed) or kind == SOURCE_KIND:
                rows, cut = _first_places(listed)
                self.notes.append(f"{name}: each {terms.of_kind(kind)}'s suggestions.{cut}")
                found[name] = self._pairs(rows, 1, kind)
                found[name].insert(1, ("Place", rows["rank"]))
        if run.quiet is not None:
            cut = _cut(len(run.quiet), "quiet.csv")
            self.notes.append(f"Going quiet: the ties that are likeliest to have no link.{cut}")
            found["Going quiet"] = self._pairs(run.quiet[:MAX_ROWS], 1, of=" of no link")
        if run.since:
            found |= self._since(run.since.came_true, run.since.new)
        if run.ranking:
            self.notes.append("Methods: each method's figures in the test, with 95% ranges.")
            found["Methods"] = self._methods()
        return found

    def _pairs(
        self, pairs: pd.DataFrame, attributes: int, kind: int = SOURCE_KIND, of: str = ""
    ) -> Sheet:
        """From `source` and `target` by position, `score` and `reason`."""
        graph, titles = self.run.graph, self._titles(kind)
        columns = [(titles[end], pd.Series(graph.labels[pairs[end]])) for end in ENDS]
        columns.append((PROBABILITY + of if self.run.is_probability else "Score", pairs["score"]))
        columns.append((WHY, pairs["reason"]))
        for own in self.run.groupings[1 : 1 + attributes]:  # the first is by community
            for end in ENDS:
                if (cells := own.as_text(pairs[end].to_numpy(), VALUES_A_CELL)).notna().any():
                    columns.append((f"{titles[end]}: {own.name}", cells))
        if not graph.labels.equals(graph.nodes):
            columns += [(f"{titles[end]}: id", pd.Series(graph.nodes[pairs[end]])) for end in ENDS]
        return columns

    def _titles(self, kind: int = SOURCE_KIND) -> dict[str, str]:
        one, other = (self.run.terms.of_kind(each).one for each in (kind, 1 - kind))
        return {
            "source": capitalized(one),
            "target": capitalized(f"{'other ' * (one == other)}{other}"),
        }

    def _since(self, came_true: pd.DataFrame, new: pd.DataFrame) -> dict[str, Sheet]:
        self.notes += [
            f"Came true: of the earlier run's suggestions.{_cut(len(came_true), 'since.csv')}",
            f"New: the suggestions that the earlier run lacked.{_cut(len(new), 'since.csv')}",
        ]
        graph, came_true, new = self.run.graph, came_true[:MAX_ROWS], new[:MAX_ROWS]
        source, target = graph.locate_pairs(new)
        new = pd.DataFrame({"source": source, "target": target}).merge(self.run.predictions)
        ends = zip(self._titles().values(), graph.locate_pairs(came_true), strict=True)
        titles = {"status": "Outcome", "linked": "When"}
        titles |= {"earlier_rank": "Earlier place", "earlier_score": "Earlier score"}
        outcomes = [(title, pd.Series(graph.labels[nodes])) for title, nodes in ends]
        outcomes += [(title, came_true[column]) for column, title in titles.items()]
        return {"Came true": outcomes, "New": self._pairs(new, 1)}

    def _methods(self) -> Sheet:
        run = self.run
        metrics = run.evaluation.metrics.set_index(["metric", "method"])
        columns = [("Method", pd.Series(run.ranking))]
        for key, title in run.shown_titles.items():
            own = metrics.loc[key].loc[run.ranking]
            columns += [(title, own["value"]), ("from", own["low"]), ("to", own["high"])]
        return columns


def _first_places(listed: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """As many places of every list as a sheet holds; if not even one, the highest first places."""
    if len(listed) <= MAX_ROWS:
        return listed, ""
    places = int((np.bincount(listed["rank"]).cumsum() <= MAX_ROWS).sum()) - 1
    kept = listed[listed["rank"] <= max(places, 1)]
    kept = kept.loc[kept["score"].nlargest(MAX_ROWS).index.sort_values()]
    which = f"each list down to place {places}" if places else "the best of the first places"
    return kept, _cut(len(listed), "predictions.csv", which)


def _cut(rows: int, file: str, which: str = "only the first") -> str:
    said = f" A sheet has up to {MAX_ROWS:,} rows, so it holds {which}. {file} has all {rows:,}."
    return said * (rows > MAX_ROWS)


def _about(run: Run, sheets: list[str]) -> Iterator[tuple[str, list[str]]]:
    headline, source = run.headline, run.source
    yield headline.title, [headline.question, headline.score]
    yield "How far to trust the lists", run.trust
    if run.since:
        yield "Since the earlier run", run.since.sentences
    protocol = "" if run.no_test else run.terms.reworded(str(run.evaluation.protocol))
    yield "How they were made", [
        f"{source['title']}: {headline.data}.",
        "The data is invented, and nothing in it is real." * bool(source.get("generated")),
        f"linkcast {__version__} made the lists from all of it with {run.best}, {run.why_best}.",
        f"The test: {protocol}." * bool(protocol),
        headline.verdict,
        *run.filters,
        *run.notices,
        f"{source.get('citation', '')} {source.get('terms', '')}".strip(),
    ]  # fmt: skip
    kept = "If you save changes in this file, the next run keeps it under another name."
    yield "The sheets", [*sheets, kept]


def _write_about(book: xlsxwriter.Workbook, sections: Mapping[str, list[str]]) -> None:
    sheet, row = book.add_worksheet("About"), 0
    heading = book.add_format({"bold": True, "font_size": 14})
    sheet.set_column(0, 0, ABOUT_WIDTH, book.add_format({"text_wrap": True, "valign": "top"}))
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    for title, sentences in sections.items():
        sheet.write_string(row, 0, title, heading)
        for sentence in filter(None, sentences):
            sheet.write_string(row := row + 1, 0, sentence)
            sheet.set_row(row, _height(len(sentence) / ABOUT_WIDTH))
        row += 2


def _write_table(book: xlsxwriter.Workbook, name: str, columns: Sheet) -> None:
    sheet, rows = book.add_worksheet(name), len(columns[0][1])
    heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
    for place, (title, cells) in enumerate(columns):
        is_text = _is_text(cells)
        # A text with a quote prefix is not taken for a formula or a date even when it is edited.
        style: dict[str, Any] = {"valign": "top", "quote_prefix": is_text}
        style["text_wrap"] = is_text and rows <= TOP_PAIRS
        if cells.dtype.kind == "f":
            style["num_format"] = "0.0#%" if title.startswith(PROBABILITY) else "0.000##"
        width = _width(title) if is_text else WIDTH / 2
        sheet.set_column(place, place, width, book.add_format(style))
        sheet.write_string(0, place, title, heading)
        for row, cell in enumerate(cells.to_numpy(object, na_value=None).tolist(), 1):
            if cell is None or cell == "":
                continue
            if is_text or not isfinite(cell):
                sheet.write_string(row, place, str(cell))
            else:
                sheet.write_number(row, place, cell)
    if rows <= TOP_PAIRS:
        widths = (
            (cells.astype("str").str.len(), _width(title))
            for title, cells in columns
            if _is_text(cells)
        )
        lines = np.fmax.reduce([length.to_numpy(float) / width for length, width in widths])
        for row, own in enumerate(lines.tolist(), 1):
            sheet.set_row(row, _height(own))
    sheet.set_row(0, _height(1))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, rows, len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)


def _is_text(cells: pd.Series) -> bool:
    return not pd.api.types.is_numeric_dtype(cells)


def _width(title: str) -> int:
    return REASON_WIDTH if title == WHY else WIDTH


def _height(lines: float) -> float:
    """For a text of so many full lines. LibreOffice does not work it out for itself."""
    return min(1 + LINE_HEIGHT * max(ceil(WRAPPING_SLACK * lines), 1), MAX_HEIGHT)
