"""Nouns and verbs in their forms, and counts in words."""

import re
from dataclasses import dataclass
from typing import Self

IRREGULAR = {"person": "people", "child": "children", "species": "species", "series": "series"}


def plural(noun: str) -> str:
    if noun in IRREGULAR:
        return IRREGULAR[noun]
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(s|x|z|ch|sh)$", noun) else "s")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the later letters as they are."""
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @classmethod
    def of(cls, forms: str) -> Self:
        """From "author", or from "mouse/mice"."""
        one, _, many = (part.strip() for part in forms.partition("/"))
        return cls(one, many or plural(one))

    @property
    def a(self) -> str:
        """With its article, as in "an author" and "a user"."""
        has_vowel = re.match("(?!us[ae]|uni|eu)[aeiou]", self.one, re.IGNORECASE)
        return f"{'an' if has_vowel else 'a'} {self.one}"

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"

    def __str__(self) -> str:
        return self.one


@dataclass(frozen=True)
class Verb:
    base: str
    past: str

    @classmethod
    def of(cls, forms: str) -> Self:
        """From "link to", or from "write to/wrote to"."""
        base, _, past = (part.strip() for part in forms.partition("/"))
        first, space, rest = base.partition(" ")
        stem = re.sub("(?<=[^aeiou])y$", "i", first.removesuffix("e"))
        return cls(base, past or f"{stem}ed{space}{rest}")

    def __str__(self) -> str:
        return self.base
