"""The tables in a user's files, folders and zip archives, with an account of what was left out."""

import re
import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from gzip import GzipFile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from linkcast.errors import InputError
from linkcast.locations import visible_files
from linkcast.reading.bibliographic.formats.damage import EmptyPage, NoPapers
from linkcast.reading.bibliographic.formats.recognition import parse
from linkcast.reading.endings import PARQUET, WORKBOOK, ending
from linkcast.reading.files import HARMLESS_BYTES, MAX_BYTES, MAX_RATIO
from linkcast.reading.records import Facts, Notes
from linkcast.reading.tables.columns import Columns
from linkcast.reading.tables.table import Table
from linkcast.reading.tables.table_files import read_table

MAX_MEMBERS, MAX_DEPTH, MAX_NAMED = 10_000, 2, 10
# What is passed over unopened: a system's own files, notes to the reader, full texts and pictures.
CLUTTER = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.(?![./])|~\$)|(?:^|/)(?:(?:read_? ?me|licen[cs]e)(?:\.\w+)?|thumbs\.db"
    r"|desktop\.ini|Icon\r)$|\.(?:pdf|docx?|odt|rtf|pptx?|md|html?|png|jpe?g|gif|svg|tiff?|bak|sav"
    r"|tex|bst|aux|log|py|r|rmd|ipynb)$",
    re.IGNORECASE,
)
EXPORTS = (".ris", ".bib", ".bibtex", ".nbib", ".ciw", ".enw")  # are never taken for clutter
PACKED = (".xz", ".bz2", ".zst", ".7z", ".rar", ".tar", ".tgz")
TEXT = ("", ".txt", ".csv", ".tsv", ".tab", ".xml", ".json", ".jsonl", ".ndjson", ".medline")
OPENED = (".zip", *TEXT, *EXPORTS, *PARQUET, *WORKBOOK)
UNPACKING_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
EMPTY, CLUTTERED = "Pages without works, skipped", "Files that are not exports, skipped"


@dataclass
class Collection:
    columns: Columns
    encoding: str | None
    tables: list[Table] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    room: int = 0  # the bytes that the archive being read may yet unpack to

    def read(self, paths: Iterable[Path]) -> Collection:
        empty = None
        for path in paths:
            before = len(self.tables), len(self.skipped[EMPTY])
            try:
                self._add(path, str(path), 0)
            except EmptyPage as error:
                self.skipped[EMPTY].append(path.name)
                empty = error
            if before == (len(self.tables), len(self.skipped[EMPTY])):
                left_out = _listed(self.skipped[CLUTTERED]) or "no files"
                raise InputError(f"{path}: holds no export or table of papers, but {left_out}")
        if not self.tables:
            raise empty or InputError(f"{_listed(self.skipped[EMPTY])}: holds no works")
        return self

    @property
    def notes(self) -> Notes:
        return {note: len(names) for note, names in self.skipped.items()}

    @property
    def facts(self) -> Facts:
        return {"Files skipped": _listed(names)} if (names := self.skipped.get(CLUTTERED)) else {}

    def _add(self, path: Path, name: str, depth: int) -> None:
        """`name` is the user's for the file, which may have been unpacked to `path`."""
        if path.is_dir():
            for file in visible_files(path):
                inner = file.relative_to(path).as_posix()
                if self._is_opened(inner, name):
                    self._add_member(file, inner, name, depth)
        elif ending(path) == ".zip" and path.is_file():
            self._add_archive(path, name, depth)
        else:
            try:
                table = read_table(path, self.columns, parse, self.encoding)
            except InputError as error:
                raise type(error)(str(error).replace(str(path), name)) from None
            self.tables.append(replace(table, name=table.name.replace(str(path), name)))

    def _is_opened(self, inner: str, outer: str) -> bool:
        kind = ending(Path(inner))
        if CLUTTER.search(inner):
            self.skipped[CLUTTERED].append(inner)
        elif kind in PACKED:
            raise InputError(f"{outer}/{inner}: only zip and gzip are unpacked. Unpack it first")
        elif kind not in OPENED:
            self._pass_over(inner, f"{outer}/{inner}: its ending is not that of an export")
        else:
            return True
        return False

    def _add_member(self, path: Path, inner: str, outer: str, depth: int) -> None:
        try:
            if not path.stat().st_size:
                raise NoPapers(f"{outer}/{inner}: the file is empty")
            self._add(path, f"{outer}/{inner}", depth)
        except EmptyPage:
            self.skipped[EMPTY].append(inner)
        except NoPapers as error:
            if ending(path) in EXPORTS:
                raise InputError(str(error)) from None
            self._pass_over(inner, str(error))

    def _pass_over(self, inner: str, why: str) -> None:
        warnings.warn(f"skipped {why}", stacklevel=2)
        self.skipped[CLUTTERED].append(inner)

    def _add_archive(self, path: Path, name: str, depth: int) -> None:
        """Each member in turn goes to a temporary file, whose name the archive cannot choose."""
        if depth >= MAX_DEPTH:
            raise InputError(
                f"{name}: lies in more than the limit of {MAX_DEPTH - 1} other archive"
            )
        if not depth:
            self.room = min(MAX_BYTES, max(HARMLESS_BYTES, MAX_RATIO * path.stat().st_size))
        place = name
        try:
            with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
                for inner, member in self._members(archive, name).items():
                    place, file = f"{name}/{inner}", Path(folder, f"member{ending(Path(inner))}")
                    with archive.open(member) as stream:
                        is_packed = inner.lower().endswith(".gz")
                        self._unpack(GzipFile(fileobj=stream) if is_packed else stream, file, name)
                    self._add_member(file, inner, name, depth + 1)
        except InputError:
            raise
        except UNPACKING_FAULTS as error:
            raise InputError(
                f"{place}: is damaged or cut short, and cannot be unpacked: {error}"
            ) from None

    def _members(self, archive: zipfile.ZipFile, name: str) -> dict[str, zipfile.ZipInfo]:
        files = [member for member in archive.infolist() if not member.is_dir()]
        if len(files) > MAX_MEMBERS:
            raise InputError(f"{name}: holds more than the limit of {MAX_MEMBERS:,} files")
        members = {}
        for member in sorted(files, key=lambda member: member.filename):
            inner = str(PurePosixPath(member.filename.replace("\\", "/")))
            if self._is_opened(inner, name):
                if member.flag_bits & 1 or member.compress_type not in (0, zipfile.ZIP_DEFLATED):
                    raise InputError(
                        f"{name}/{inner}: is encrypted, or not deflated. Unpack it first"
                    )
                while inner in members:  # an archive may hold one name twice
                    inner = f"./{inner}"
                members[inner] = member
        self._require_room(sum(member.file_size for member in members.values()), name)
        return members

    def _unpack(self, stream: IO[bytes] | GzipFile, file: Path, name: str) -> None:
        with file.open("wb") as copy:
            while chunk := stream.read(1 << 22):
                self._require_room(len(chunk), name)
                self.room -= copy.write(chunk)

    def _require_room(self, size: int, name: str) -> None:
        if size > self.room:
            raise InputError(
                f"{name}: unpacks to more than the limit of {MAX_BYTES >> 30} GiB, or of "
                f"{MAX_RATIO} times its size. If you trust it, unpack it first"
            )


def _listed(names: list[str]) -> str:
    more = len(names) - MAX_NAMED
    visible_first = sorted(names, key=lambda name: bool(re.search(r"(^|/)[._]", name)))
    return ", ".join(visible_first[:MAX_NAMED]) + f" and {more:,} more" * (more > 0)
