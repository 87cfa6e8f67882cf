"""The training methods by name. Each is imported when it is used, since it imports torch."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from causeprobe.core.errors import InputError, quote, unknown
from causeprobe.studies.recipe import Recipe

if TYPE_CHECKING:
    from causeprobe.core.family import TaskFamily
    from causeprobe.studies.encoders.layout import InputLayout
    from causeprobe.studies.method import TrainingMethod

log = logging.getLogger(__name__)

METHODS = {
    "reference": "reference.method",
    "converged": "converged",
    "rationale": "rationale.method",
    "privileged": "privileged",
    "augmented": "augmented",
    "irm": "irm",
    "invariant-rationale": "selectors.invariant",
    "causal-rationale": "selectors.causal",
    "structured": "structured.method",
}
"""The module under ``methods`` that holds each one's ``METHOD``."""
ON_TWINS = "converged-twins"
"""The row of a study in which ``converged`` trains on twins."""


def method_name(name: str, *others: str) -> str:
    """The method's own spelling of ``name``, which may also be one of ``others``."""
    if (spelled := name.strip().lower().replace("_", "-")) not in (*METHODS, *others):
        raise unknown("method", name, (*METHODS, *others))
    return spelled


def method_named(name: str) -> "TrainingMethod":
    module = METHODS["converged" if name == ON_TWINS else name]
    method: TrainingMethod = import_module(f"causeprobe.studies.methods.{module}").METHOD
    return method


def layouts() -> dict[str, "type[InputLayout]"]:
    """The methods' layouts, by the names that model cards give them."""
    methods = (each for m in map(method_named, METHODS) for each in (m, m.exact) if each)
    return {layout.NAME: layout for m in methods for layout in (m.layout, *m.former_layouts)}


def layout_named(name: str) -> "type[InputLayout]":
    if name not in (known := layouts()):
        raise InputError(f"The model has the unknown layout {quote(name)}; upgrade causeprobe.")
    return known[name]


def suited(names: Iterable[str], family: "TaskFamily") -> list[str]:
    """Those of the methods that can learn the family's task. The others are logged."""
    kept = []
    for name in names:
        if method_named(name).suits(family):
            kept.append(name)
        else:
            log.info("Skipped: %s.", _mismatch(name, family))
    return kept


def recipe_for(name: str, family: "TaskFamily", *, exact: bool = False) -> Recipe:
    method = method_named(name).exact if exact else method_named(name)
    if method is None:
        takers = " or ".join(other for other in METHODS if method_named(other).exact)
        raise InputError(f"--exact applies to the {takers} method only; leave it out.")
    if not method.suits(family):
        others = ", ".join(other for other in METHODS if method_named(other).suits(family))
        raise InputError(f"{_mismatch(name, family)}; choose from {others}.")
    return replace(method.recipe(family), layout=method.layout.NAME)


def _mismatch(name: str, family: "TaskFamily") -> str:
    needed = method_named(name).learns_from
    return f"{name} learns from {needed}, and the {family.name} task has none"
