"""Commands on finished runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import causeprobe


def report(
    runs: Annotated[list[Path], Argument(metavar="DIR...", help="Folders from evaluate or study.")],
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
) -> None:
    """Compare runs on one page."""
    print(f"Report: {causeprobe.write_report(runs, out)}")


COMMANDS = (report,)
