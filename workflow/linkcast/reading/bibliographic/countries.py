"""The country at the end of an address, under one name for each in ISO 3166."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import pycountry

from linkcast.reading.bibliographic.names import letters

# Where the standard's name is not the usual one.
SHORT_NAMES = {
    "BN": "Brunei",
    "CD": "DR Congo",
    "FM": "Micronesia",
    "PS": "Palestine",
    "RU": "Russia",
    "VA": "Vatican City",
}
# As databases and authors write them, and the standard does not.
OTHER_NAMES = {
    "AE": "UAE, U Arab Emirates",
    "AT": "Österreich",
    "BA": "Bosnia & Herceg, Bosnia & Herzegovina, Bosnia-Herzegovina",
    "BE": "België, Belgique",
    "BR": "Brasil",
    "CD": "Dem Rep Congo, Democratic Republic Congo, Democratic Republic of the Congo, Zaire",
    "CF": "Cent Afr Republ",
    "CG": "Rep Congo",
    "CH": "Schweiz, Suisse",
    "CI": "Cote Ivoire, Ivory Coast",
    "CN": "Peoples R China, PR China, PRC, China PR, Mainland China",
    "CV": "Cape Verde",
    "CZ": "Czech Rep",
    "DE": "Deutschland, Fed Rep Ger, Ger Dem Rep, West Germany, FRG",
    "DK": "Danmark",
    "DO": "Dominican Rep",
    "ES": "España",
    "FI": "Suomi",
    "GB": "UK, England, Scotland, Wales, Northern Ireland, North Ireland, Great Britain",
    "GE": "Rep of Georgia, Republic of Georgia",
    "GQ": "Equat Guinea",
    "HK": "Hong Kong SAR, HKSAR, Hong Kong SAR China",
    "IE": "Republic of Ireland",
    "IT": "Italia",
    "KN": "St Kitts & Nevi",
    "KR": "Korea, Republic of Korea, Rep of Korea, S Korea, Korea (South)",
    "MK": "Macedonia",
    "MM": "Burma",
    "MO": "Macau, Macau SAR, Macao SAR",
    "NL": "Nederland",
    "NO": "Norge",
    "PG": "Papua N Guinea",
    "PL": "Polska",
    "SA": "KSA",
    "SE": "Sverige",
    "SZ": "Swaziland",
    "TR": "Turkey",
    "TT": "Trinidad Tobago, Trinidad & Tobago",
    "TW": "ROC, Taiwan ROC, Republic of China",
    "US": "USA, US",
}
# Their states are written without the country, and the first that has a code takes it.
FEDERATIONS = ("US", "CA", "AU")
# The cities that tell a country from the state of the United States that is written as it is.
CITIES = {
    "AR": "buenos aires|cordoba|la plata|rosario",
    "CA": "calgary|edmonton|halifax|montr.al|ottawa|qu.bec|toronto|vancouver|waterloo|winnipeg",
    "CO": "bogot.|cali|medell.n",
    "DE": r"^(?!.*\b(delaware|dover|lewes|newark|wilmington)\b)",
    "GE": "batumi|kutaisi|tbilisi",
    "ID": "bandung|jakarta|surabaya|yogyakarta",
    "IL": "be.?er.?sheva|haifa|jerusalem|ramat.gan|rehovot|tel.aviv",
    "IN": "bangalore|bengaluru|chennai|delhi|hyderabad|india|kanpur|kolkata|mumbai|pune",
    "MA": "casablanca|marrakech|rabat",
    "TN": "sfax|tunis",
}
APART = {"HK", "MO", "TW"}  # the standard lists them, and some addresses add "China"
POSTCODE = re.compile(r"\S*\d\S*")
MAX_WORDS = 4  # of a name at the end of a longer part


def country_of(parts: Sequence[str]) -> str:
    """The code of the country, or "". `parts` are what stands between an address's commas.

    >>> country_of(["Atlanta", "Georgia"]), country_of(["Tbilisi", "Georgia"])
    ('US', 'GE')
    """
    parts = [part for part in map(without_postcode, parts) if part]
    for place in range(len(parts) - 1, max(len(parts) - 4, -1), -1):
        if code := _stated(parts[place], parts[:place], is_last=place == len(parts) - 1):
            within = {_names().get(letters(part), "") for part in parts[:place]} & APART
            return min(within) if code == "CN" and within else code
    return ""


def is_country(text: str) -> bool:
    return letters(without_postcode(text)) in _names()


@lru_cache(1 << 16)
def is_region(text: str) -> bool:
    """Whether it is a country, a state or a province, by name or as a code."""
    text = without_postcode(text).removesuffix(" USA")
    return letters(text) in _names() or letters(text) in _regions() or text in _states()


@lru_cache(1 << 16)
def without_postcode(text: str) -> str:
    return " ".join(POSTCODE.sub("", text).split()).strip(" .-")


@cache
def country_name(code: str) -> str:
    return SHORT_NAMES.get(code) or _usual(pycountry.countries.get(alpha_2=code)) if code else ""


def _stated(part: str, before: Sequence[str], is_last: bool) -> str:
    named, state = _readings(part, is_last)
    if not (named and state):
        return named or state
    if not before:  # a list of countries, as OpenAlex gives it
        return named
    is_inside = named in _regions().get(letters(before[-1]), ()) or (
        _states().get(before[-1]) == named
    )
    has_city = named in CITIES and re.search(rf"\b({CITIES[named]})\b", " ".join(before).lower())
    return named if is_inside or has_city else state


@lru_cache(1 << 16)
def _readings(part: str, is_last: bool) -> tuple[str, str]:
    """The country that it names, and the country of the state that it names."""
    words = part.replace("(", " ").replace(")", " ").split()
    named = _names().get(letters(part), "")
    state = _states().get(part if len(part) <= 3 else letters(part), "")
    if is_last and not named:
        named = part if part in _codes() else ""
    if is_last and not (named or state):  # a comma may be missing, as in "CA USA"
        for start in range(max(len(words) - MAX_WORDS, 1), len(words)):
            end, before = letters("".join(words[start:])), words[start - 1]
            if end in _states():  # the University of Victoria is not in Victoria
                return "" if before == "of" or "Univ" in before else _states()[end], ""
            if end in _names():
                return _names()[end], ""
    return named, state


def _usual(country: Any) -> str:
    return str(getattr(country, "common_name", country.name))


@cache
def _names() -> dict[str, str]:
    names = {
        name: country.alpha_2
        for country in pycountry.countries
        for name in (country.name, _usual(country), getattr(country, "official_name", ""))
    }
    names |= {name: code for code, name in SHORT_NAMES.items()}
    names |= {name: code for code, others in OTHER_NAMES.items() for name in others.split(", ")}
    return {
        the + letters(name): code for name, code in names.items() if name for the in ("", "the")
    }


@cache
def _codes() -> set[str]:
    """Of the codes of three letters, many are the acronyms of institutions."""
    return {country.alpha_2 for country in pycountry.countries} - {"NA"}  # mostly "not available"


@cache
def _regions() -> dict[str, set[str]]:
    regions: dict[str, set[str]] = {}
    for region in pycountry.subdivisions:
        name = re.sub(r" (Sheng|Shi)$| \[.*", "", region.name)  # China's "province" and "city"
        regions.setdefault(letters(name), set()).add(region.country_code)
    return regions


@cache
def _states() -> dict[str, str]:
    """By code, and by the `letters` of the name."""
    return {
        key: code
        for code in reversed(FEDERATIONS)
        for state in pycountry.subdivisions.get(country_code=code) or ()
        if state.type != "Outlying area"
        for key in (state.code[3:], letters(state.name))
    }
