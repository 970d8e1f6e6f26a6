"""Bytes as text: UTF-8 if they are, or else in the encoding that the user or chardet names."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from linkcast.errors import InputError

# What spreadsheets and editors save. Each further candidate makes short files harder to tell.
CANDIDATES = (
    *(f"cp{number}" for number in (*range(1250, 1258), 850, 874, 932, 949)),
    *("gb18030", "big5", "euc_jp", "iso8859_2", "koi8_r", "mac_roman"),
    *("utf-16-le", "utf-16-be"),
)
MARKS = {  # UTF-32's begins like UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
SAMPLE_BYTES = 200_000
# A reading is plausible with this share of the best one's confidence. The shares were tuned on
# generated lists of names in 25 pairs of language and encoding, of 1 to 500 rows.
FEW_WORDS, PLAUSIBLE_IF_FEW, PLAUSIBLE, PLAUSIBLE_IF_WESTERN = 20, 0.7, 0.95, 0.8
NOT_WESTERN = re.compile("[ðýþÐÝÞ³¹]")  # Turkish and Polish letters, read as Windows-1252
PUNCTUATION = frozenset("\xa0–—‘’“”…•©®°€£")  # of which chardet's models of languages know little
UTF8_SHARE = 0.25  # of the runs of bytes above 127; in other encodings, few are valid UTF-8


def decoded(content: bytes, path: Path, encoding: str | None = None) -> str:
    """A file that shows itself to be Unicode is read so, as one `encoding` serves all the files."""
    check_encoding(encoding)
    encoding = next((MARKS[mark] for mark in MARKS if content.startswith(mark)), encoding)
    if not _is_wide(content) and not (encoding and content.isascii()):
        with suppress(UnicodeDecodeError):
            return content.decode()
    encoding = encoding or _detected(content, path)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding, "replace")
        line = 1 + max(before.count("\n"), before.count("\r"))
        start = "".join(before[-30:].splitlines(keepends=True)[-1:]).strip()
        raise InputError(
            f"{path}, line {line}: the byte 0x{content[error.start]:02X} after {start!r} is not "
            f"valid {encoding.upper()}. Retype that character. If all the file is in another "
            "encoding, name it with --encoding"
        ) from None


def check_encoding(encoding: str | None) -> None:
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except LookupError, ValueError:
        raise InputError(
            f"unknown encoding {encoding!r}. Give one of Python's names, such as utf-8, "
            "windows-1250, windows-1251, gbk or shift_jis"
        ) from None


def _is_wide(content: bytes) -> bool:
    """UTF-16 without a mark is valid UTF-8, in which every other character is zero."""
    return b"\0" in content[:100]


def _detected(content: bytes, path: Path) -> str:
    import chardet

    sample = content[:SAMPLE_BYTES] if _is_wide(content) else _lines_beyond_ascii(content)
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(run.decode(errors="ignore").encode() == run for run in runs) > UTF8_SHARE * len(runs):
        return "utf-8"  # with stray bytes, for which another encoding would garble all the rest
    ranked = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=CANDIDATES
    )
    if not ranked[0]["encoding"]:
        raise InputError(f"{path}: this is not a text table. Save it as CSV in UTF-8")
    best = ranked[0]["confidence"] or 1
    shares = {each["encoding"]: each["confidence"] / best for each in ranked if each["encoding"]}
    return _only_plausible(shares, sample, path)


def _lines_beyond_ascii(content: bytes) -> bytes:
    """They alone tell encodings apart, and the first may lie deep in the file."""
    lines = dict.fromkeys(line for line in content.splitlines() if not line.isascii())
    return b"\n".join(lines)[:SAMPLE_BYTES]


def _only_plausible(shares: dict[str, float], sample: bytes, path: Path) -> str:
    """chardet always names an encoding, even where a few accents fit several."""
    texts = {name: sample.decode(name, "replace") for name in shares}
    best = next(iter(shares))
    if "cp1252" in texts and _is_western(texts["cp1252"], texts[best], shares["cp1252"]):
        return "cp1252"
    words = _words(texts[best])
    least = PLAUSIBLE_IF_FEW if len(words) < FEW_WORDS else PLAUSIBLE
    for rival, text in texts.items():
        if shares[rival] >= least and text != texts[best]:
            one, other = next(
                (pair for pair in zip(words, _words(text), strict=False) if pair[0] != pair[1]),
                (texts[best], text),
            )
            raise InputError(
                f"{path}: is not UTF-8, and its encoding is unclear: it has {one[:40]!r} in "
                f"{best}, and {other[:40]!r} in {rival}. Give --encoding {best}, "
                f"--encoding {rival} or another, or save it as UTF-8"
            )
    return best


def _is_western(text: str, best: str, share: float) -> bool:
    """Windows-1252 is by far the most common of the candidates, so it wins a near tie."""
    if PUNCTUATION.issuperset(character for character in set(text) if not character.isascii()):
        return True
    return not NOT_WESTERN.search(text) and (text == best or share >= PLAUSIBLE_IF_WESTERN)


def _words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(re.split(r'[\s,;"]', text)) if not word.isascii()]
