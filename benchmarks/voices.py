"""Score a trained model on the same problems in voices that no probe uses.

    python benchmarks/voices.py runs/structured benchmarks/voices/validation.json

A file holds a JSON list of voices, with the fields of ``language/voice.py``. Each problem is
written in each voice. Half are the default twins, and half are like Corr2Cause's; half of either
have words as names. They come from the groups of the dev split, for tuning, or with ``--test`` from
those of the test split. In F1, no answer counts as a wrong one.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import t as student
from sklearn.metrics import f1_score

from causeprobe.backends.options import BackendOptions
from causeprobe.core.seeds import DEFAULT_SEED, stream
from causeprobe.core.spec import Suite
from causeprobe.core.splits import Split
from causeprobe.studies.backend import TrainedBackend
from causeprobe.tasks.entailment.generation.sampler import GroupSampler
from causeprobe.tasks.entailment.generation.spec import GraphSpec
from causeprobe.tasks.entailment.language.voices import Voice
from causeprobe.tasks.entailment.language.writing import write_premise, write_question
from causeprobe.tasks.entailment.probes.invariant import words
from causeprobe.tasks.entailment.solving import read
from causeprobe.tasks.entailment.twins.family import EntailmentTwins

ITEMS_PER_GROUP = 8
VOICES = Path(__file__).parent / "voices"


def voices_in(path):
    """The forms for hidden causes and experiments are not used here, so they may be missing."""
    return [
        Voice(
            says["name"],
            defaultdict(str, says),
            **{mark: says[mark] for mark in ("between", "last") if mark in says},
        )
        for says in json.loads(path.read_text(encoding="utf-8"))
    ]


def written(problem, voice):
    """The premise and the hypothesis in ``voice``, or for None as they are published."""
    passage, question = problem.passage, problem.question
    if voice:
        passage = write_premise(passage.premise, passage.names, voice.style)
        row = voice.assertions[question.sentence.row.claim]
        question = write_question(row, *question.sentence.variables)
    return passage.text + question.text(passage.names)


def best_baseline(problems, labels):
    """Saying 1 to the best set of claims, chosen with hindsight. No wording changes its score."""
    claims = np.array([problem.question.hypothesis.claim for problem in problems])
    ranked = sorted(set(claims), key=lambda claim: -labels[claims == claim].mean())
    return max(f1_score(labels, np.isin(claims, ranked[: n + 1])) for n in range(len(ranked)))


def problems_of(items):
    """Every other group gets words as names."""
    groups = list(dict.fromkeys(item.group for item in items))
    return [
        words(problem.passage, stream(DEFAULT_SEED, item.group))(problem.question)
        if groups.index(item.group) % 2
        else problem
        for item, problem in zip(items, map(read, items), strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path, nargs="?", default="runs/study/models/structured")
    parser.add_argument("voices", type=Path, nargs="*", default=[VOICES / "validation.json"])
    parser.add_argument("--test", action="store_true", help="use the groups of the test split")
    parser.add_argument("--size", type=int, default=200, help="the number of each kind")
    options = parser.parse_args()
    if not options.model.is_dir():
        parser.error(f"there is no {options.model}; run `make study` first, or give a model")

    model = TrainedBackend(options.model, BackendOptions()).model
    split, twins = Split.TEST if options.test else Split.DEV, EntailmentTwins()
    kinds = (
        twins.items(twins.spec(Suite.STANDARD, None, options.size, DEFAULT_SEED), split),
        GroupSampler(GraphSpec(), split).items(options.size, ITEMS_PER_GROUP),
    )
    tests = [(problems_of(items), np.array([item.label for item in items])) for items in kinds]

    def row(name, voice):
        """The mean F1, and the shares of problems with no answer and with a wrong one."""
        scores, shares = [], []
        for problems, labels in tests:
            found = model.predict([written(problem, voice) for problem in problems])
            given = np.array([-1 if p.answer is None else p.answer for p in found])
            scores.append(f1_score(labels, np.where(given < 0, 1 - labels, given)))
            shares.append([np.mean(given < 0), np.mean(given == 1 - labels)])
        shares = np.mean(shares, axis=0)
        print(f"{name[:40]:40}" + "".join(f"{x:12.3f}" for x in (*scores, *shares)), flush=True)
        return np.mean(scores), *shares

    print(f"{sum(map(len, kinds)):,} problems; {model.parameters():,} parameters")
    print(" " * 40 + "".join(f"{x:>12}" for x in ("F1, twins", "F1, others", "no answer", "wrong")))
    row("published wording", None)
    baseline = np.mean([best_baseline(*test) for test in tests])
    for path in options.voices:
        scores, unanswered, wrong = np.array([row(v.name, v) for v in voices_in(path)]).T
        summary = f"{path.name}: mean F1 {scores.mean():.3f}"
        if len(scores) > 1:  # voices vary far more than problems do, so the interval is over them
            half = student.ppf(0.975, len(scores) - 1) * scores.std(ddof=1) / len(scores) ** 0.5
            low, high = np.clip([scores.mean() - half, scores.mean() + half], 0, 1)
            summary += f" [{low:.3f}, {high:.3f}] (95 %, Student's t over {len(scores)} voices)"
        print(
            f"{summary}; lowest {scores.min():.3f}; {np.sum(scores < 0.8)} under 0.8; no answer "
            f"{unanswered.mean():.3f}; wrong {wrong.mean():.3f}; best baseline {baseline:.3f}"
        )


if __name__ == "__main__":
    main()
