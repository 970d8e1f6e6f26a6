"""Abstracts without the publisher's notices, which are no part of what a paper is about."""

import re

import pandas as pd

BEFORE_YEAR = r"(?=(?:19|20)\d\d\b)"
COPYRIGHT = (
    rf"(?:(?:Copyright:? ?)?(?:©|& ?COPY;|\([Cc]\) ?{BEFORE_YEAR})|Copyright,? {BEFORE_YEAR})"
)
# A notice names its holder: capitalised words and these, up to a full stop.
HOLDER_WORDS = (
    "and|of|the|by|for|on|behalf|as|part|trading|under|exclusive|licen[cs]ee?|to|authors?|s|a|an"
    "|rights|reserved|de|company|published"
)
HOLDER = rf"(?:(?>[\W\d_]+?|[^\W\d_a-z]\w*|(?:{HOLDER_WORDS})\b)){{0,70}}(?:(?<=\.)|$)"
NOTICE = re.compile(
    rf"(?:Crown )?{COPYRIGHT}(?:{HOLDER})?|Published by {HOLDER}|All [Rr]ights [Rr]eserved\.?"
    r"|(?:This is an open[ -]access article|(?:Selection and(?:/or)? p|P)eer[ -]review under resp)"
    r".*?(?:\.(?= )|$)|\[No abstract available\]|<<ETX>>|&lt;&lt;ETX&gt;&gt;"
)
HAS_NOTICE = (
    r"©|COPY;|\([Cc]\) ?(?:19|20)|Copyright|Published by |ights [Rr]eserved|access article"
    r"|review under|No abstract|ETX"
)
# After an abstract, all that follows the sign is the notice, in whatever words.
LAST_NOTICE = re.compile(rf"(?<=[.?!) ] )(?:{COPYRIGHT}|Published by (?:the )?[A-Z]).*")
MIN_ABSTRACT, MAX_NOTICE = 200, 500  # characters


def without_notices(abstracts: pd.Series) -> pd.Series:
    """
    >>> without_notices(pd.Series(["© 2020 Moss Press B.V. Moss grows. All rights reserved."]))[0]
    'Moss grows.'
    """
    for remove in (_without_last_notice, lambda abstract: NOTICE.sub(" ", abstract).strip()):
        if (is_marked := abstracts.str.contains(HAS_NOTICE)).any():
            abstracts = abstracts.mask(is_marked, abstracts[is_marked].map(remove))
    return abstracts


def _without_last_notice(abstract: str) -> str:
    last = LAST_NOTICE.search(abstract, max(MIN_ABSTRACT, len(abstract) - MAX_NOTICE))
    return abstract[: last.start()].rstrip() if last else abstract
