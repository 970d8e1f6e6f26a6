"""Which pairs will link within the horizon, again or for the first time?"""

from linkcast.tasks.base import Task


class AllLinks(Task):
    """The candidates are all pairs of known nodes."""

    name = "all"
    question = "Which pairs will link within {}, again or for the first time?"
    subject = "new and repeated links"
    lists_quiet_ties = True
