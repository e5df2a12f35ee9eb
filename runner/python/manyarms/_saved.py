"""The file of an online policy. docs/service.md gives its keys."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ._errors import BadInput
from ._history import REWARD_COLUMNS

FORMAT = 2
SETTINGS = "policy", "arms", "family", "horizon", "seed", "least_chance", "dimension", "intercept"
NO_CONTEXTS: Mapping[str, Any] = {
    "dimension": None, "intercept": True, "contexts": {"shape": [], "choices": [], "logged": []}
}
# What reading another's JSON, and taking it for a policy, may raise.
DAMAGE = ValueError, LookupError, TypeError, OverflowError, RecursionError


def checksum(saved: Mapping[str, Any]) -> str:
    """It covers the values and not their spelling, so the file may be indented or sorted."""
    text = json.dumps(saved, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def with_defaults_of_format_1(spec: str, family: str) -> str:
    """The spec, in which each default that has changed since is written out.

    A saved spec has every value, but for those of DoublingTrickWrapper's child, which works them
    out for each guess T of the horizon. They were saved as None.
    """

    def written_out(call: re.Match[str]) -> str:
        name = call[1]
        values = dict(re.findall(r"(\w+)=([^,]*)", call[2]))
        changes = values.get("max_nb_random_events", "None")
        discount = "0.99" if changes == "None" else f'"1 - sqrt(min({changes}/T, 1))/4"'
        defaults = {
            "Exp3R": ("H", '"ceil(sqrt(max(T, 2)*log(max(T, 2))))"'),
            "SW(kl)?UCBPlus": ("tau", '"max(1, floor(4*sqrt(T*log(T))))"'),
            "Discounted(kl)?UCBPlus": ("gamma", discount),
        }
        if not re.search("gaussian|^ *normal", family, re.IGNORECASE):
            defaults["klUCBswitch(Anytime)?|SparseOSSB"] = "variance", "0.25"
        for names, (key, value) in defaults.items():
            if re.fullmatch(names, name):
                return re.sub(rf"\b{key}=None", f"{key}={value}", call[0])
        return call[0]

    return re.sub(r"(\w+)\(([^()]*)\)", written_out, spec)


def upgraded(saved: Mapping[str, Any]) -> Mapping[str, Any]:
    """A policy of any earlier format, as the present one would hold it."""
    if saved["format"] > FORMAT:
        raise BadInput(f"a later manyarms saved it, in format {saved['format']}. Upgrade")
    if saved["format"] != 1:
        return {**NO_CONTEXTS, **saved}
    return {
        **NO_CONTEXTS, **saved, "format": FORMAT, "least_chance": 0, "drawn_seed": 0,
        "default_sigma": True, "chances": [None] * len(saved["choices"]), "events": [],
        "policy": with_defaults_of_format_1(saved["policy"], saved["family"]),
    }


def read(path: Path) -> Mapping[str, Any]:
    """Raises OSError, or one of DAMAGE, which BadInput is too."""
    if path.exists() and not (path.is_file() or path.is_fifo()):
        raise BadInput("it is not a file")
    saved = json.loads(path.read_bytes())
    has_checksum = saved["format"] <= FORMAT and (saved["format"] != 1 or "checksum" in saved)
    if has_checksum and saved.pop("checksum", None) != checksum(saved):
        raise BadInput("it is damaged, or was edited: its checksum doesn't match")
    return upgraded(saved)


def columns_of(saved: Mapping[str, Any]) -> list[list[Any]]:
    rewards = [saved["rewards"][name] for name in REWARD_COLUMNS]
    contexts = [saved["contexts"][name] for name in ("choices", "logged")]
    return [saved["choices"], saved["chances"], saved["events"], *rewards, *contexts]


def require_nothing_lost(target: Path, ours: Mapping[str, Any]) -> None:
    """Only an empty file, or an earlier save of the same policy, may be replaced."""
    if not target.exists() or (target.is_file() and target.stat().st_size == 0):
        return
    try:
        theirs = read(target) if target.is_file() else {}
        is_same = all(theirs[key] == ours[key] for key in SETTINGS)
        pairs = zip(columns_of(theirs), columns_of(ours))
        is_earlier = all(old == new[:len(old)] for old, new in pairs)
    except DAMAGE:
        raise BadInput(
            f"{target} is not a sound saved policy, so it is not replaced. Save to another path, "
            "or delete it"
        ) from None
    if not is_same:
        raise BadInput(f"{target} holds another policy. Save to another path, or delete it")
    if not is_earlier:
        raise BadInput(
            f"{target} has choices or rewards that this policy lacks, and they would be lost. One "
            "process must own a policy. Save to another path, or delete the file to start anew"
        )


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[int]:
    """The lock is on the folder, since each save puts a new file in the old one's place."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # A fork's copy of it would outlive the close.
        os.close(descriptor)


def write(target: Path, saved: Mapping[str, Any], folder: int) -> None:
    """Replaces the file whole, or not at all. `folder` is what `locked` gave."""
    require_nothing_lost(target, saved)
    text = json.dumps({**saved, "checksum": checksum(saved)}, separators=(",", ":"))
    with tempfile.TemporaryDirectory(prefix=".manyarms-", dir=target.parent) as scratch:
        with open(Path(scratch, "draft"), "w", encoding="utf-8") as draft:
            if target.exists():
                shutil.copymode(target, draft.name)
            draft.write(text + "\n")
            draft.flush()
            os.fsync(draft.fileno())
        os.replace(draft.name, target)
    os.fsync(folder)
