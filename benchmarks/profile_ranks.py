"""How often a leaderboard of profiles puts one of several equal models surely ahead.

The models answer a default profile's items, whose difficulty all of them share, and err at random.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import causeprobe
from causeprobe.api.stored import StoredRuns
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.comparing.profiles import SCORE, StoredProfile, profile_board

BOARDS = {2: 600, 10: 600}
TARGET = 0.05


def planted(profile: StoredProfile, chances: dict, rng: np.random.Generator) -> StoredProfile:
    (name,) = profile.results.subjects
    own = {
        ability: replace(credits, values=tuple(1.0 * (rng.random(len(p)) < p)))
        for (ability, credits), p in zip(
            profile.credits[name].items(), chances.values(), strict=True
        )
    }
    return replace(profile, credits={**profile.credits, name: own})


def main(folder: str) -> None:
    run = causeprobe.profile("baseline:always-1", Path(folder))
    ((_, profile),), rng = StoredRuns.of(run).profiles.items(), np.random.default_rng(1)
    rates = []
    for models, boards in BOARDS.items():
        wrong = []
        for _ in range(boards):
            chances = {a: rng.beta(3, 1, len(held.items)) for a, held in profile.held.items()}
            labels = (Label(*[str(number)] * 3, {}) for number in range(models))
            everyone = {label: planted(profile, chances, rng) for label in labels}
            columns = profile_board(everyone, None, shared_items=False).columns
            wrong.append([any(e.ahead_of for e in each.entries) for each in columns.values()])
        by_column = dict(zip(columns, np.mean(wrong, axis=0), strict=True))
        rates += [by_column.pop(SCORE), np.mean(list(by_column.values()))]
        print(
            f"{boards} leaderboards of {models}: a wrong lead in score in {rates[-2]:.1%}, in an "
            f"ability in {rates[-1]:.1%} on average and at most {max(by_column.values()):.1%}"
        )
    sys.exit(f"Wrong in more than {TARGET:.0%}" if max(rates) > TARGET else 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
