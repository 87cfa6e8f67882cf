"""Commands that make and solve items."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import causeprobe
from causeprobe.cli.options import AsJson, Items, item_flags
from causeprobe.core.errors import InputError, counted
from causeprobe.core.text import MAX_CHARACTERS
from causeprobe.data.options import Use


@item_flags(Use.GENERATE)
def generate(
    items: Items,
    out: Annotated[Path, Option(metavar="DIR", help="Gets train, dev and test.")] = Path("data"),
    size: Annotated[int | None, Option(help="Total rows; needed above 6 variables.")] = None,
    format: Annotated[str, Option(help="csv, tsv, json, jsonl or parquet.")] = "csv",
) -> None:
    """Write items with exact labels.

    Example:
      causeprobe generate --variables 7-8 --size 1000 --balance --out data
    """
    for split in causeprobe.generate(out, size=size, format=format, **items).values():
        held = f"{counted(split.rows, 'row')}, {counted(split.groups, 'group')}"
        positives = "" if split.positives is None else f", {split.positives:,} labelled 1"
        print(f"{split.path}: {held}{positives}")


@item_flags(Use.SOLVE)
def solve(
    items: Items,
    text: Annotated[
        str,
        Argument(
            metavar="TEXT", help="A premise and a hypothesis, in quotes, or - for standard input."
        ),
    ] = "-",
    plan: Annotated[
        bool, Option("--plan", help="Give the best next intervention, for a premise and results.")
    ] = False,
    as_json: AsJson = False,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Save the graphs as SVG or PNG.")
    ] = None,
    item_pattern: Annotated[
        str | None, Option(metavar="REGEX", help="Marks the item, if the text is a prompt.")
    ] = None,
) -> None:
    """Give the verdict on a premise and hypothesis, with the reasons.

    Example:
      causeprobe solve "A and B are independent. A and B are correlated given C. Does A cause C?"
    """
    text = _standard_input() if text == "-" else text
    solution = causeprobe.solve(text, plan=plan, draw=draw, item_pattern=item_pattern, **items)
    if as_json:
        print(json.dumps(solution.to_json()))
    else:
        read = [f"Read as: {' '.join(solution.read)}", ""] if solution.read else []
        print(solution.heading, "", *read, *solution.lines(), sep="\n")


def _standard_input() -> str:
    if sys.stdin is None:
        raise InputError("Standard input is closed; give the text as an argument.")
    if sys.stdin.isatty():
        print("Type a premise and a hypothesis, then end the input (Ctrl-D).", file=sys.stderr)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)
    try:
        return sys.stdin.read(MAX_CHARACTERS + 1)
    except UnicodeError:
        raise InputError("Standard input is not UTF-8 text; save the text as UTF-8.") from None
