"""The meaning of each word of ours, to be given wherever a report uses it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Diagnosing
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.registry import family_named
from causeprobe.evaluation.storage.profile_results import ProfileResults
from causeprobe.evaluation.storage.results import Results

REACH = "how many causal links away the deciding evidence may lie before accuracy falls to 75 %"
_GENERAL = {
    "twin": "one of two nearly equal texts with opposite answers; a shortcut gets just one right",
    "distance": "how many links from the question's variables the deciding evidence lies",
    "reach": REACH,
    "group": "the items that share one causal graph; intervals count them as one observation",
    "probe": "one change made to every item, such as new names",
    "invariant": "a change that leaves the right answer as it is",
    "sensitive": "a change to the evidence, after which the right answer is worked out anew",
    "controls": "changes that spoil the evidence but keep the old answer",
    "robust": "the lowest figure under any of the changes to the items",
    "voice": "one way of wording the items",
    "shallow": "answers without reasoning, as by counting words",
    "baseline": "a built-in rule to compare with",
    "solver": "the built-in program that works out the exact answer",
    "baseline:majority": "always gives the commonest answer",
    "baseline:always-1": "always says yes",
    "baseline:random": "guesses",
    "baseline:claim-only": "answers by the type of question",
    "baseline:hypothesis-only": "reads the question, but not the evidence",
}


def families_of(task: str) -> Iterator[TaskFamily]:
    """The families of a run's task, of which a mixed run has several, if they are installed."""
    for name in task.split("+"):
        with suppress(InputError):
            yield family_named(name)


@dataclass(frozen=True)
class Glossary:
    """A run's ``own`` terms: those of its families, and its probes."""

    own: Mapping[str, str]

    @classmethod
    def of(cls, results: Results | ProfileResults) -> "Glossary":
        if isinstance(results, Results):
            task, own = results.task, {name: p.summary for name, p in results.probes.items()}
            del own[ORIGINAL.name]
        else:
            task, own = "+".join(ability.task for ability in results.abilities.values()), {}
        for family in reversed(list(families_of(task))):
            own |= Diagnosing(family).glossary
        for played in filter(None, (model.episodes for model in results.tested.values())):
            own |= {n: played.meanings.get(n, "") for n in (played.credit, *played.costs[:1])}
        if isinstance(results, ProfileResults):
            own["baseline:counts"] = "on each ability, a rule that does not reason"
        return cls(own)

    def key(self, text: str) -> dict[str, str]:
        """The meaning of each term in ``text``, unless the text gives it already."""
        found: dict[str, str] = {}
        flowing = " ".join(text.split())
        for term, meaning in (*_GENERAL.items(), *self.own.items()):
            is_given = re.search(rf"{re.escape(term)}[^:]{{0,50}}: {re.escape(meaning)}", flowing)
            if meaning and not is_given and _occurs(term, text):
                is_further = term in found and ":" not in term
                found[term] = f"{found[term]}; or {meaning}" if is_further else meaning
        return found


def _occurs(term: str, text: str) -> bool:
    """A baseline's bare name is an everyday word, unless it ends a table's row."""
    if (bare := term.removeprefix("baseline:")) != term:
        return term in text or bool(re.search(rf"(^|  ){re.escape(bare)}$", text, re.MULTILINE))
    words = r"\s".join(map(re.escape, term.split())) + "[sd]?" * (term in _GENERAL)
    return bool(re.search(rf"(?<![\w-]){words}(?![\w:-]|:\w)|(?<!\S){words}: ", text, re.I))
