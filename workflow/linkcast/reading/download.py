"""Downloads that appear whole and verified, or not at all."""

import gzip
import os
import tarfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from linkcast.errors import InputError
from linkcast.reading.datasets import Dataset

STALL_SECONDS = 30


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
    except (OSError, ValueError, EOFError, tarfile.TarError, zlib.error) as error:
        addresses = "".join(f"\n  {download['url']}" for download in dataset.downloads)
        raise InputError(
            f"could not get the data set {dataset.name}: {error}\nDownload it from{addresses}\n"
            f"and put the files, as they are, in {dataset.folder}\nTerms: {dataset.terms}"
        ) from None


def _obtain(dataset: Dataset, url: str, sha256: str | None = None, unpack: str = "") -> None:
    name = url.rsplit("/", 1)[1]
    if mirror := os.environ.get("LINKCAST_MIRROR"):
        url = f"{mirror.rstrip('/')}/{dataset.name}/{name}"
    with TemporaryDirectory(dir=dataset.folder, prefix=".partial-") as scratch:
        file = dataset.folder / name
        if not file.exists():
            # An archive is kept only as its unpacked content, once that has proved whole.
            file = _download(url, sha256, Path(scratch) / name if unpack else file)
        if unpack:
            _unpack(file, Path(scratch))
            content = Path(scratch) / unpack
            if missing := dataset.missing(content):
                raise ValueError(f"{name} does not hold {unpack}/{missing[0]}")
            _move_into(content, dataset.folder)


def _download(url: str, sha256: str | None, file: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=STALL_SECONDS)
    return Path(pooch.retrieve(url, sha256, file.name, file.parent, downloader=downloader))


def _unpack(archive: Path, folder: Path) -> None:
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
        members.extractall(folder, filter="data")
        stream.read()  # gzip compares its checksum only at the very end


def _move_into(source: Path, target: Path) -> None:
    """Whole folders move at once, and what the user already has stays."""
    for entry in source.iterdir():
        if not (target / entry.name).exists():
            entry.rename(target / entry.name)
        elif entry.is_dir():
            _move_into(entry, target / entry.name)
