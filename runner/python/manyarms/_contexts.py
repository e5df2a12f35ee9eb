"""The contexts that an online policy is given, and those that its history keeps."""

from __future__ import annotations

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import BadInput

Shape = tuple[int, ...]  # It is (dimension,) for one context, and else (arms, dimension).


def by_arm(context: Any, names: Sequence[Any]) -> Any:
    """A frame whose rows are labelled with the arms goes by its labels, and not by their order."""
    is_frame = hasattr(context, "columns") and hasattr(context, "loc")
    if is_frame and len(context) == len(names) and set(context.index) == set(names):
        return context.loc[list(names)]
    return context


def shape_and_entries(
    given: Any, names: Sequence[Any], dimension: int, rows: int | None
) -> tuple[Shape, array[float]]:
    """Checks the shape of a caller's context, or of `rows` contexts, and sets them end to end."""
    import numpy

    wanted = f"{dimension} numbers, or a row of {dimension} for each of the {len(names)} arms"
    if given is None:
        which = "context is" if rows is None else "contexts are"
        raise BadInput(f"the {which} missing. A context is {wanted}")
    try:
        values = numpy.asarray(by_arm(given, names) if rows is None else given, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"a context is {wanted}: {error}") from None
    if rows is not None and values.shape[:1] != (rows,):
        raise BadInput(f"each of the {rows} rows needs a context, unlike the shape {values.shape}")
    shape = values.shape if rows is None else values.shape[1:]
    if shape not in ((dimension,), (len(names), dimension)):
        hint = ". Leave out the intercept" * (shape[-1:] == (dimension + 1,))
        raise BadInput(f"a context is {wanted}, and this has the shape {shape}{hint}")
    return shape, array("d", values.tobytes())


class Contexts:
    """`choices` has each choice's context, and `logged` that of each reward that answers none.

    Both are end to end. `shape` is empty for a policy that takes no context. It may change until
    the first is kept.
    """

    def __init__(self, saved: Mapping[str, Any] | None) -> None:
        self.shape: Shape = tuple(saved["shape"]) if saved else ()
        self.choices = array("d", saved["choices"] if saved else [])
        self.logged = array("d", saved["logged"] if saved else [])

    @property
    def size(self) -> int:
        return math.prod(self.shape) if self.shape else 0

    def read(
        self, given: Any, names: Sequence[Any], dimension: int | None, rows: int | None
    ) -> tuple[Shape, array[float]]:
        """As `shape_and_entries`, but a policy that takes no context ignores it."""
        if dimension is None and given is not None:
            raise BadInput(
                "a context needs the policy's `dimension`: give that to Policy. To keep a choice "
                "to some arms, give available="
            )
        if dimension is None or not self.shape or rows == 0:
            return self.shape, array("d")
        return shape_and_entries(given, names, dimension, rows)

    def of_reward(self, choice: int, given: array[float]) -> array[float]:
        """The context of a reward that answers this choice, or none if the number is negative."""
        if choice < 0 and not given:
            raise BadInput("this reward answers no open choice, so give its context: context=x")
        kept = self.choices[choice * self.size:(choice + 1) * self.size] if choice >= 0 else given
        if not kept:
            raise BadInput(f"there is no choice {choice}")
        if given and given != kept:
            raise BadInput(f"choice {choice} had another context. Leave out context")
        return kept

    def keep(self, choices: int, logged: int) -> None:
        """Drops any contexts beyond these counts."""
        for column, count in (self.choices, choices), (self.logged, logged):
            if len(column) < count * self.size:
                raise ValueError("it has too few contexts")
            del column[count * self.size:]

    def saved(self) -> dict[str, Any]:
        columns = {"choices": self.choices.tolist(), "logged": self.logged.tolist()}
        return {"shape": list(self.shape), **columns}
