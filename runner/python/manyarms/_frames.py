"""An online policy's history, as frames."""

from __future__ import annotations

import math
from array import array
from typing import TYPE_CHECKING, Any

from ._engine import Arms
from ._errors import BadInput
from ._history import History, with_nans
from ._native import Handle, address, invoke

if TYPE_CHECKING:
    from pandas import DataFrame


def numbers_of(name: str, column: Any) -> array[float]:
    """Any of pandas's missing values becomes NaN."""
    import numpy
    import pandas

    try:
        if not pandas.api.types.is_list_like(column):
            raise TypeError(f"{column!r} is not a list")
        values = pandas.Series(column, dtype="Float64").to_numpy(float, na_value=numpy.nan)
    except (TypeError, ValueError) as error:
        raise BadInput(f"{name} must have a number for each row: {error}") from None
    return array("d", values.tobytes())


def log_of(history: History, arms: Arms) -> DataFrame:
    import numpy
    import pandas

    frame = pandas.DataFrame({
        "number": range(len(history.choices)),
        "arm": pandas.Index(arms.names).take(numpy.array(history.choices)),
        "propensity": numpy.array(history.chances),
        "reward": numpy.array(history.answers),
    })
    if not (shape := history.contexts.shape):
        return frame
    names = ["_".join(["context", *map(str, place)]) for place in numpy.ndindex(*shape)]
    entries = numpy.array(history.contexts.choices).reshape(len(frame), len(names))
    return frame.join(pandas.DataFrame(entries, columns=names))


def summary_of(handle: Handle, history: History, arms: Arms) -> DataFrame:
    import numpy
    import pandas

    rows, totals = history.rewards["arm"][:], history.rewards["reward"][:]
    single = array("d", [math.nan])
    counts = single * len(rows)
    for event in history.events:
        if event["kind"] == "rows":
            rows.extend(event["arms"])
            totals.extend(with_nans(event["totals"]))
            counts.extend(event["counts"] or single * len(event["arms"]))
    size = len(arms.names)
    values = array("d", [0]) * (4 * size)
    invoke("summary", handle, len(rows), *map(address, (rows, totals, counts, values)))
    frame = pandas.DataFrame(
        numpy.reshape(values, (size, 4)), pandas.Index(arms.names, name="arm"),
        ["pulls", "mean", "interval_low", "interval_high"],
    )
    is_open = numpy.isnan(numpy.array(history.answers))
    frame["open"] = numpy.bincount(numpy.array(history.choices)[is_open], minlength=size)
    frame["retired"] = numpy.isin(range(size), list(arms.retired))
    return frame.astype({"pulls": int})
