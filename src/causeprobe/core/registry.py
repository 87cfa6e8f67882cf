"""Families and probes by name. The built-in families are loaded as plug-ins are."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pkgutil import resolve_name
from typing import Any

from causeprobe.core.errors import InputError, unknown
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item
from causeprobe.core.mixed import Mixed
from causeprobe.core.offers import Explaining, Formats
from causeprobe.core.plugins import plugins, report_broken
from causeprobe.core.probes import ORIGINAL, Probe, ProbeKind
from causeprobe.core.task import HEADLINES, Task
from causeprobe.core.text import sentences_of

DEFAULT_FAMILY = "entailment"
_BUILT_IN = {
    "entailment": "causeprobe.tasks.entailment.family:Entailment",
    "pair": "causeprobe.tasks.pair.family:NamedPair",
    "pair-binary": "causeprobe.tasks.pair.family:BinaryPair",
    "effects": "causeprobe.tasks.effects.family:Effects",
    "discovery": "causeprobe.tasks.discovery.family:Discovery",
    "questions": "causeprobe.tasks.questions:Questions",
}
_FIRST_ROWS = 20

ProbeChoice = str | Probe | Iterable[str | Probe]


@cache
def _built_in(name: str) -> TaskFamily:
    family: TaskFamily = resolve_name(_BUILT_IN[name])()
    return family


def _usable_family(name: str, loaded: Any) -> TaskFamily:
    family = loaded() if isinstance(loaded, type) else loaded
    if not isinstance(family, TaskFamily):
        raise TypeError("it is not a causeprobe.TaskFamily")
    if not isinstance(family.task, Task) or not isinstance(family.definitions, str):
        raise TypeError("its task must be a causeprobe.Task, and its definitions text")
    if family.name != name or name != name.lower() or name in _BUILT_IN:
        raise ValueError("its task needs the entry point's name, a new one in small letters")
    if family.task.headline not in HEADLINES:
        raise ValueError(f"its headline must be one of {', '.join(HEADLINES)}")
    formats = Formats(family)
    names = set(formats.class_labels) if formats.class_column else set()
    if family.task.is_open:
        if type(family).score is TaskFamily.score or family.task.headline != "accuracy":
            raise ValueError("a task with no classes needs a score method, and no other headline")
    elif not family.task.is_binary and names != set(family.task.classes):
        raise ValueError("named classes need a class_column, and class_labels for each")
    return family


def built_in_families() -> Iterator[TaskFamily]:
    return map(_built_in, _BUILT_IN)


def families() -> Iterator[TaskFamily]:
    """The built-in ones first, so that plug-ins are imported only when they are needed."""
    yield from built_in_families()
    yield from plugins("families", _usable_family).values()


def family_named(name: str | None) -> TaskFamily:
    key = DEFAULT_FAMILY if name is None else str(name).strip().lower()
    if family := next((family for family in families() if family.name == key), None):
        return family
    raise unknown("task", str(name), (family.name for family in families()))


def family_of(*item_lists: Sequence[Item], task: str | None = None) -> TaskFamily:
    """The family that was asked for or, failing that, the one that the items pose."""
    wanted = family_named(task) if task else None
    for items in filter(None, item_lists):
        if wanted and wanted.recognises(items):
            continue
        posed = _posed(items)
        if wanted and (posed or not wanted.task.is_binary):
            raise InputError(
                f"The data pose {f'the {posed.name}' if posed else 'another'} task, but the "
                f"{wanted.name} task is wanted; use data, a model and a --task that agree."
            )
        wanted = wanted or posed
    return wanted or family_named(None)


def family_of_text(text: str) -> TaskFamily:
    """The family that poses ``text`` or else, for its error, the one whose terms run through it."""
    return posed_by(Item.from_text(text)) or likeliest_family(text, families())


def posed_by(item: Item) -> TaskFamily | None:
    """The first family that recognises the item."""
    return next((family for family in families() if _recognises(family, [item])), None)


def likeliest_family(text: str, among: Iterable[TaskFamily]) -> TaskFamily:
    """For a text that no family reads: the first whose terms are in the most of its sentences."""
    sentences = [sentence for line in text.splitlines() for sentence in sentences_of(line)]
    sentences = sentences[:-1] or sentences  # the families ask in much the same words

    def hits(family: TaskFamily) -> int:
        terms = Explaining(family).terms
        return sum(map(bool, map(terms.search, sentences))) if terms else 0

    return max(among, key=hits)


def _posed(items: Sequence[Item]) -> TaskFamily | None:
    """The first rows nearly always tell, and a family may read every row to find none its own."""
    likely = (family for family in families() if _recognises(family, items[:_FIRST_ROWS]))
    return next((f for f in chain(likely, families()) if _recognises(f, items)), None)


def _recognises(family: TaskFamily, items: Sequence[Item]) -> bool:
    """A plug-in that fails on another family's text must not stop the work on that text."""
    try:
        return family.recognises(items)
    except Exception as error:
        if family.name in _BUILT_IN:
            raise
        report_broken(family.name, error)
        return False


def every_probe(family: TaskFamily) -> list[Probe]:
    return [ORIGINAL, *family.probes, *family.named_probes]


def _usable_probe(name: str, loaded: Any) -> Probe:
    probe = loaded if isinstance(loaded, Probe) else Probe(name, loaded)
    if probe.name != name:
        raise ValueError(f"its probe is called {probe.name}, and needs the entry point's name")
    if _key(name) in (own.name for family in families() for own in every_probe(family)):
        raise ValueError("a task already has a probe of that name")
    return probe


def _key(name: str) -> str:
    """A probe's name as its family spells it, whatever the case and whichever of its aliases."""
    key = name.strip().lower().replace("_", "-")
    return next((p.name for p in _built_in(DEFAULT_FAMILY).probes if key in p.aliases), key)


def listed(probes: ProbeChoice) -> list[str | Probe]:
    """Names with commas between them, probes, or a list of either, as one list."""
    found: list[str | Probe] = []
    for probe in [probes] if isinstance(probes, str | Probe) else probes:
        if isinstance(probe, Probe):
            found.append(probe)
        elif isinstance(probe, str):
            found += filter(None, map(str.strip, probe.split(",")))
        else:
            raise InputError("probes takes names and probes; wrap a function as Probe(NAME, it).")
    return found


def select_probes(
    probes: ProbeChoice, family: TaskFamily, *, controls: bool = True, **options: object
) -> list[Probe]:
    """``original``, which the others compare with, then the family's probes, then any others.

    ``controls`` says whether ``all`` includes them. ``options`` go to the probes that take them.
    """
    usual = {p.name: p for p in (ORIGINAL, *family.probes)}
    own = usual | {probe.name: probe for probe in family.named_probes}
    chosen = {ORIGINAL.name: ORIGINAL}
    for asked in listed(probes):
        if isinstance(asked, str) and _key(asked) == "all":
            chosen |= {n: p for n, p in usual.items() if controls or n in family.robust_probes}
            continue
        probe = _named(asked, own, family) if isinstance(asked, str) else asked
        taken = own | {_key(name): other for name, other in chosen.items()}
        if taken.get(_key(probe.name), probe) != probe or _key(probe.name) == "all":
            raise InputError(f"Another probe is called {probe.name}; choose another name.")
        if probe.kind is ProbeKind.SENSITIVE and not family.has_exact_labels:
            raise InputError(_inapplicable(probe.name, family))
        chosen[probe.name] = probe
    for option, value in options.items():
        if value is not None:
            chosen |= _with_option(chosen, option, value, family)
    return list(({name: own[name] for name in own if name in chosen} | chosen).values())


def _with_option(
    chosen: dict[str, Probe], option: str, value: object, family: TaskFamily
) -> dict[str, Probe]:
    """Those of the ``chosen`` probes that take the option, as it changes them."""
    changed = {name: new for name, p in chosen.items() if (new := p.with_option(option, value))}
    if changed:
        return changed
    for probe in every_probe(family):
        if probe.with_option(option, value):
            raise InputError(f"--{option} applies to the {probe.name} probe only; leave it out.")
    raise InputError(f"--{option} does not apply to the {family.name} task; leave it out.")


def _named(name: str, own: dict[str, Probe], family: TaskFamily) -> Probe:
    if probe := own.get(name) or own.get(_key(name)):
        return probe
    added: dict[str, Probe] = plugins("probes", _usable_probe)
    if probe := next((probe for key, probe in added.items() if _key(key) == _key(name)), None):
        return probe
    if any(probe.name == _key(name) for other in families() for probe in every_probe(other)):
        raise InputError(_inapplicable(_key(name), family))
    raise unknown("probe", name, [*own, *added])


def _inapplicable(name: str, family: TaskFamily) -> str:
    cause = "" if family.has_exact_labels else ", which has no yes or no to solve again"
    cause = cause if family.is_solvable else ", whose labels cannot be solved again"
    own = ", ".join(probe.name for probe in every_probe(family))
    return f"{name} does not apply to the {family.name} task{cause}; choose from {own}."


def _widest_mix() -> Iterator[TaskFamily]:
    with suppress(InputError):  # two of them have unlike probes of one name
        yield Mixed(f for f in families() if f.has_exact_labels and f.max_turns == 1)


def check_probes(
    probes: ProbeChoice, test_set: int | None = None, **options: object
) -> list[Probe]:
    """The probes for the first family that the choice suits, or else for a file that mixes them.

    So no file need be read to refuse a choice.
    """
    errors = []
    for family in chain(families(), _widest_mix()):
        try:
            return select_probes(probes, family.in_test_set(test_set), controls=True, **options)
        except InputError as error:
            errors.append(error)
    raise errors[0]
