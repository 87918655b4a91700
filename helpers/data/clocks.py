"""Find the columns that hold a table's time, and read them in seconds."""

import re
from functools import partial

import numpy as np
import pandas as pd

from helpers.data.roles import TIMED, UNITS, words
from helpers.data.tables import Table
from helpers.data.values import EPOCH, TIME_OF_DAY, holds_numbers, to_dates

DAY = 86400
#: A date or a month that is written as one number, such as 20240131 or 202401.
COMPACT_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?")
#: A date alone, to which a worksheet or a DataFrame may have added midnight.
DATE_ALONE = re.compile(r"(\w+[-/. ]\w+,?[-/. ]\d+|(19|20)\d{6})( 00:00:00)?")


def find_clock(table: Table) -> list[str]:
    """Return the likeliest clock: one column, or a date and a time of day. There may be none.

    One that is called time or timestamp comes first, and then the one with most different values.
    """
    timed = [name for name in table.having("number") if TIMED.search(words(name))]
    table.review_numbers(timed, in_time=True, ask=False)
    found, head = table.having("time"), table.frame[:2000]
    hours = [name for name in found if TIME_OF_DAY.match(table.sample(name)[0])]
    days = [name for name in found if hours and _holds_days(table, name)]
    days = [name for name in days if name.lower() == "date"] or days

    def rank(clock: list[str]) -> tuple[bool, int]:
        return clock[-1].lower() in ("time", "timestamp"), len(head[clock].drop_duplicates())

    pairs = [[day, hour] for day in days for hour in hours]
    return max(pairs + [[name] for name in found], key=rank, default=[])


def _holds_days(table: Table, name: str) -> bool:
    """Tell if a column dates the rows. A constant one not called date may be a birthday."""
    alone = np.mean([bool(DATE_ALONE.fullmatch(cell)) for cell in table.sample(name)]) > 0.5
    return bool(alone) and (name.lower() == "date" or table.distinct(name) > 1)


def read_times(table: Table, clock: list[str]) -> tuple[np.ndarray, pd.Timestamp | None]:
    """Return seconds and the date from which they count, or else plain numbers and None."""
    cells, sample = table.frame[clock[0]], table.sample(clock[0])
    refuse = partial(table.refuse_cell, clock[0])
    if len(clock) == 1 and holds_numbers(sample):
        cells = pd.Series(table.numbers(clock)[:, 0])
        if all(map(COMPACT_DATE.fullmatch, sample)):
            form = "%Y%m%d" if len(sample[0]) == 8 else "%Y%m"
            cells = pd.to_datetime(cells, format=form, errors="coerce")
    if cells.hasnans:
        refuse(cells.isna(), "is missing, or no time. Correct it, or delete the line.")
    if len(clock) > 1:
        midnight = " 00:00:00" if sample[0].endswith(" 00:00:00") else ""
        joined = [cell.replace(midnight, "", 1) for cell in table.text(clock).tolist()]
        stamps = to_dates(joined, table.dayfirst, refuse)
    elif cells.dtype.kind == "f":
        return cells.to_numpy(), None
    elif cells.dtype.kind in "mM":
        stamps = pd.DatetimeIndex(cells + EPOCH if cells.dtype.kind == "m" else cells)
    else:
        stamps = to_dates(list(map(str, cells.tolist())), table.dayfirst, refuse)
    origin = EPOCH.tz_localize("UTC").tz_convert(stamps.tz)
    return (stamps - origin).total_seconds().to_numpy(), origin


def read_seconds(
    table: Table, clock: list[str], unit: str | None, rate: float | None
) -> tuple[np.ndarray, pd.Timestamp | None]:
    """Return what :func:`read_times` does, with plain numbers in seconds too, or ask their unit."""
    t, origin = read_times(table, clock)
    if table.frame[clock[-1]].dtype.kind == "m" and len(clock) == 1:  # durations have no date
        return t, None
    if origin is not None:
        return t, origin
    steps = np.abs(np.diff(t[:5000]))
    step = np.median(steps[steps > 0]) if steps.any() else 1
    apart = {u: step * seconds for u, (seconds, _) in UNITS.items()}
    middle = np.median(t[:5000])
    # The units that the name gives, that make it a date from 1998 to 2049, and that fit the rate.
    named = [u for u in UNITS if re.search(rf"\b({UNITS[u][1]})\b", words(clock[0]))]
    dated = [u for u in ("s", "ms", "us", "ns") if 0.9e9 < middle * UNITS[u][0] < 2.5e9]
    fitting = [u for u in UNITS if rate and abs(apart[u] * rate - 1) < 0.1]
    if dated:  # a slow log since 1970 looks like a fast one since the device was switched on
        fast = apart[dated[0]] < (0.5 if dated == ["us"] else 1.5)
        whole_minutes = (apart[dated[0]] + 0.5) % 60 < 1
        evident = dated if fast or whole_minutes else []
    else:
        spreadsheet_days = 30_000 < t[0] < 60_000 and step < 1e-3  # those count from 1900
        evident = ["s"] if step < 1 and not spreadsheet_days else []
    unit = unit or next(iter(named + evident + fitting), None)
    if unit is None:
        ways = ", ".join(f"{u!r} ({apart[u]:.3g} s apart)" for u in UNITS)
        table.refuse_cell(clock[0], [True], f"has no certain unit. Pass time_unit= one of {ways}.")
    return t * UNITS[unit][0], EPOCH.tz_localize("UTC") if unit in dated else None
