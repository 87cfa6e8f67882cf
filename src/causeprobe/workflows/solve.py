"""``solve``: the verdict on one premise and hypothesis, with the reasons."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from causeprobe.benchmark.solving import fits_of, hypothesis_of, literal_verdict
from causeprobe.errors import InputError
from causeprobe.language import explanation
from causeprobe.language.arguments import write_argument
from causeprobe.language.document import Problem
from causeprobe.language.parser import parse
from causeprobe.logic.claims import Claim, Verdict
from causeprobe.logic.fits import NoFit
from causeprobe.logic.outline import outline_of
from causeprobe.logic.reasons import argue
from causeprobe.logic.statements import Scope
from causeprobe.report.picture import Picture

Named = list[list[str]]
# A shell passes "\n" on as two characters. LaTeX's \not is something else.
_ESCAPED_BREAK = re.compile(r"(?:\\r)?\\n(?!ot\b)")
_QUOTES = "\"'“”"  # the Windows shell hands them on with the text


@dataclass(frozen=True)
class Solution:
    """Graphs are lists of ``[cause, effect]``; a collider ``x -> z <- y`` is ``[x, z, y]``.

    ``about`` is the claim's X and Y. ``counterexample`` is a fitting DAG in which the claim fails
    and ``example`` one in which it holds. ``fitting_dags`` is None for a class too large to count.
    ``clash`` quotes the statements that make a premise inconsistent.
    """

    verdict: Verdict
    label: int
    claim: Claim
    about: list[str]
    variables: list[str]
    scope: Scope
    reason: str
    explanation: list[str]
    counterexample: Named | None = None
    example: Named | None = None
    skeleton: Named = field(default_factory=list)
    possible_edges: Named = field(default_factory=list)
    colliders: Named = field(default_factory=list)
    forced_arrows: Named = field(default_factory=list)
    fitting_dags: int | None = 0
    clash: list[str] = field(default_factory=list)
    ambiguity: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def pictures(self) -> list[Picture]:
        """What all fitting DAGs share, then one in which the claim fails and one where it holds."""
        picture = partial(Picture, names=self.variables, marked=self.about)
        if self.verdict is Verdict.INCONSISTENT:
            return [picture("No DAG fits the premise")]
        directed = [set(edge) for edge in self.forced_arrows]
        shared = picture(
            "Every fitting DAG" + (" (dotted: only some)" if self.possible_edges else ""),
            arrows=self.forced_arrows,
            lines=[edge for edge in self.skeleton if set(edge) not in directed],
            possible=self.possible_edges,
        )
        cases = {"The claim fails here": self.counterexample, "The claim holds here": self.example}
        return [
            shared,
            *(picture(t, arrows=edges) for t, edges in cases.items() if edges is not None),
        ]


def solve(text: str, *, draw: str | Path | None = None) -> Solution:
    """Solve a premise and its hypothesis. ``draw`` names an SVG or PNG file for the graphs.

    >>> solve("A ⊥ B. A correlates with C. B correlates with C. Hypothesis: A causes C.").label
    1
    """
    if draw is not None and Path(draw).suffix.lower() not in (".svg", ".png"):
        raise InputError(f"Cannot draw to {draw}; give a file that ends in .svg or .png.")
    solution = explain(parse(_ESCAPED_BREAK.sub("\n", text).strip().strip(_QUOTES)))
    if draw is not None:
        from causeprobe.report.drawing import save_pictures

        save_pictures(solution.pictures(), Path(draw))
    return solution


def explain(problem: Problem) -> Solution:
    passage, names = problem.passage, problem.passage.names
    hypothesis, fits = hypothesis_of(problem), fits_of(passage)
    verdict = fits.verdict(hypothesis)
    steps = [explanation.describe_premise(passage), explanation.describe_claim(hypothesis, names)]
    solution = Solution(
        verdict,
        verdict.label,
        hypothesis.claim,
        about=[names[hypothesis.x], names[hypothesis.y]],
        variables=list(names),
        scope=passage.premise.scope,
        reason="",
        explanation=steps,
    )
    if isinstance(fits, NoFit):
        clash = explanation.clashing_sentences(fits, passage)
        reason = f"{explanation.describe_conflict(fits, names)} These clash: {' '.join(clash)}"
        return replace(solution, reason=reason, explanation=[*steps, reason], clash=clash)

    def named(paths: Iterable[Sequence[int]]) -> Named:
        return [[names[v] for v in path] for path in sorted(map(tuple, paths))]

    outline = outline_of(fits)
    example, counterexample = (fits.witness(hypothesis, holds=holds) for holds in (True, False))
    reason = explanation.describe_outcome(hypothesis, outline, example, counterexample, names)
    ambiguity = None
    if (literal := literal_verdict(problem)) and literal is not verdict:
        reads_as = problem.question.sentence.row.reads_as
        ambiguity = explanation.describe_ambiguity(hypothesis.claim, reads_as, literal)
    steps[1:1] = explanation.describe_structure(fits, outline, names)
    steps.append(reason)
    if counterexample:
        steps.append(write_argument(argue(fits, hypothesis), hypothesis, names))
    return replace(
        solution,
        reason=reason,
        explanation=[*steps, *filter(None, [ambiguity])],
        counterexample=named(counterexample.edges()) if counterexample else None,
        example=named(example.edges()) if example else None,
        skeleton=named(outline.skeleton),
        possible_edges=named(outline.possible),
        colliders=named(outline.colliders),
        forced_arrows=named(outline.arrows),
        fitting_dags=fits.count,
        ambiguity=ambiguity,
    )
