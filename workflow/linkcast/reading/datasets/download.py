"""Downloads that appear whole and verified, or not at all."""

import gzip
import os
import tarfile
import time
import zlib
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory

from linkcast.errors import NotApplicable, trouble_writing
from linkcast.reading.datasets.registry import Dataset, is_filled

STALL_SECONDS = 30
PAUSE_SECONDS = 1, 3  # before the second and the third attempt
TRY_LATER = HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS
FAULTS = OSError, ValueError, EOFError, tarfile.TarError, zlib.error


def fetch(dataset: Dataset) -> None:
    """Download what is missing, from LINKCAST_MIRROR/<data set>/<file> if that is set."""
    if not dataset.missing():
        return
    from filelock import FileLock

    try:
        dataset.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(dataset.folder / ".lock"):
            for download in dataset.downloads:
                if dataset.missing():
                    _obtain(dataset, **download)
    except FAULTS as error:
        addresses = "".join(f"\n  {download['url']}" for download in dataset.downloads)
        raise NotApplicable(
            f"could not get the data set {dataset.name}: {error}\nDownload it from{addresses}\n"
            f"and put the files, as they are, in {dataset.folder}\n{dataset.terms}".strip()
        ) from None


def _obtain(dataset: Dataset, url: str, sha256: str | None = None, unpack: str = "") -> None:
    name = url.rsplit("/", 1)[1]
    if mirror := os.environ.get("LINKCAST_MIRROR"):
        url = f"{mirror.rstrip('/')}/{dataset.name}/{name}"
    with TemporaryDirectory(dir=dataset.folder, prefix=".partial-") as scratch:
        file = dataset.folder / name
        if not is_filled(file):
            file = _download(url, sha256, Path(scratch) / name)
            if not unpack:  # an archive to unpack is kept only as its content
                file.replace(dataset.folder / name)
        if unpack:
            with tarfile.open(file, "r|gz") as archive:
                archive.extractall(scratch, filter="data")
            content = Path(scratch) / unpack
            if missing := dataset.missing(content):
                raise ValueError(f"{name} does not hold {unpack}/{missing[0]}")
            _move_into(content, dataset.folder)


def _download(url: str, sha256: str | None, file: Path) -> Path:
    for pause in PAUSE_SECONDS:
        try:
            return _download_once(url, sha256, file)
        except FAULTS as error:
            if _is_final(error):
                raise
            file.unlink(missing_ok=True)
            time.sleep(pause)
    return _download_once(url, sha256, file)


def _download_once(url: str, sha256: str | None, file: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=STALL_SECONDS)
    pooch.retrieve(url, sha256, file.name, file.parent, downloader=downloader)
    if not is_filled(file):
        raise ValueError("the server's reply was empty")
    if not sha256:
        with gzip.open(file) as stream:
            stream.seek(0, os.SEEK_END)  # gzip compares its checksum at the very end
    return file


def _is_final(error: Exception) -> bool:
    """Whether asking again cannot help: the server has said no, or the file cannot be written."""
    response = getattr(error, "response", None)
    if response is None:
        return trouble_writing(error) is not None
    return 400 <= response.status_code < 500 and response.status_code not in TRY_LATER


def _move_into(source: Path, target: Path) -> None:
    """Whole folders move at once, and what the user already has stays."""
    for entry in source.iterdir():
        place = target / entry.name
        if place.is_dir() and entry.is_dir():
            _move_into(entry, place)
        elif not is_filled(place):
            entry.replace(place)
