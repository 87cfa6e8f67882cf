"""The training methods by name."""

from collections.abc import Callable

from causeprobe.errors import InputError, unknown
from causeprobe.tasks import Task
from causeprobe.training import converged, reference
from causeprobe.training.recipe import Recipe

METHODS: dict[str, Callable[[Task], Recipe]] = {
    "reference": reference.recipe,
    "converged": converged.recipe,
}


def recipe_for(method: str, task: Task, *, exact: bool = False) -> Recipe:
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    if exact and method != "reference":
        raise InputError("--exact applies to the reference method only; leave it out.")
    recipe = METHODS[method](task)
    return reference.exact(recipe) if exact else recipe
