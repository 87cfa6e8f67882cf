"""How a command on runs ends: in text or JSON, and with status 3 if a model fails its gate."""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import causeprobe
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.cli.options import AsJson, Verbose, with_flags

if TYPE_CHECKING:
    from causeprobe.backends.base import Plan

FAILED_GATE = 3


@dataclass(frozen=True)
class Outcome:
    gate: "causeprobe.Gate"
    as_json: bool
    verbose: bool

    def show_plan(self, plan: "Plan", remark: str) -> None:
        print(json.dumps(asdict(plan)) if self.as_json else f"{plan}. {remark}".rstrip())

    def show_run(self, ask: Callable[[], "causeprobe.Run"]) -> None:
        """Make a run and show it, also if some of its requests failed."""
        from causeprobe.api.runs import IncompleteError

        if not is_main_process():
            logging.getLogger("causeprobe").setLevel(logging.ERROR)
        try:
            with redirect_stdout(sys.stderr if self.as_json else sys.stdout):  # a model may print
                run = ask()
        except IncompleteError as error:
            replace(self, gate=causeprobe.Gate()).show([error.run], self._lines(error.run))
            raise
        if run.results:
            self.gate.check_fresh(run)
            self.show([run], self._lines(run))

    def _lines(self, run: "causeprobe.Run") -> Iterable[str]:
        from causeprobe.cli.run_text import run_lines

        yield from run_lines(run.results, run.folder, self.verbose)
        yield f"Report: {run.report}"

    def show(self, runs: Sequence["causeprobe.Run"], lines: Iterable[str], **more: object) -> None:
        """The text comes before the gate, which may refuse runs that are worth reading."""
        if not self.as_json:
            print(*lines, sep="\n", flush=True)
        failures = self.gate.failures(runs)
        if self.as_json:
            print(json.dumps(causeprobe.summary(runs) | more | {"failures": failures}))
        for failure in failures:
            print("Failed:", *failure.split(), file=sys.stderr)
        if failures:
            raise Exit(FAILED_GATE)


def _outcome(
    verbose: Verbose = False,
    as_json: AsJson = False,
    fail_under: Annotated[
        float | None, Option(metavar="X", help="Exit with status 3 if the score is under X.")
    ] = None,
    against: Annotated[
        Path | None,
        Option(
            metavar="RUN",
            help="Exit with status 3 if the score, an ability or the reach is surely below this "
            "run's.",
        ),
    ] = None,
) -> Outcome:
    return Outcome(causeprobe.Gate(fail_under, against), as_json, verbose)


outcome_flags = with_flags("outcome", _outcome)
