"""What a log and a long table share: the columns that tell their recordings apart."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.clocks import find_clock
from helpers.data.roles import WEARER, words
from helpers.data.tables import Table


@dataclass
class Parts:
    """The names of the columns that play each part. ``keys`` together name a row's recording."""

    clock: list[str]
    keys: list[str]
    labels: list[str]
    channels: list[str]


def find_parts(table: Table, time: Any, id: Any, label: Any, columns: Any, least: int) -> Parts:
    """Take the columns that the user named, and guess all others but the channels.

    An id column is a key if its values have over ``least`` rows each, on average. Guessed keys and
    clocks are not taken yet, since a table with one series per row has no use for them.
    """
    clock, keys, channels = table.take(time), table.take(id), table.choose(columns)
    labels = table.take(table.having("label")[:1] if label is None else label)
    if time is None:
        clock = find_clock(table)
    if id is None:
        keys = wearers_among(labels) + repeating(table, "id", least)
    return Parts(clock, keys, labels, channels)


def wearers_among(names: list[str]) -> list[str]:
    """Return the names that are ``subject`` or the like."""
    return [name for name in names if re.match(WEARER, words(name))]


def repeating(table: Table, role: str, least: int = 1) -> list[str]:
    """Return the unused columns of a role whose values have over ``least`` rows each."""
    return [name for name in table.having(role) if table.distinct(name) * least < len(table.frame)]


def take_keys(table: Table, parts: Parts, told: bool) -> None:
    """Take the keys, but ask if they may split one recording, or leave two of them blended."""
    keys, head = table.take(parts.keys), table.frame[:200]
    # Recordings that take turns share their times; the packets of one recording do not.
    shared_times = parts.clock and head.duplicated(parts.clock).mean() > 0.5
    for name in keys:
        counts_up = np.count_nonzero(np.diff(pd.factorize(head[name])[0]) == 1) > 160
        if counts_up and not told and not shared_times:
            others = [key for key in keys if key != name]
            table.refuse(
                f"column {name!r} changes in every row. If it counts the readings, pass "
                f"id={others or False}. If it tells recordings apart, pass id={keys}."
            )
    for name in table.having("text", "number"):
        codes = pd.factorize(head[name])[0]
        in_turn = set(codes) <= {0, 1, 2, 3} and np.count_nonzero(np.diff(codes)) > 180
        few_texts = table.roles[name] == "text" and codes.max() < len(codes) / 3
        suspect = in_turn or (few_texts and not told)  # sensors in turn blend, whoever gave the ids
        if suspect and table.distinct(*keys, name) > table.distinct(*keys):
            neither = "drop it in pandas" if in_turn and keys else f"pass id={keys or False}"
            table.refuse(
                f"column {name!r} may tell sensors or trials apart: pass id={[*keys, name]}. "
                f"If it holds labels, pass label={name!r}. If it is neither, {neither}."
            )
