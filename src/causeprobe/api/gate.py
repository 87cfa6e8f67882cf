"""What ``--fail-under`` and ``--against`` check, so that a script can stop on a worse model."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from causeprobe.api.runs import Run
from causeprobe.api.stored import Runs, StoredRuns
from causeprobe.api.summary import main_results
from causeprobe.core.errors import InputError
from causeprobe.evaluation.comparing.comparison import PairedDraws, paired_scores
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.comparing.profiles import SCORE, paired_abilities
from causeprobe.evaluation.comparing.regression import losses, lost_reach
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS
from causeprobe.evaluation.storage.profile_results import ProfileResults

log = logging.getLogger(__name__)


class Gate:
    """Passes a model whose score is at least ``fail_under``, and that is nowhere surely worse
    than in the run ``against``. That run is read at once, so a new one may take its place.
    """

    def __init__(
        self, fail_under: float | None = None, against: Run | str | Path | None = None
    ) -> None:
        if fail_under is not None and not 0 <= fail_under <= 1:
            raise InputError("Scores run from 0 to 1; give a --fail-under such as 0.8.")
        self.fail_under = fail_under
        self._earlier = StoredRuns.of(against) if against else None
        if self._earlier:
            (self._run,) = self._earlier.runs.values()
            _ = self._earlier.profiles, self._earlier.models

    def check_kind(self, *, is_profile: bool, seed: int | None = None) -> None:
        """Refuse, before anything is asked, a run that could not be compared with the earlier."""
        if self._earlier and self._run.is_profile != is_profile:
            kind = "a profile" if is_profile else "a run of evaluate"
            raise InputError(f"{self._run.folder} is not {kind}; give --against one that is.")
        if self._earlier and seed not in (None, own := self._run.results["seed"]):
            raise InputError(f"{self._run.folder} has other questions; add --seed {own}.")

    def check_fresh(self, run: Run) -> None:
        """Refuse a served run that took over the earlier one's replies: it could not fail.

        The earlier run may be a copy of the folder in which those are stored.
        """
        if not self._earlier:
            return
        old, new = (r.results["models"][r.results["subjects"][0]] for r in (self._run, run))
        if (new.get("asking") or {}).get("kind") == "api" and new["usage"]["reused"]:
            counts = {"asked": 0, "reused": 0, "cost": 0, "seconds": 0}
            figures = [(each.get("score"), each.get("usage", {}) | counts) for each in (old, new)]
            is_copy = not new["usage"]["asked"] and figures[0] == figures[1]
            if is_copy or run.folder.resolve() == self._run.folder.resolve():
                raise InputError(
                    f"This run reused the replies stored for {self._run.folder}, so --against "
                    "would compare them with themselves; give it a new --out."
                )

    def failures(self, runs: Runs) -> list[str]:
        """A sentence for each way in which a model of these runs fails; none if all pass."""
        if self.fail_under is None and not self._earlier:
            return []
        stored = StoredRuns.of(runs)
        self.check_kind(is_profile=bool(stored.profiles))
        return [
            f"{each.name}: {why}." for each in stored.subjects for why in self._why(stored, each)
        ]

    def _why(self, stored: StoredRuns, label: Label) -> Iterator[str]:
        subject, main = stored.subjects[label], main_results(stored, label)
        if main["incomplete"]:
            yield "its run is incomplete, so it cannot pass"
            return
        if self.fail_under is not None:
            if (score := main["score"]) is None:
                yield f"it has no score to set against {self.fail_under:g}"
            elif round(score, 9) < self.fail_under:
                yield f"its score of {score:.3f} is under {self.fail_under:g}"
        if earlier := self._earlier:
            named = [each for each, s in earlier.subjects.items() if s.key == subject.key]
            other, *more = named or earlier.subjects
            if more:
                raise InputError(
                    f"{self._run.folder} holds several models, and none is {subject.key}; give "
                    "--against a run of one."
                )
            before, figures = earlier.subjects[other], self._paired(earlier, other, stored, label)
            yield from losses(figures)
            yield from lost_reach(before.result.reach, subject.result.reach)
            if isinstance(old := before.results, ProfileResults):
                had, has = earlier.profiles[other].held, stored.profiles[label].held
                for name in (n for n in had if n not in has and old.abilities[n].in_score):
                    yield f"{name} could be asked before, and now cannot"
                if apart := [name for name in (SCORE, *had) if name not in figures]:
                    log.warning("Too few items are shared to compare %s.", ", ".join(apart))

    def _paired(
        self, earlier: StoredRuns, other: Label, stored: StoredRuns, label: Label
    ) -> Mapping[str, PairedDraws]:
        if stored.profiles:
            two = {replace(other, name=""): earlier.profiles[other], label: stored.profiles[label]}
            figures = paired_abilities(two)
        else:
            score = paired_scores(earlier.models[other], stored.models[label])
            figures = {SCORE: score} if score else {}
        figures = {n: each for n, each in figures.items() if each.resampler.groups >= MIN_GROUPS}
        if not figures:
            raise InputError(
                f"{label.name} shares too few items with {self._run.folder} for a loss to show; "
                "give both the same --seed, and the same --budget or options for items."
            )
        return figures
