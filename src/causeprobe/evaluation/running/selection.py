"""Which items a model is asked about: the same choice gives the same texts in every command."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from causeprobe.backends.base import Backend
from causeprobe.backends.file.keys import profile_budget, text_hash
from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.generator import generator_of
from causeprobe.core.items import Item
from causeprobe.core.paths import user_path
from causeprobe.core.probes import ORIGINAL, Probe
from causeprobe.core.registry import ProbeChoice, check_probes, family_named, listed, select_probes
from causeprobe.core.twins import partners
from causeprobe.core.versions import FIRST_WITH_UNIQUE_IDS
from causeprobe.data.dataset import Dataset, evaluation_data
from causeprobe.data.files.memory import InMemory
from causeprobe.data.options import Use
from causeprobe.data.perturbed import paired_probe
from causeprobe.data.request import DataRequest
from causeprobe.data.suites import twin_sampler
from causeprobe.evaluation.running.evaluator import Evaluator


class ItemSelection(DataRequest):
    """A request for test items, with the probes that they are put under."""

    def _check(self) -> None:
        object.__setattr__(self, "probes", listed(self.probes))
        self._probe_names()
        super()._check()

    def _probe_names(self) -> set[str]:
        choice = self._with_perturbed(self.probes)
        return {p.name for p in check_probes(choice, self.test_set, **self.given_to("probes"))}

    @property
    def chosen_suite(self) -> str:
        if self.suite is not None or self.data or self.generating:
            return super().chosen_suite
        generator = generator_of(family_named(self.task).in_test_set(self.test_set))
        return generator.default_suite(self._probe_names() - {ORIGINAL.name})

    @property
    def files(self) -> list[Path]:
        """The inputs, which no output may replace."""
        sources = [self.data, self.trained_on, *(self.perturbed or {}).values()]
        for source in sources[:]:
            if isinstance(source, InMemory) and isinstance(source.value, Mapping):
                sources += source.value.values()
        return [user_path(s) for s in sources if isinstance(s, str | Path) and s]

    def dataset(self, *, with_training: bool) -> Dataset:
        """The items. A generated id gets its text's hash, which that of a twin holds already."""
        data = evaluation_data(self, with_training=with_training)
        if self.data or data.family.test_set < FIRST_WITH_UNIQUE_IDS:
            return data

        def bound(items: Iterable[Item]) -> list[Item]:
            return [
                i if i.twin else replace(i, id=f"{i.id}_{text_hash(i.text)[:8]}") for i in items
            ]

        return replace(data, test=bound(data.test), whole_test=bound(data.whole_test))

    def evaluator(self, *, with_baselines: bool = True) -> Evaluator:
        data = self.dataset(with_training=with_baselines)
        probes = self.chosen_probes(data, self._with_perturbed(self.probes))
        return Evaluator(data, probes, self.seed, relabel=self.relabel)

    def chosen_probes(self, data: Dataset, choice: ProbeChoice) -> list[Probe]:
        """The probes for ``data``. Here a perturbed file's name becomes the probe that reads it."""
        files, asked = self.perturbed or {}, listed(choice)
        for at, probe in enumerate(asked):
            if (name := probe if isinstance(probe, str) else probe.name) in files:
                asked[at] = paired_probe(name, files[name], data, self.options, self.data)
        options = self.given_to("probes")
        return select_probes(asked, data.family, controls=data.is_natural, **options)

    def _with_perturbed(self, choice: ProbeChoice) -> list[str | Probe]:
        """``choice``, and a stand-in for each perturbed file, whose name can be checked unread."""
        names = {str(name).lower() for name in self.perturbed or {}}
        others = [p for p in listed(choice) if not (isinstance(p, str) and p.lower() in names)]
        return [*others, *(Probe(name, str) for name in self.perturbed or {})]

    def narrowed(self, backend: Backend) -> "ItemSelection":
        """This selection, with what the model itself fixes about it."""
        if backend.task:
            if self.task and family_named(self.task).name != backend.task:
                raise InputError(
                    f"{backend.name} was trained for the {backend.task} task; leave out --task."
                )
            return replace(self, task=backend.task)
        if backend.probes is None:
            return self
        source, stated = backend.inputs[0], backend.test_set
        if profile_budget(backend.probes, source):
            raise InputError(f"{source} answers a profile; score it with `causeprobe profile`.")
        if stated and self.test_set and stated != self.test_set:
            raise InputError(f"{source} answers test set {stated}; leave out --test-set.")
        answered = replace(self, probes=self._answered(backend), test_set=stated or self.test_set)
        return answered if answered.test_set else answered._unstated(backend)

    def _unstated(self, backend: Backend) -> "ItemSelection":
        """Answers that name no test set are for the first, unless they fit the latest's twins.

        Answers by order may fit both, and then only the user knows.
        """
        if self.distance is not None:
            return self
        first = replace(self, test_set=1)
        latest = not self.data and backend.is_by_order and self._fitting(backend)
        if not (latest and any(partners(latest.test))):
            return first
        if first._fitting(backend):
            raise InputError(
                f"The answers in {backend.inputs[0]} have no id and no test_set, and fit two test "
                f"sets; give --test-set {latest.family.test_set} for twins, or the earlier one "
                "that they answer."
            )
        return self

    def _fitting(self, backend: Backend) -> Dataset | None:
        """The items, if the stored answers can be matched with them."""
        with suppress(InputError):
            evaluator = self.evaluator(with_baselines=False)
            backend.answer(evaluator.queries(Path()))
            return evaluator.data
        return None

    def _answered(self, backend: Backend) -> list[str | Probe]:
        """``all`` means all the probes that stored answers cover."""
        source, held, asked = backend.inputs[0], backend.probes or (), listed(self.probes)
        if any(isinstance(probe, str) and probe.lower() == "all" for probe in asked):
            own = {probe.name.lower(): probe for probe in asked if isinstance(probe, Probe)}
            named = [probe for probe in asked if isinstance(probe, Probe) or probe.lower() != "all"]
            asked = [*(own.get(name, name) for name in held), *named]
        try:
            wanted = check_probes(self._with_perturbed(asked))
        except InputError as error:
            raise InputError(
                f"{source}: {str(error).rstrip('.')} with --probes, or pass that Probe again."
            ) from None
        if lacking := [probe.name for probe in wanted if probe.name.lower() not in held]:
            flag = "--perturbed" if lacking[0] in (self.perturbed or {}) else "--probes"
            remedy = "add them" if ORIGINAL.name in lacking else f"leave that out of {flag}"
            raise InputError(f"{source} has no answers for {lacking[0]}; {remedy}.")
        return asked

    def has_other_versions(self, family: TaskFamily) -> bool:
        """Whether the latest test set has other items than ``family``'s, or other probes."""
        latest, names = family.in_test_set(None), self._probe_names()
        return bool(not self.data and twin_sampler(latest, self.chosen_suite)) or any(
            probe.name in names and probe not in latest.probes for probe in family.probes
        )

    def settings(self, family: TaskFamily) -> dict[str, object]:
        """For ``results.json``, which shows a table in memory by its short name."""
        shown = {f.name: getattr(self, f.name) for f in Use.TEST.options if f.name != "options"}
        return shown | {
            "group_column": self.options and self.options.group_column,
            "probes": ",".join(p if isinstance(p, str) else p.name for p in listed(self.probes)),
            "suite": str(self.chosen_suite),
            "test_set": family.test_set,
            "test_set_version": None if self.data else family.test_set,
        }
