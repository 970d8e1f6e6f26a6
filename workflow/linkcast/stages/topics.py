from typing import Any

import pandas as pd

from linkcast.pipeline.storage import Stored
from linkcast.text.topics import topics_of
from linkcast.text.words import WordCounts


def topics(tokens: Stored, documents: int, count: int | None, seed: int) -> dict[str, Any]:
    """Topics of the first `documents`, which are those up to a cut-off."""
    fitted = topics_of(WordCounts(**tokens).head(documents), count, seed)
    words = [", ".join(words) for words in fitted.top_words()]
    return {
        "document_topic": fitted.document_topic,
        "overview": pd.DataFrame({"share": fitted.shares, "words": words}),
        "documents": documents,
        "vocabulary": fitted.topic_counts.shape[1],
    }
