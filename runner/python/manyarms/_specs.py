"""Policies as Python values, turned into specs and plugins."""

from __future__ import annotations

import functools
import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Union

from ._bridge.fingerprint import Fingerprint
from ._bridge.offer import (
    PREFIX, Offer, Parameter, class_of, fold, is_law, is_policy, keywords_of, kinds_of,
    names_arms_later, root_of, signature_of, spell, type_of,
)
from ._classes import pickled, plugin_paths
from ._errors import BadInput
from ._program import plain as plain

Maker = Union[str, type, "functools.partial[Any]"]
PolicyLike = Union[Maker, tuple[Maker, Mapping[str, Any]]]
Entry = Union[PolicyLike, Mapping[str, Any]]
Plugin = Union[PolicyLike, "os.PathLike[str]"]
Plugins = Union[str, "os.PathLike[str]", type, Iterable[Plugin]]


def Index(formula: str, **constants: float | str) -> str:
    """The policy that plays the arm whose formula is highest. It runs at native speed.

        ma.Index("mean + sqrt(c*log(t)/n)", c=2)

    Returns its spec. `manyarms describe Index` lists the variables and functions.
    """
    if not isinstance(formula, str) or type_of(line := " ".join(formula.split())) != "text":
        raise BadInput(f"a formula is text without quotes, such as 'mean + 1/n', not {formula!r}")
    more = "".join(f", {name}={spell(plain(value))}" for name, value in constants.items())
    return f"Index(formula={spell(line)}{more})"


def sweep(policy: PolicyLike, /, **values: Iterable[Any]) -> dict[str, Any]:
    """An entry of `policies` that stands for the policy at every combination of these values.

        ma.run([ma.sweep("UCBalpha", alpha=[0.5, 1, 4])], means=[0.2, 0.8])
    """
    return {"spec": policy, "sweep": values}


def shown(value: Any) -> str:
    """A value for a label: the same in every kernel, so without addresses."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value := plain(value), list):
        return f"[{', '.join(map(shown, value))}]"
    if value is None or isinstance(value, (int, float, str)):
        return " ".join(str(value).split())
    if is_policy(value):
        return label_of(value)
    return str(getattr(value, "__name__", type(value).__name__))


def split(policy: Any) -> tuple[Any, dict[str, Any]]:
    """A policy's spec or class, and the parameters that come with it."""
    if isinstance(policy, tuple) and len(policy) == 2 and isinstance(policy[1], Mapping):
        maker, parameters = split(policy[0])
        return maker, {**parameters, **policy[1]}
    if isinstance(policy, functools.partial) and kinds_of(policy) and not policy.args:
        return policy.func, dict(policy.keywords)
    if isinstance(policy, str) or (kinds_of(policy) and type(policy) is not functools.partial):
        return policy, {}
    if is_policy(type(policy)):
        name = type(policy).__name__
        raise BadInput(
            f"each game needs a new object, so give the class: {name}, or ({name}, {{...}}) with "
            "its parameters"
        )
    raise BadInput(
        f"{policy!r} is not a policy. Give a spec such as 'klUCB', a class with the methods choice "
        "and get_reward (or observe, for a player), or either in a pair with a dict of parameters"
    )


def with_arguments(spec: str, arguments: Mapping[str, str]) -> str:
    if not arguments:
        return spec
    name, _, own = spec.strip().removesuffix(")").partition("(")
    parts = [own.strip(" ,"), *(f"{key}={text}" for key, text in arguments.items())]
    return f"{name}({', '.join(filter(None, parts))})"


def label_of(policy: PolicyLike) -> str:
    maker, parameters = split(policy)
    texts = {key: shown(value) for key, value in parameters.items()}
    texts = {key: text if len(text) <= 60 else text[:57] + "..." for key, text in texts.items()}
    return with_arguments(maker if isinstance(maker, str) else class_of(maker).__name__, texts)


def require_keywords(cls: type, parameters: Mapping[str, Any]) -> None:
    kind = kinds_of(cls)[0]
    count_of_arms = [] if kind == "arm" or names_arms_later(cls) else [0]
    try:
        signature_of(cls).bind_partial(*count_of_arms, **parameters)
    except TypeError as error:
        given = "its" if kind == "arm" else "the count of arms, and then its"
        raise BadInput(
            f"{cls.__name__} can't be made: {error}. It is given {given} keywords: "
            f"{', '.join(keywords_of(cls, kind)) or 'none'}"
        ) from None


class Roster:
    """Gives each policy its spec, and gathers the plugins and classes that those need."""

    def __init__(self, plugins: Plugins = ()) -> None:
        self.paths: list[str] = []
        self.variables = {"T", "K"}  # A parameter's formula may use these.
        self._pickles: dict[str, bytes] = {}
        self._named: set[str] = set()  # Specs may call these by the class's own name too.
        self._holders: dict[str, tuple[object, dict[str, Any]]] = {}
        for plugin in [plugins] if isinstance(plugins, (str, os.PathLike, type)) else plugins:
            if isinstance(plugin, (str, os.PathLike)):
                self.paths.append(os.path.abspath(plugin))
            elif isinstance(plugin, type) and kinds_of(plugin):
                if (name := self.spec(plugin)) == PREFIX + plugin.__name__:
                    self._named.add(name)
            else:
                self.spec(plugin)

    def spec(self, policy: Any) -> str:
        maker, parameters = split(policy)
        if isinstance(maker, str):
            return with_arguments(maker, {k: self._argument(v) for k, v in parameters.items()})
        if not isinstance(maker, type):
            if parameters:
                raise BadInput(f"an arm that is already made takes no parameters: {parameters}")
            return self._name_object(maker)
        require_keywords(maker, parameters)
        table = Offer(maker, kinds_of(maker)[-1]).parameters
        texts = {
            key: spell(value)
            for key, value in parameters.items()
            if key in table and (table[key].carries(value) or self._is_formula(table[key], value))
        }
        if parameters.get("sparsity") == "auto" and "sparsity" in table:
            texts["sparsity"] = "auto"
        fixed = {key: value for key, value in parameters.items() if key not in texts}
        return with_arguments(self._name(maker, fixed), texts)

    def _is_formula(self, parameter: Parameter, value: Any) -> bool:
        """Text for a number is a formula if it uses a variable. Other text goes to the class."""
        if parameter.type != "number" or type_of(value) != "text":
            return False
        return not self.variables.isdisjoint(re.findall(r"\w+", value))

    def with_arms(self, value: Any) -> Any:
        """A problem's value, with each arm that is written in Python replaced by its spec."""
        is_pair = isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Mapping)
        if kinds_of(value[0] if is_pair else value) == ["arm"]:
            return self.spec(value)
        if isinstance(value, Mapping):
            return {key: self.with_arms(item) for key, item in value.items()}
        if isinstance(value := plain(value), list):
            return [item if isinstance(item, float) else self.with_arms(item) for item in value]
        return value

    def _argument(self, value: Any) -> str:
        """A value in a native policy's spec."""
        is_pair = isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Mapping)
        if is_pair or is_policy(value):
            return self.spec(value)
        if isinstance(value := plain(value), list):
            return f"[{', '.join(map(self._argument, value))}]"
        if isinstance(value, str):
            return value if re.fullmatch(r"[\w+-]+(\(\s*(\w+\s*=.*)?\))?", value) else spell(value)
        if value is None or isinstance(value, (int, float)):
            return spell(value)
        raise BadInput(f"a native policy can't take {value!r} as a parameter")

    def _name(self, cls: type, fixed: dict[str, Any]) -> str:
        """A stored run knows a policy by its spec, so no name depends on the order of entries."""
        name = PREFIX + re.sub(r"\W", "_", cls.__name__, flags=re.ASCII)
        if fixed:
            text = shown(dict(sorted(fixed.items())))
            name += "-" + hashlib.sha256(text.encode()).hexdigest()[:8]
        if not self._is_free(name, cls, fixed):  # Such as two classes that one function made.
            name += "-" + Fingerprint((cls, fixed)).text[:8]
        if name not in self._pickles:
            self._holders[fold(name)] = cls, fixed
            self._pickles[name] = pickled(functools.partial(cls, **fixed))
        return name

    def _name_object(self, arm: Any) -> str:
        """A SciPy law is named by its arguments, and any other arm by all that it holds."""
        law = getattr(arm, "dist", None) if is_law(arm) else None
        is_stock = type(law).__module__.startswith("scipy.") and type(law).__name__.endswith("_gen")
        if is_stock:
            digest = hashlib.sha256(shown([arm.args, arm.kwds]).encode()).hexdigest()
        else:
            digest = Fingerprint(root_of(arm)).text
        word = re.sub(r"\W", "_", getattr(law, "name", None) or type(arm).__name__, flags=re.ASCII)
        name = f"{PREFIX}{word}-{digest[:8]}"
        if name not in self._pickles:
            self._pickles[name] = pickled(arm)
        return name

    def _is_free(self, name: str, cls: type, fixed: dict[str, Any]) -> bool:
        holder, values = self._holders.get(fold(name), (cls, fixed))
        return holder is cls and all(values.get(key) is value for key, value in fixed.items())

    def entries(self, policies: Any) -> list[Any]:
        """The `policies` of an experiment file, from a list or from a dict of labels."""
        if isinstance(policies, Mapping) and "spec" not in policies:
            given: list[Any] = [
                {**(entry if isinstance(entry, Mapping) else {"spec": entry}), "label": label}
                for label, entry in policies.items()
            ]
        else:
            given = as_list(policies)
        taken = [entry for entry in given if isinstance(entry, str)]
        return [self._entry(entry, taken) for entry in given]

    def _entry(self, given: Any, taken: list[str]) -> Any:
        entry = dict(given) if isinstance(given, Mapping) else {"spec": given}
        policy = entry.get("spec")
        if policy is not None and not isinstance(policy, str):
            entry["spec"] = self.spec(policy)
            label = label_of(policy)
            if label in taken and entry["spec"].startswith(PREFIX):
                label = PREFIX + label
            taken.append(label)
            count = taken.count(label)
            entry.setdefault("label", label if count == 1 else f"{label} #{count}")
        if isinstance(swept := entry.get("sweep"), Mapping):
            entry["sweep"] = {key: self._swept(plain(values)) for key, values in swept.items()}
        return entry

    def _swept(self, values: Any) -> Any:
        if not isinstance(values, list):
            return values
        return [x if isinstance(plain(x), (int, float)) else self._argument(x) for x in values]

    @property
    def pickles(self) -> dict[str, bytes]:
        return {
            name.removeprefix(PREFIX) if name in self._named else name: data
            for name, data in self._pickles.items()
        }

    def plugins(self, scratch: Path) -> list[str]:
        """The paths for --plugin. The classes are written to a file in `scratch`."""
        return plugin_paths(self.paths, self.pickles, scratch)


def as_list(policies: Any) -> list[Any]:
    """One policy counts as a list of one."""
    is_pair = isinstance(policies, tuple) and len(policies) == 2 and isinstance(policies[1], dict)
    is_one = isinstance(policies, (str, Mapping)) or not isinstance(policies, Iterable)
    return [policies] if is_one or (is_pair and "spec" not in policies[1]) else list(policies)
