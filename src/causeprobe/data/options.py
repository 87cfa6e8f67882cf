"""The options that choose items. Every function and command takes its own from this one list.

The command line's help waits for this module, so it imports little.
"""

# ruff: noqa: RUF009  (option gives a field)

from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from enum import Flag, auto
from typing import TYPE_CHECKING, Any

from causeprobe.core.options import option
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.core.spec import Variables
from causeprobe.data.files.columns import ReadOptions
from causeprobe.data.files.memory import DataSource

if TYPE_CHECKING:
    from causeprobe.core.registry import ProbeChoice


class Use(Flag):
    """What items are chosen for. ``TEST`` is ``evaluate``, and all that hands its items on."""

    TEST = auto()
    STUDY = auto()
    TRAIN = auto()
    CHAT = auto()
    GENERATE = auto()
    PERTURB = auto()
    AUDIT = auto()
    SOLVE = auto()

    @property
    def options(self) -> list[Field[Any]]:
        return [each for each in fields(ItemOptions) if self in each.metadata["uses"]]


_LOADING = Use.TEST | Use.STUDY | Use.TRAIN | Use.CHAT
_SIZING = Use.TEST | Use.CHAT | Use.GENERATE


@dataclass(frozen=True)
class ItemOptions:
    """Which items are wanted. The ``uses`` of an option are the commands that take it.

    Where only a family knows what an option means, it goes ``to`` its ``"probes"``, its
    ``"generator"``, or its ``"spec"`` as one of ``Spec.options``.
    """

    data: DataSource | None = option(
        None,
        "An item file, a folder of splits or a hub data set. By default items are generated.",
        "SOURCE",
        uses=_LOADING,
    )
    test: DataSource | None = option(
        None,
        "Test items; their groups are kept out of training.",
        "FILE",
        uses=Use.STUDY | Use.TRAIN,
    )
    task: str | None = option(
        None,
        "entailment, effects, discovery, questions (any yes/no table), pair, pair-binary or a "
        "plug-in's. By default the data's, or else entailment.",
        uses=_LOADING | Use.GENERATE | Use.AUDIT | Use.SOLVE,
    )
    probes: "ProbeChoice" = option("all", "all, or names with commas between.", uses=Use.TEST)
    suite: str | None = option(
        None,
        "Twins: standard; screen, the cheapest diagnosis; or scaling, by number of variables. "
        "No twins: corr2cause, at natural label rates and with the controls; or evidence, the "
        "default if only the probes hidden and experiment run.",
        uses=Use.TEST,
    )
    variables: Variables = option(
        None,
        "The sizes of generated items, from 2 to 10; twins go up to 26, and discovery to 12.",
        "RANGE",
        uses=_SIZING,
        to="generator",
    )
    twins: bool = option(
        False,
        "Generate pairs of nearly equal items with opposite labels.",
        uses=Use.TRAIN | Use.CHAT | Use.GENERATE,
        to="generator",
    )
    distance: Variables = option(
        None,
        "How many edges from the claim twins differ. By default, 0-4.",
        "RANGE",
        uses=_SIZING | Use.STUDY,
        to="spec",
    )
    hidden: bool = option(
        False, "Generated premises allow hidden common causes.", uses=_SIZING | Use.TRAIN, to="spec"
    )
    experiments: int = option(
        0,
        "Generated premises give the results of so many interventions.",
        "N",
        uses=_SIZING | Use.TRAIN,
        to="spec",
    )
    order: str = option("random", "Names in random or causal order.", uses=Use.GENERATE, to="spec")
    density: float | None = option(
        None,
        "The chance of each edge above 6 variables; 0.5 by default.",
        uses=Use.GENERATE,
        to="spec",
    )
    balance: bool = option(False, "Equal labels within each claim.", uses=Use.GENERATE, to="spec")
    premise: str = option(
        "auto", "full, compact, or auto: compact above 7 variables.", uses=Use.GENERATE, to="spec"
    )
    wording: str = option(
        "corr2cause", "corr2cause, paraphrase or plus.", uses=Use.GENERATE, to="spec"
    )
    trained_on: DataSource | None = option(
        None, "Leave out the groups of these training items.", "FILE", uses=Use.TEST
    )
    limit: int | None = option(
        None, "Keep this many items, spread over the groups, for every probe.", uses=Use.TEST
    )
    test_size: int | None = option(
        None,
        "Generate this many test items, or take a stratified sample of as many from the data.",
        uses=Use.TEST | Use.STUDY,
    )
    relabel: bool = option(
        False, "Use the solver's labels, not the file's.", uses=Use.TEST | Use.STUDY
    )
    shift: int | None = option(
        None,
        "Make the probe rename a Caesar shift of this many letters.",
        uses=Use.TEST | Use.PERTURB,
        to="probes",
    )
    seed: int = option(
        DEFAULT_SEED, "Seed of every random choice.", uses=_LOADING | Use.GENERATE | Use.PERTURB
    )
    test_set: int | None = option(
        None,
        "The version of the items and probes. By default the latest (3), or the one that stored "
        "answers are for.",
        uses=Use.TEST | Use.STUDY | Use.PERTURB,
    )
    perturbed: Mapping[str, DataSource] | None = option(
        None,
        "Files of ready-made rewordings by name. Each is paired with the items by id, and scored "
        "as an invariant probe of that name.",
        "NAME=FILE",
        uses=Use.TEST,
    )
    options: ReadOptions | None = option(
        None,
        "How to read files: their columns and encoding.",
        uses=_LOADING | Use.PERTURB | Use.AUDIT,
    )

    def given_to(self, taker: str) -> dict[str, Any]:
        """The options that go to ``taker``, of those that the user set."""
        own = (each for each in fields(self) if each.metadata.get("to") == taker)
        return {
            f.name: value for f in own if (value := getattr(self, f.name)) not in (None, f.default)
        }
