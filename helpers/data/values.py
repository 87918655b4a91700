"""Hand cells of text to pandas as numbers or times, asking where they can be read in two ways."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

#: Raises an error about the first cell that a mask selects, given what is wrong with that cell.
Refuse = Callable[[Any, str], None]

MISSING = {"", "nan", "na", "n/a", "#n/a", "null", "none", "?"}
#: For each decimal mark, a number that is written with it. The other mark may group thousands.
NUMBER = {
    mark: rf"[-+−]?(\d+|[1-9]\d?\d?([{other}'’\s]\d{{3}})+|(?=[{mark}]\d))"  # the whole part
    rf"([{mark}]\d*)?([eE][-+]?\d+)?"  # the fraction and the exponent
    for mark, other in (".,", ",.")
}
YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?P<year>\d{4}|\d\d)\b")
TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:|$| )")
EPOCH = pd.Timestamp("1970-01-01")
is_number = re.compile("|".join(NUMBER.values())).fullmatch


def holds_numbers(cells: Iterable[str]) -> bool:
    """Tell whether there are numbers, and at least as many as texts. A typo leaves this true.

    So do negatives written like (1.5) or 1.5-, which are then refused, not passed over as text.
    """
    numeric = [bool(is_number(cell.strip("()-"))) for cell in cells if cell.lower() not in MISSING]
    return any(numeric) and sum(numeric) >= len(numeric) / 2


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark of the first number that can be read in one way only."""
    fits = ([mark for mark in NUMBER if re.fullmatch(NUMBER[mark], cell)] for cell in cells)
    return next((marks[0] for marks in fits if len(marks) == 1), None)


def to_numbers(cells: pd.Series, mark: str | None, told: bool, refuse: Refuse) -> pd.Series:
    """Read a column that is not all plain numbers. A missing value is NaN, and a fault infinite.

    ``mark`` is the decimal mark if that is known, and ``told`` is whether the user gave it.
    """
    text = cells.astype(object).fillna("").map(str).astype(object).str.strip()
    mark = mark or decimal_mark(text)
    # 1,234 is a thousand only where other numbers are plainly grouped too.
    grouped = text.str.contains({".": ",", ",": r"\.", None: "[.,]"}[mark])
    if not told and grouped.any() and text[grouped].str.fullmatch(r"\W?[1-9]\d?\d?\W\d{3}").all():
        refuse(grouped, "may be near one or a thousand. Pass the decimal mark: decimal='.' or ','.")
    mark = mark or "."
    plain = text.str.replace("−", "-").str.replace(rf"[^-+\deE{mark}]", "", regex=True)
    values = plain.str.replace(mark, ".").where(text.str.fullmatch(NUMBER[mark])).astype(float)
    return values.mask(values.isna() & ~text.str.lower().isin(MISSING), np.inf)


def to_dates(cells: list[str], dayfirst: bool | None, refuse: Refuse) -> pd.DatetimeIndex:
    """Return dates and times in the first one's zone, if any. A clock time falls on 1970-01-01."""
    if YEAR_LAST.match(cells[0]):
        cells = _put_year_first(cells, dayfirst, refuse)
    elif TIME_OF_DAY.match(cells[0]):
        cells = ["1970-01-01 " + cell for cell in cells]
    if re.search(r":\d\d:\d\d[,:]\d", " ".join(cells[:100])):  # as in 09:30:00,25 or 09:30:00:250
        cells = re.sub(r"(?<=\d:\d\d:\d\d)[,:]", ".", "\0".join(cells)).split("\0")
    first = cells[0]
    # pandas is slow at offsets such as +01:00, so one that all cells share is put back afterwards.
    offset = "".join(re.findall(r":\d\d\S* ?([-+]\d\d:?\d\d)$", first))
    shared = offset and all(cell.endswith(offset) for cell in cells)
    if shared:
        cells = [cell.removesuffix(offset) for cell in cells]
    form = "ISO8601" if re.fullmatch(r"\d{4}-\d\d-\d\d[-+\d:. TZ]*", first) else "mixed"
    stamps = pd.to_datetime(cells, format=form, utc=True, errors="coerce")
    certain = re.match(r"\d{4}\D|\d{8} |.*[A-Za-z]{3}.*\d", first)  # year first, or month named
    if stamps.hasnans or not certain:
        refuse(stamps.isna(), "is not a time. Write it like 2024-01-31 09:30:00, or see dayfirst=.")
    zone = pd.Timestamp(first).tz
    return stamps.tz_localize(None).tz_localize(zone) if shared else stamps.tz_convert(zone)


def _put_year_first(cells: list[str], dayfirst: bool | None, refuse: Refuse) -> list[str]:
    """Write 31/01/2024 as 2024-01-31. pandas alone would swap day and month wherever that fits."""
    starts = {cell[:10] for cell in cells}  # far fewer than the cells
    dates = {start: date for start in starts if (date := YEAR_LAST.match(start))}
    if dayfirst is None:
        full = [date for date in dates.values() if len(date["year"]) == 4]
        dayfirst = any(int(date[1]) > 12 for date in full)
        if not dayfirst and not any(int(date[2]) > 12 for date in full):
            refuse([True], "may have the day or month first. Pass dayfirst=True or False.")
    form = "%d %m " if dayfirst else "%m %d "
    form += "%Y" if len(dates[cells[0][:10]]["year"]) == 4 else "%y"
    spaced = [" ".join(date.groups()) for date in dates.values()]
    days = pd.to_datetime(spaced, format=form, errors="coerce").astype(str)
    iso = {s: f"{day}{s[dates[s].end() :]}" for s, day in zip(dates, days, strict=True)}
    return [iso.get(cell[:10], "no date") + cell[10:] for cell in cells]
