"""Finds the program, starts it, and relays its events."""

from __future__ import annotations

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import BadInput, warn

SECONDS_TO_STOP = 0.8
EXPERIMENT_FILE = "experiment.json"


def prefix() -> Path:
    """The wheel's own copy; or, from a checkout, the build that MANYARMS_BUILD_DIR names."""
    if "MANYARMS_IN_WORKER" in os.environ:
        raise RuntimeError(
            "a policy's module uses manyarms as it is imported, which would start workers without "
            'end. Put that code under `if __name__ == "__main__":`'
        )
    own = Path(__file__).parent / "_prefix"
    if own.is_dir():
        return own
    if "MANYARMS_BUILD_DIR" not in os.environ:
        raise RuntimeError("this copy has no program: install the wheel, or set MANYARMS_BUILD_DIR")
    return Path(os.environ["MANYARMS_BUILD_DIR"]).absolute()


def program() -> Path:
    return prefix() / "bin/manyarms"


def plain(value: Any) -> Any:
    """Numpy's and pandas's values, and other iterables, as Python's own scalars and lists."""
    if isinstance(value, (str, bytes, Mapping, type)):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else value


def csv_row(items: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row, lineterminator="", quoting=csv.QUOTE_NONNUMERIC).writerow(items)
    return row.getvalue()


def flags(**values: object) -> list[str]:
    """`time_limit=3` is `--time-limit=3`. A list repeats its flag; None and False leave it out."""
    words = []
    for name, given in values.items():
        flag, given = "--" + name.replace("_", "-"), plain(given)
        if name == "header" and isinstance(given, bool):
            given = "yes" if given else "no"
        if name in ("activation", "columns", "missing") and isinstance(given, list):
            given = csv_row(given) or "[]"
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words.append(flag if value is True else f"{flag}={value}")
    return words


@dataclass(frozen=True)
class Answer:
    output: str
    error: str  # It is empty unless the program failed.


class ProgressBar:
    def __init__(self, wanted: bool | None) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        self._wanted = is_watched if wanted is None else wanted
        self._delay = 0.5 if wanted is None else 0
        self._bar: Any = None

    def show(self, progress: Mapping[str, float]) -> None:
        if not self._wanted or progress["seconds"] < self._delay:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                total=progress["total_rounds"], initial=progress["rounds"],
                unit=" rounds", unit_scale=True, leave=False,
            )
        self._bar.total = progress["total_rounds"]  # It rises as the repetitions double.
        self._bar.update(progress["rounds"] - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@dataclass
class Events:
    """Takes the lines of `manyarms --events`. Any other line is a plugin's, and is passed on."""

    bar: ProgressBar
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    last_line: str = ""

    def take(self, line: str) -> None:
        try:
            ((kind, value),) = json.loads(line).items()
        except (ValueError, AttributeError):
            kind = value = None
        if kind == "progress" and isinstance(value, dict):
            self.bar.show(value)
        elif kind in ("error", "warning"):
            (self.errors if kind == "error" else self.warnings).append(str(value))
        elif kind == "notice":
            print(value, file=sys.stderr)
        elif kind != "written" and line.strip():
            print(line, end="", file=sys.stderr)
            self.last_line = line.strip()


def stop(process: subprocess.Popen[str]) -> None:
    """Gives it a moment to save its finished games. Its workers end with it."""
    process.terminate()
    try:
        process.wait(SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def without_scratch(message: str, scratch: Path | None) -> str:
    """The files that this package writes are gone by the time that a message is read."""
    if scratch is None:
        return message
    for place in f"{EXPERIMENT_FILE}: ", f"{EXPERIMENT_FILE}, swept at ", "":
        message = message.replace(f"{scratch}/{place}", "")
    return message


def call(
    words: Sequence[object], scratch: Path | None = None, progress: bool | None = False
) -> Answer:
    """Runs the program. Raises BadInput if it refuses, and RuntimeError if it gives no result."""
    command = [str(program()), "--events", *map(str, words)]
    environment = {**os.environ, "MANYARMS_PYTHON": sys.executable}
    events = Events(ProgressBar(progress))
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stdout:
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout,
            stderr=subprocess.PIPE, encoding="utf-8", errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    events.take(line)
                status = process.wait()
            finally:
                stop(process)
                events.bar.close()
        stdout.seek(0)
        output = stdout.read()
    error = without_scratch("\n".join(events.errors), scratch)
    if status == 2:
        raise BadInput(error)
    if status < 0 or (status != 0 and not output):
        raise RuntimeError(error or f"manyarms ended with status {status}. {events.last_line}")
    for warning in events.warnings:
        warn(without_scratch(warning, scratch))
    return Answer(output, error)
