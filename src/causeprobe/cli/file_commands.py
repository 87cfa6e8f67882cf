"""Commands on users' item files: perturb and audit."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import causeprobe
from causeprobe.cli.audit_text import audit_lines
from causeprobe.cli.options import AsJson, Items, item_flags
from causeprobe.core.errors import counted
from causeprobe.data.options import Use

Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace an existing file that is not earlier output.")
]


@item_flags(Use.PERTURB)
def perturb(
    file: Annotated[Path, Argument(help="An item file.")],
    probe: Annotated[str, Option(help="The probe's name, such as rename, permute or swap.")],
    items: Items,
    out: Annotated[Path | None, Option(metavar="FILE", help="By default NAME.PROBE.EXT.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a file's rows again under one probe.

    Example:
      causeprobe perturb data/test.csv --probe rename --out renamed.csv
    """
    done = causeprobe.perturb(file, probe, out, overwrite=overwrite, **items)
    stale = "" if done.stale is None else f"; {done.stale:,} stale (disputed by the solver)"
    print(
        f"{done.path}: {counted(done.rows, 'row')}; {done.probe} changed {done.changed:,} and "
        f"passed {done.rows - done.changed:,} through ({done.unreadable:,} unreadable); "
        f"{done.relabelled:,} labels changed{stale}"
    )


@item_flags(Use.AUDIT)
def audit(
    source: Annotated[str, Argument(help="An item file, a folder of splits or a hub data set.")],
    items: Items,
    as_json: AsJson = False,
    fix: Annotated[
        Path | None, Option(metavar="FILE", help="Write a corrected copy (a folder, for splits).")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Solve every row of a file, and report wrong labels and shortcuts.

    Examples:
      causeprobe audit data/test.csv --fix fixed.csv
      causeprobe audit data --json
    """
    done = causeprobe.audit(source, fix=fix, overwrite=overwrite, **items)
    result = done.to_json()
    print(json.dumps(result) if as_json else "\n".join(audit_lines(result)))
