"""Where a sentence encoder's files are. This imports no torch, so a wrong name fails at once."""

from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from linkcast.errors import InputError

LIBRARIES = ("sentence-transformers", "transformers", "torch")
SAFE_RELEASE = 6  # before which sentence-transformers ran the code in a model's folder
MARKS = ("modules.json", "config.json")  # a model has at least one of these files


def resolved(name: str) -> str:
    """A folder's absolute path, or a model's full name on the Hugging Face Hub."""
    path = Path(name).expanduser()
    if path.exists() or name.startswith((".", "~")) or name.count("/") > 1:
        return str(path.absolute())
    return name if "/" in name else f"sentence-transformers/{name}"


def encoder_versions() -> list[str]:
    try:
        versions = [version(name) for name in LIBRARIES]
    except PackageNotFoundError:
        versions = ["0"]
    if int(versions[0].partition(".")[0]) < SAFE_RELEASE:
        raise InputError(
            f"an encoder needs sentence-transformers {SAFE_RELEASE} or later. "
            "Install linkcast's extra: pip install '.[encoder]' in its checkout"
        )
    return versions


def revision(name: str) -> str | None:
    """A Hub model's commit, as last seen if it has been, or None for a folder."""
    encoder_versions()
    if (folder := Path(name)).is_absolute():
        if not any((folder / mark).is_file() for mark in MARKS):
            cause = f"holds no {' or '.join(MARKS)}" if folder.is_dir() else "is no folder"
            raise InputError(f"encoder: {name} {cause}. Give the folder of a saved model")
        return None
    from huggingface_hub import resolve_revision

    for is_offline in (True, False):
        try:
            return resolve_revision(name, local_files_only=is_offline).resolved
        except Exception as error:  # the Hub's client has many, with no common base
            cause = first_line(error)
    raise InputError(
        f"encoder: {name} is no folder, and no model that the Hugging Face Hub serves. Check "
        f"the name, as in sentence-transformers/all-MiniLM-L6-v2, and the connection ({cause})"
    )


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
