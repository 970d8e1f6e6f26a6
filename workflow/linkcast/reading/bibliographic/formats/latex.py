"""LaTeX as plain text."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

LETTER = r"(?:\{\s*(?:\\[ij]\b|\w)?\s*\}|\\[ij]\b ?|\w)"
# An accent with its letter, or another command alone. What is in braces after it stays as text.
TOKEN = re.compile(
    rf"""\{{\\[`'^"~=.]\}}\w|\\[`'^"~=.] ?{LETTER}|\\[bcdHkrtuv](?: +|(?=[{{\\])){LETTER}"""
    r"|\\[A-Za-z]+ ?|\\.|``|''|---?|(?<=[\w.])~(?=[^\W\d])|\$(?![\d\s])|(?<=\S)\$|[{}]"
)
HAS_TOKEN = re.compile(r"[\\{}$~`]|--|''")


def as_text(latex: str) -> str:
    r"""Exports leave % and & unescaped, so only single commands go to pylatexenc.

    >>> as_text(r"{M\"{u}ller} \& Pe\~na: 5% of \emph{Fran\c{c}ois}' $\beta$-moss")
    "Müller & Peña: 5% of François' β-moss"
    """
    if not HAS_TOKEN.search(latex):
        return latex
    return unicodedata.normalize("NFC", TOKEN.sub(lambda token: _token(token[0]), latex))


@lru_cache(1 << 12)
def _token(token: str) -> str:
    if token in "{}$":
        return ""
    if token in ("~", "\\\\"):
        return " "
    if token.startswith("{"):  # Web of Science writes {\"}u
        token = token[1:].replace("}", "", 1)
    try:
        text = _converter().latex_to_text(token.rstrip() + "{}{}" if token[1:].strip() else token)
    except Exception:  # pylatexenc fails in many ways on a command that lacks its arguments
        return ""
    # TeX drops the space after a command, which people mean as one unless a letter is made.
    is_spaced = token.endswith(" ") and text and not (text.isalpha() and text < "\u0370")
    return "" if "%s" in text else text + " " * bool(is_spaced and text.strip())


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
