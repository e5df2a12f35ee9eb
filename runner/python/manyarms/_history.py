"""All that an online policy was asked and told. Its state is saved as this, and played again."""

from __future__ import annotations

import math
from array import array
from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any, cast

from ._contexts import Contexts

UNREQUESTED = -1
REWARD_COLUMNS = {"after": "q", "arm": "q", "reward": "d", "choice": "q"}


def with_nulls(numbers: array[float]) -> list[float | None]:
    """JSON has no NaN."""
    if not math.isnan(sum(numbers)):
        return list(numbers)
    return [None if number != number else number for number in numbers]


def with_nans(numbers: list[float | None]) -> array[float]:
    try:
        return array("d", cast("list[float]", numbers))
    except TypeError:
        return array("d", [math.nan if number is None else number for number in numbers])


class History:
    """`choices` has each choice's arm, and `chances` its chance, or NaN if that wasn't found.

    For each reward, `rewards` has how many choices it came `after`, its `arm`, the `reward`, and
    the number of the `choice` that it answers, or UNREQUESTED.

    `events` has all the rest, each with its `kind` and the counts of `choices` and `rewards` that
    came before it. docs/service.md lists the kinds.
    """

    def __init__(self, saved: Mapping[str, Any] | None = None) -> None:
        self.choices = array("q", saved["choices"] if saved else [])
        self.chances = with_nans(saved["chances"] if saved else [])
        self.rewards: dict[str, array[Any]] = {
            name: array(code, saved["rewards"][name] if saved else [])
            for name, code in REWARD_COLUMNS.items()
        }
        self.events: list[dict[str, Any]] = list(saved["events"] if saved else [])
        self.contexts = Contexts(saved["contexts"] if saved else None)
        lengths = {len(column) for column in self.rewards.values()}
        if len(lengths) != 1 or len(self.chances) != len(self.choices):
            raise ValueError("its columns differ in length")
        self.repair()

    def repair(self) -> None:
        """Drops the part of a choice or a reward that an interrupt cut short."""
        del self.choices[len(self.chances):]
        for column in self.rewards.values():
            del column[len(self.rewards["choice"]):]
        self.contexts.keep(len(self.choices), self.rewards["choice"].count(UNREQUESTED))
        # Format 1 may answer a choice twice, or for another arm. The first true answer counts.
        self.answers = array("d", [math.nan]) * len(self.choices)
        rewards = (reversed(self.rewards[name]) for name in ("choice", "arm", "reward"))
        for choice, arm, reward in zip(*rewards):
            if 0 <= choice < len(self.choices) and self.choices[choice] == arm:
                self.answers[choice] = reward
        self._open: defaultdict[int, deque[int]] = defaultdict(deque)
        for choice, answer in enumerate(self.answers):
            if answer != answer:
                self._open[self.choices[choice]].append(choice)

    @property
    def has_contexts(self) -> bool:
        """Their shape is then settled."""
        in_rows = (event.get("contexts") for event in self.events)
        return bool(self.contexts.choices or self.contexts.logged) or any(in_rows)

    def is_open(self, choice: int) -> bool:
        return math.isnan(self.answers[choice])

    def oldest_open(self, arm: int, least: int) -> int:
        """The arm's oldest choice that has no reward, from `least` on; or else UNREQUESTED."""
        queue = self._open[arm]
        while queue and (queue[0] < least or not self.is_open(queue[0])):
            queue.popleft()
        return queue[0] if queue else UNREQUESTED

    def add_choice(self, arm: int, chance: float) -> int:
        number = len(self.choices)
        self.choices.append(arm)
        self.answers.append(math.nan)
        self._open[arm].append(number)
        self.chances.append(chance)
        return number

    def add_reward(self, arm: int, reward: float, choice: int) -> None:
        columns = self.rewards
        columns["after"].append(len(self.choices))
        columns["arm"].append(arm)
        columns["reward"].append(reward)
        columns["choice"].append(choice)
        if choice == UNREQUESTED:
            return
        self.answers[choice] = reward
        if (queue := self._open[arm]) and queue[0] == choice:
            queue.popleft()

    def event(self, kind: str, **details: Any) -> dict[str, Any]:
        """An event that would come now. It is not added."""
        counts = {"choices": len(self.choices), "rewards": len(self.rewards["choice"])}
        return {"kind": kind, **counts, **details}

    def saved(self) -> dict[str, Any]:
        return {
            "choices": self.choices.tolist(),
            "chances": with_nulls(self.chances),
            "rewards": {name: column.tolist() for name, column in self.rewards.items()},
            "events": list(self.events),
            "contexts": self.contexts.saved(),
        }
