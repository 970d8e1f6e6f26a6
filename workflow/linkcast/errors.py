"""Errors whose message is all that a user needs: they are shown without a traceback."""

import errno
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

NO_ROOM, NO_RIGHT = (
    {errno.ENOSPC, errno.EDQUOT, errno.EFBIG},
    {errno.EACCES, errno.EPERM, errno.EROFS},
)


class InputError(ValueError):
    """A file, a setting or an argument is wrong."""


class NotApplicable(InputError):
    """The data does not support this step. A run reports that and goes on without it."""


def unknown(kind: str, name: object, known: Iterable[object], *, few: bool = True) -> InputError:
    """Name what was not found, with the nearest known name or, if they are `few`, all of them."""
    from difflib import get_close_matches

    names = {str(option): option for option in known}
    message = f"unknown {kind} {name!r}."
    if nearest := get_close_matches(str(name), names, n=1):
        return InputError(f"{message} Did you mean {names[nearest[0]]!r}?")
    return InputError(f"{message} Known: {', '.join(names)}." if few and names else message)


def trouble_writing(error: BaseException) -> str | None:
    """In plain words, if that is what the error means."""
    if isinstance(error, OSError) and error.errno in NO_ROOM | NO_RIGHT:
        advice = "Make room and run it again" if error.errno in NO_ROOM else "Check its permissions"
        return f"cannot write {error.filename or 'a file'}: {os.strerror(error.errno)}. {advice}"
    return None


def in_words(error: BaseException) -> str:
    return trouble_writing(error) or str(error)


def one_line_warning(message: Warning | str, *_: object, **__: object) -> str:
    """For `warnings.formatwarning` in a command, whose user has no use for a line of source."""
    return f"linkcast: warning: {message}\n"


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")
