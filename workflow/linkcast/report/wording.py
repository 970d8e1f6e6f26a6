"""Figures as the statements round them."""

from linkcast.evaluation.estimate import Estimate
from linkcast.evaluation.list_hits import Hits
from linkcast.report.page import figure


def about(number: float) -> str:
    return figure(float(f"{number:.2g}"), 2) if number else "0"


def percent(share: float) -> str:
    """Neither 0% nor 100% unless it is."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def with_range(own: Hits) -> str:
    return f"{about(own.value)} (95% range {about(own.low)} to {about(own.high)})"


def share_with_range(own: Hits | Estimate) -> str:
    return f"{percent(own.value)} (95% range {percent(own.low)} to {percent(own.high)})"


def without_time_of_day(moment: str) -> str:
    return moment.rpartition(" ")[0] if ":" in moment else moment
