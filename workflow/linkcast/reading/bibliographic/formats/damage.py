"""What a reader says of a file that it cannot take."""

from linkcast.errors import InputError

NO_END = "the record that begins here has no end, as if the file were cut short"
NO_START = "this field belongs to no record, as if the start of one were lost"
STRAY = "this line neither has a tag nor continues a field"


class NoPapers(InputError):
    """The file holds no records, or something else, which is harmless in a folder of exports."""


class EmptyPage(NoPapers):
    """An API ends a query with a page of no works, which is harmless beside any other file."""


def damaged(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}, line {line}: {cause}. Mend or delete it, or export the file again")


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def with_newlines(text: str) -> str:
    """Lines may end in a carriage return alone. One before a line feed is mere white space."""
    return text if "\n" in text[:10_000].strip() else text.replace("\r\n", "\n").replace("\r", "\n")
