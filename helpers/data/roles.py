"""Tell a table's measurements from its ids, times, labels and other text."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from helpers.data.values import MISSING, holds_numbers

#: Units of time: how many seconds each is, and how column names spell it.
UNITS = {
    "s": (1, "s|secs?|seconds"),
    "ms": (1e-3, "ms|msecs?|millis|milliseconds"),
    "us": (1e-6, "[uµμ]s|micros|microseconds"),
    "ns": (1e-9, "ns|nanos|nanoseconds"),
    "min": (60, "mins?|minutes"),
    "h": (3600, "h|hrs?|hours?"),
    "days": (86400, "d|days?"),
}
WEARER = "subject|participant|patient|wearer|user"
#: Column names that give a role away, matched against the name's words in lower case.
NAMES = {
    "id": r".*\b(id|uuid)\b.*|unnamed 0|(index|row|no|nr|key|code|zip|post|name|series|case|sample"
    rf"|instance|record|recording|trial|session|customer|device|sensor|{WEARER})"
    r" ?(id|no|nr|number|code)?",
    "time": r"\D*\b(time ?(stamp|point|step)|datetime|date|epoch|elapsed)\b\D*|ts|year|step|frame"
    rf"|(t|time)( ({'|'.join(names for _, names in UNITS.values())}))?"
    r"|seconds|millis|milliseconds|nanos",
    "label": r"(class )?label|class|target|activity|category|cluster|group",
}
#: Names of what may be a clock or a measurement, such as ``reaction_time``.
TIMED = re.compile(r"time\b|^(minute|hour|day|week|month)s?$")
#: Names of what is an id if its whole numbers never repeat, such as ``pid`` or ``Order No``.
CODED = re.compile(r"(id|number|\b(no|nr|sku|code))$")
DATE = re.compile(r"\d+[-/.]\d\d?[-/.]\d|\d\d?:\d\d|(\d\d?\W\w{3,9}|\w{3,9} \d\d?,?)\W\d{4}\b")


def words(name: str) -> str:
    """Spell a column name as lower-case words: ``CustomerID`` is ``customer id``."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def named_role(name: str) -> str | None:
    """Return ``"id"``, ``"time"`` or ``"label"`` if a column's name says so."""
    return next((role for role in NAMES if re.fullmatch(NAMES[role], words(name))), None)


def guess_role(name: str, cells: Iterable[str]) -> str:
    """Return a column's role from its first cells: number, id, time, label, text or empty."""
    sample = [cell for cell in cells if cell.lower() not in MISSING]
    if not sample:
        return "empty"
    if all(map(DATE.match, sample)) and "id" not in words(name).split():
        return "time"
    role = named_role(name)
    # Names mislead: a column called "sensor" or "NO" that holds fractions is a measurement.
    fractions = any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in sample)
    beyond_doubt = role == "time" or re.search(r"id$|label|target", words(name))
    if role and (beyond_doubt or not fractions):
        return role
    if not holds_numbers(sample):
        return "text"
    if not name:  # pandas and R write their row names so
        return "id"
    if all(map(str.isdecimal, sample)):
        zero_padded = any(re.match(r"0\d", cell) for cell in sample)
        long_code = CODED.search(words(name)) and max(map(len, sample)) > 15  # a float rounds it
        if zero_padded or long_code:
            return "id"
    since_1970 = all(re.fullmatch(r"1\d{9}(\d{3}){0,3}([.,]\d+)?", cell) for cell in sample)
    return "time" if since_1970 else "number"


def number_role(name: str, values: np.ndarray, in_time: bool) -> str | None:
    """Look at a whole column of numbers: a number, id, counter or time, or None if in doubt.

    Only where the rows follow one another ``in_time`` can there be a counter or a clock.
    """
    whole, timed = (values[:200] % 1 == 0).all(), TIMED.search(words(name))
    if len(values) < 10 or not (whole or timed):
        return "number"
    steps = np.diff(values)
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if in_time and rises > 5 * (falls + 2):  # a counter may wrap round, and a clock restart
        if timed:
            return "time"
        if np.mean(steps == 1) > 0.8:
            return "counter"
        return None if rises > 50 * falls else "number"
    one_way = max(rises, falls) == len(steps)
    # Measured whole numbers would repeat, if there are this many in so narrow a range.
    crowded = whole and len(values) ** 2 > 8 * np.ptp(values)
    if one_way or (crowded and pd.Index(values).is_unique):
        return "id" if CODED.search(words(name)) or (steps == 1).all() else None
    return "number"
