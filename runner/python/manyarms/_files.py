"""Python values as the files that the program reads."""

from __future__ import annotations

import csv
import hashlib
import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import BadInput
from ._program import EXPERIMENT_FILE, plain
from ._specs import Roster

if TYPE_CHECKING:
    from pandas import DataFrame


def as_json(value: Any, key: str) -> Any:
    if isinstance(value := plain(value), Mapping):
        return {str(name): as_json(item, name) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [as_json(item, key) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)  # JSON has no such number. Where one is allowed, so is its name.
    if isinstance(value, (str, int, float)):
        return value
    raise BadInput(f"{key} can't hold {value!r}: give numbers, text, lists or dicts")


def write_experiment(
    keys: Mapping[str, Any], problems: list[Any], roster: Roster, scratch: Path
) -> Path:
    for problem in problems:
        if not isinstance(problem, Mapping):
            raise BadInput(f"a problem is a dict, such as {{'means': [0.2, 0.8]}}, not {problem!r}")
    tables = [roster.with_arms(with_files(problem, scratch)) for problem in problems]
    text = json.dumps(as_json({**keys, "problem": tables}, ""), ensure_ascii=False)
    path = scratch / EXPERIMENT_FILE
    path.write_text(text, encoding="utf-8", errors="replace")
    return path


def with_files(given: Mapping[str, Any], scratch: Path) -> dict[str, Any]:
    """A frame is written under its labels, and an array under 0, 1, ..., for keys to name."""
    problem = dict(given)
    if (table := problem.get("table")) is not None:
        problem["table"] = file_for(table, scratch)
        if not is_path(table):
            describe_frame(problem)
    if (log := problem.get("log")) is not None:
        log = dict(log) if isinstance(log, Mapping) and "file" in log else {"file": log}
        if not is_path(log["file"]):
            problem.update(separator=",", header=True)
            if list(as_frame(log["file"])) == [0, 1]:
                log = {"arm": 0, "reward": 1, **log}
            for key in "arm", "reward", "count", "weight":
                if log.get(key) is not None and log[key] is not False:
                    log[key] = str(log[key])
        problem["log"] = {**log, "file": file_for(log["file"], scratch)}
    if is_path(features := problem.get("features")) or hasattr(features, "columns"):
        problem["features"] = file_for(features, scratch)
        if not is_path(features):
            describe_frame(problem)
    if (labelled := problem.get("labelled")) is not None:
        problem["labelled"] = with_labelled_file(labelled, problem, scratch)
    if problem.get("gradients") is not None:
        write_vectors(problem, scratch)
    return problem


def describe_frame(problem: dict[str, Any]) -> None:
    problem.update(separator=",", header=True)
    if isinstance(columns := plain(problem.get("columns")), list):
        problem["columns"] = [str(label) for label in columns]


def column_name(column: Any, frame: Any) -> str:
    """A negative number counts from the last column, unless it is a column's own label."""
    if isinstance(number := plain(column), int) and number < 0 and number not in frame.columns:
        if -number > len(frame.columns):
            raise BadInput(f"there is no column {number}: the table has {len(frame.columns)}")
        return str(frame.columns[number])
    return str(column)


def with_labelled_file(given: Any, problem: dict[str, Any], scratch: Path) -> dict[str, Any]:
    """A frame's columns of the type `category` are categorical, unless the caller lists others."""
    if not isinstance(given, Mapping) or given.get("file") is None:
        raise BadInput("labelled is a dict, such as {'file': frame, 'label': 'species'}")
    labelled: dict[str, Any] = {**given, "file": file_for(given["file"], scratch)}
    if is_path(given["file"]):
        return labelled
    describe_frame(problem)
    frame = as_frame(given["file"])
    if labelled.get("label") is not None:
        labelled["label"] = column_name(labelled["label"], frame)
    for key in "columns", "categorical":
        if isinstance(names := plain(labelled.get(key)), list):
            labelled[key] = [column_name(name, frame) for name in names]
    if labelled.get("categorical") is None:
        read = labelled.get("columns") or problem.get("columns")
        typed = map(str, frame.select_dtypes("category"))
        labelled["categorical"] = [
            name for name in typed if not read or name in read or name == labelled.get("label")
        ]
    return labelled


def write_vectors(problem: dict[str, Any], scratch: Path) -> None:
    """Replaces a problem's gradients and comparators by the names of their files.

    The keys that describe one of the two tables describe the other too.
    """
    import numpy

    gradients = problem["gradients"]
    if isinstance(columns := plain(problem.get("columns")), list):
        problem["columns"] = [str(label) for label in columns]
    # An array is written without a header, so a refusal numbers its columns from 1, and says so.
    is_array = not (is_path(gradients) or has_words(gradients))
    by_number = is_array and problem.get("header") is False
    if columns is not None and is_array and not by_number:
        raise BadInput("columns are for files and for frames with names, and gradients is neither. "
                       "With header=False, an array's go by number from 1")
    for name in "gradients", "comparators":
        if (table := problem.get(name)) is None:
            continue
        described = (None if by_number else problem.get("header"), problem.get("separator"))
        if not is_path(table) and described != (None, None):
            raise BadInput(f"header and separator are for files, and {name} is not one")
        if is_path(table) or has_words(table):
            problem[name] = file_for(table, scratch)
            continue
        try:
            rows = numpy.asarray(table, dtype=float)
        except (TypeError, ValueError) as error:
            raise BadInput(f"{name} must be a path, or rows of numbers: {error}") from error
        if name == "comparators" and (is_path(gradients) or numpy.ndim(gradients) == 2):
            rows = numpy.atleast_2d(rows)
        problem[name] = write_table(rows, scratch, header=False)


def is_path(data: object) -> bool:
    return isinstance(data, (str, os.PathLike))


def has_words(data: Any) -> bool:
    """Whether it is a frame whose labels, as a file's first row, can't be taken for numbers."""
    labels = [str(label).lower() for label in getattr(data, "columns", [0])]
    return all(label[:1].isalpha() and label not in ("true", "false") for label in labels)


def file_for(data: Any, scratch: Path) -> str:
    """A name for the data, from `scratch`. A stored run knows its table by that name."""
    if not is_path(data):
        return write_table(data, scratch, header=True)
    path = Path(data)
    if path.is_absolute() or not path.parts or ".." in path.parts:
        return str(path.absolute())
    link = scratch / path.parts[0]
    if not link.is_symlink():
        link.symlink_to(Path(path.parts[0]).absolute())
    return str(path)


def as_frame(data: Any) -> DataFrame:
    import pandas

    try:
        return pandas.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise BadInput(f"a table is a path, a frame or a 2-D array: {error}") from error


def write_table(data: Any, scratch: Path, header: bool) -> str:
    """Writes a frame or an array as CSV, without its index. Its name is made from its content."""
    frame = as_frame(data)
    labels = [str(label) for label in frame.columns]
    frame = frame.set_axis(range(len(labels)), axis="columns")
    exact = {"b": int, "f": float}  # float32 would be written with too few digits.
    frame = frame.astype({at: exact[t.kind] for at, t in frame.dtypes.items()
                          if t.kind in exact and not frame[at].isna().any()})
    # In quotes, text that starts with # is no comment.
    text = frame.to_csv(
        index=False, header=header and labels, na_rep="NaN", quoting=csv.QUOTE_NONNUMERIC
    ).encode()
    kind = "frame" if hasattr(data, "columns") else "array"
    name = f"{kind} {hashlib.sha256(text).hexdigest()[:8]}"
    (scratch / name).write_bytes(text)
    return name
