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
    """The commit of a model on the Hub, or None for a folder. One that was used before is kept."""
    encoder_versions()
    if (folder := Path(name)).is_absolute():
        if not any((folder / mark).is_file() for mark in MARKS):
            cause = f"holds no {' or '.join(MARKS)}" if folder.is_dir() else "is no folder"
            raise InputError(f"encoder: {name} {cause}. Give the folder of a saved model")
        return None
    from huggingface_hub import hf_hub_download

    cause = ""
    for is_offline in (True, False):
        for mark in MARKS:
            try:
                return Path(hf_hub_download(name, mark, local_files_only=is_offline)).parent.name
            except Exception as error:  # the Hub's client has many, with no common base
                cause = str(error).strip().partition("\n")[0]
    raise InputError(
        f"encoder: {name} is no folder, and no model that the Hugging Face Hub serves. "
        f"Check the name, as in sentence-transformers/all-MiniLM-L6-v2. The Hub's client says: {cause}"
    )
