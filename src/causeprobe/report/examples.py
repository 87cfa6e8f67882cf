"""The broken pairs of all of a run's models, with each pair of texts standing once."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from causeprobe.report.summary import Results, subjects

_AFTER_SENTENCE = re.compile(r"(?<=[.:\n])")


@dataclass(frozen=True)
class Example:
    """``pair`` gives the texts, and ``models`` each model's own record of that pair."""

    pair: Results
    sensitive: bool
    models: dict[str, Results] = field(default_factory=dict)

    def sentences(self, side: str) -> list[tuple[str, bool]]:
        """A side's premise, with a mark on the evidence that the other side lacks."""
        premise, other = (self.pair[s]["premise"] for s in (side, _OTHER[side]))
        if not self.sensitive:
            return [(premise, False)]
        kept = set(map(_gist, _AFTER_SENTENCE.split(other)))
        return [(part, _gist(part) not in kept) for part in _AFTER_SENTENCE.split(premise)]


_OTHER = {"before": "after", "after": "before"}


def _gist(sentence: str) -> frozenset[str]:
    """Equal for sentences that differ in the order of their words or in a leading "However"."""
    return frozenset(re.findall(r"\w+", sentence)) - {"However"}


def gathered(results: Results) -> list[Example]:
    """The probes take turns; within one, the pairs that broke most models come first."""
    found: dict[tuple[str, str], Example] = {}
    for name, model in subjects(results, "examples").items():
        for pair in model["examples"]:
            sensitive = results["probes"][pair["probe"]]["kind"] == "sensitive"
            example = found.setdefault((pair["probe"], pair["id"]), Example(pair, sensitive))
            example.models[name] = pair
    ranked = sorted(found.values(), key=lambda example: -len(example.models))
    by_probe = ([e for e in ranked if e.pair["probe"] == probe] for probe in results["probes"])
    return [example for turn in zip_longest(*by_probe) for example in turn if example]
