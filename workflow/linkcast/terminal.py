"""Users' text on a terminal."""


def printable(line: str) -> str:
    """With control characters written out, so that a name cannot steer the terminal."""
    if line.isprintable():
        return line
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)
