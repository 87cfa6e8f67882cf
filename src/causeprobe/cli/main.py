"""The ``causeprobe`` command."""

import io
import logging
import sys
from typing import Annotated

import typer

from causeprobe.cli import (
    evaluation_commands,
    file_commands,
    item_commands,
    report_commands,
    training_commands,
)
from causeprobe.errors import InputError
from causeprobe.version import __version__

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for module in (
    training_commands,
    evaluation_commands,
    report_commands,
    item_commands,
    file_commands,
):
    for command in module.COMMANDS:
        app.command()(command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Does a model infer causation from the evidence, or from a shortcut?"""
    if version:
        print(f"causeprobe {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())
        raise typer.Exit(2)


def run(arguments: list[str] | None = None) -> int:
    """Run a command, and return 0 for a job done, 2 for bad input or usage, or 1."""
    logger, handler = logging.getLogger("causeprobe"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        return int(app(arguments, prog_name="causeprobe", standalone_mode=False) or 0)
    except InputError as error:
        return _fail(str(error), 2)
    except typer.TyperException as error:
        return _fail(f"{error.format_message()} See --help.", 2)
    except OSError as error:
        return _fail(f"{error}; check the path, its permissions and the free space.", 1)
    finally:
        logger.removeHandler(handler)


def _fail(message: str, status: int) -> int:
    print("Error:", *message.split(), file=sys.stderr)
    return status


def main() -> None:
    # Arrows and accents must survive a pipe on Windows, whose default encoding lacks them.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(run())
