"""The keys that the spellings of a keyword share, and those of a venue."""

import re
from functools import lru_cache

import pandas as pd
import simplemma

from linkcast.reading.bibliographic.names import letters

BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
# C, C++ and C# are three languages, and 1.5 is not 15.
WORD = re.compile(r"[^\W_]+(?:(?<=\d)\.\d+)*(?:\+\+|[+#](?!\w))?")
ACRONYM = re.compile(r"[A-Z][A-Za-z]+[A-Z]s?")  # two letters would fit too many keywords
NO_PLURALS = {"aids", "news", "windows", "mems"}  # as keywords of their own
NO_KEYWORDS = {"", "na", "none", "null", "nan", "nokeyword", "notavailable"}
# What tells one year's meeting from the next.
EDITION = re.compile(
    r"\b(?:19|20)\d\d\b|['’]\d\d\b|\b\d+(?:st|nd|rd|th)\b|\bproceedings(?: of)?(?: the)?\b"
    r"|\b(?:(?:twenty|thirty|forty|fifty)[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin"
    r"|ten|eleven|twelf|\w+teen|\w+tie)th)\b|,? vols? [\w -]+",
    re.IGNORECASE,
)
MEETING = re.compile(r"\b(?:conf|symp|workshop|congress|meeting|(?:19|20)\d\d\b)", re.IGNORECASE)


def split_abbreviation(keyword: str) -> tuple[str, str]:
    """The keyword without its abbreviation, and that. Other brackets are part of the keyword.

    >>> split_abbreviation("Internet of Things (IoT)"), split_abbreviation("Java (island)")
    (('Internet of Things', 'IoT'), ('Java (island)', ''))
    """
    for found in BRACKETED.finditer(keyword):
        before, inside, after = keyword[: found.start()], found[1].strip(), keyword[found.end() :]
        for long, short in ((before, inside), (inside, before)):
            if _abbreviates(short, long):
                return long + after, "" if after else short
    return keyword, ""


def _abbreviates(short: str, long: str) -> bool:
    """Its letters are in the long form in their order, as Schwartz and Hearst (2003) ask."""
    own, full = letters(short).removesuffix("s"), letters(long)
    if len(own) < 2 or len(short.split()) > 2 or 2 * len(own) > len(full):
        return False
    remaining, initials = iter(full), {word[0] for word in WORD.findall(long.lower())}
    is_in_order = own[0] in initials and all(letter in remaining for letter in own)
    return is_in_order or (short.isupper() and len(initials) > 1 and own[-1] in initials)  # 5G, XAI


def keyword_key(keyword: str) -> str:
    """Without case, accents, spaces, hyphens, plurals and British endings; "" if it is none.

    >>> keyword_key("Case-Studies") == keyword_key("case study")
    True
    """
    found = WORD.findall(keyword.replace("&", " and "))
    is_whole = len(found) == 1 and found[0].lower() in NO_PLURALS
    key = found[0].lower() if is_whole else "".join(map(_singular, found))
    return "" if key in NO_KEYWORDS else key


@lru_cache(1 << 18)
def _singular(written: str) -> str:
    word = letters(written) if written.isalnum() else written.lower()
    word = re.sub(r"(?<=\w{3})is(?=ation|e[dsr]?$|ing$)", "iz", word)
    word = re.sub(r"(?<=behavi|neighb)our|(?<=col|tum|lab)our", "or", word)
    if re.fullmatch(r"[A-Z]{2,}s", written):  # APs, but not GPS
        return word[:-1]
    if len(word) < 4 or not word.isalpha() or word.endswith(("ing", "ed", "er", "est")):
        return word
    if simplemma.is_known(word, lang="en"):
        return letters(simplemma.lemmatize(word, lang="en"))
    return re.sub(r"(?<![sui])s$", "", re.sub("ies$", "y", word))


def lookalikes(keywords: pd.Series) -> pd.DataFrame:
    """`alias`, `name` and `evidence`, for the keywords that are the initials of others.

    >>> lookalikes(pd.Series(["IoT", "Internet of Things", "iota"])).to_numpy().tolist()
    [['IoT', 'Internet of Things', 'initials']]
    """
    names = keywords.drop_duplicates().tolist()
    short = {keyword_key(name): name for name in names if ACRONYM.fullmatch(name)}
    pairs = {
        (short[initials], name, "initials")
        for name in names
        for words in [WORD.findall(name.lower())]
        for kept in (words, [word for word in words if word not in ("of", "and", "the", "for")])
        if (initials := "".join(word[0] for word in kept)) in short
    }
    return pd.DataFrame(sorted(pairs), columns=["alias", "name", "evidence"], dtype="str")


def with_long_forms(keys: pd.Series, short_keys: pd.Series, times: pd.Series) -> pd.Series:
    """The key of "IoT" becomes that of "Internet of Things (IoT)", from the day that is written.

    Of several long forms, it takes the one that most papers have given by then. So no later paper
    changes what an earlier one's keyword means.
    """
    given = pd.DataFrame({"name": short_keys, "value": keys, "time": times})[short_keys != ""]
    return usual_by(given, keys, times).fillna(keys)


def usual_by(seen: pd.DataFrame, names: pd.Series, times: pd.Series) -> pd.Series:
    """For each name, the `value` that over half of its rows in `seen` have up to that time."""
    counts = seen.groupby(["name", "time", "value"]).size().rename("count").reset_index()
    moments = counts.groupby(["name", "time"])["count"].sum().groupby("name").cumsum()
    counts["count"] = counts.groupby(["name", "value"])["count"].cumsum()
    counts = counts[counts["count"] == counts.groupby("name")["count"].cummax()]
    leaders = counts.drop_duplicates(["name", "time"], keep="last").set_index(["name", "time"])
    leaders = leaders.reindex(moments.index).ffill()
    leaders["value"] = leaders["value"].where(2 * leaders["count"] > moments)
    asked = pd.DataFrame({"name": names, "time": times}).sort_values("time")
    found = pd.merge_asof(asked, leaders.reset_index().sort_values("time"), on="time", by="name")
    return found["value"].set_axis(asked.index).reindex(names.index).astype("str")


def venue_name(venue: str) -> str:
    """A meeting's series, without the year, the number and the acronym in brackets.

    >>> venue_name("2019 IEEE 5th World Forum on Internet of Things (WF-IoT)")
    'IEEE World Forum on Internet of Things'
    """
    if not MEETING.search(venue):
        return venue
    return " ".join(EDITION.sub("", BRACKETED.sub("", venue)).split()).strip(" ,.:;-") or venue


def venue_key(venue: str) -> str:
    return letters(re.sub(r"(?i)\b(?:the|and)\b", "", venue)) or letters(venue)
