"""The ``causeprobe`` command."""

import gc
import inspect
import io
import logging
import os
import re
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from causeprobe.cli.evaluation_commands import evaluate, profile, prompts
from causeprobe.cli.file_commands import audit, perturb
from causeprobe.cli.integration_commands import chat_data, lm_eval_tasks
from causeprobe.cli.item_commands import generate, solve
from causeprobe.cli.report_commands import export, report
from causeprobe.cli.training_commands import study, train
from causeprobe.core.errors import InputError, RunError, first_line
from causeprobe.version import __version__

_INTERRUPTED = 130  # the shell's status for Ctrl-C, which typer returns in place of raising


def _help_of(command: Callable[..., None]) -> str:
    """The docstring, with typer's mark against rewrapping on each paragraph of examples."""
    paragraphs = (inspect.getdoc(command) or "").split("\n\n")
    example = re.compile(r"^\s*(Examples?:|causeprobe )|\| causeprobe ", re.MULTILINE)
    return "\n\n".join(
        "\b\n" + text.removeprefix("\b\n") if example.search(text) else text for text in paragraphs
    )


# Plain help starts in half the time of rich's, and its examples can be copied whole.
app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_ON_MODELS = (profile, evaluate, prompts, study, train, report, export)
_ON_ITEMS = (generate, solve, perturb, audit, lm_eval_tasks, chat_data)
for command in (*_ON_MODELS, *_ON_ITEMS):
    app.command(help=_help_of(command), short_help=_help_of(command).partition("\n")[0])(command)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Does a model infer causation from the evidence, or from a shortcut?

    \b
    Examples:
      causeprobe profile baseline:solver
      causeprobe study --preset quick
      causeprobe audit --help
    """
    if version:
        print(f"causeprobe {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(2)


def run(arguments: list[str] | None = None) -> int:
    """Run a command. Return 0 for a job done, 2 for bad input or usage, 130 for Ctrl-C, or 1."""
    logger, handler = logging.getLogger("causeprobe"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        status = int(app(arguments, prog_name="causeprobe", standalone_mode=False) or 0)
    except InputError as error:
        return _fail(str(error), 2)
    except typer.TyperException as error:
        return _fail(f"{error.format_message().rstrip('.')}; see --help.", 2)
    except RunError as error:
        return _fail(str(error), 1)
    except OSError as error:
        return _fail(f"{error}; check the path, its permissions and the free space.", 1)
    except Exception as error:
        if os.environ.get("CAUSEPROBE_DEBUG"):
            raise
        gist = f"{type(error).__name__}: {first_line(error)}"
        return _fail(f"{gist}; set CAUSEPROBE_DEBUG=1 to see where it happened.", 1)
    finally:
        logger.removeHandler(handler)
    if status == _INTERRUPTED:
        print("Interrupted. Finished files are kept; run the command again.", file=sys.stderr)
    return status


def _fail(message: str, status: int) -> int:
    print("Error:", *message.split(), file=sys.stderr)
    return status


def main() -> None:
    # Arrows and accents must survive a pipe on Windows, whose default encoding lacks them.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Items are many, long-lived and hold no cycles: frequent collections only walk them again.
    gc.set_threshold(100_000)
    status = run()
    gc.freeze()  # or the interpreter would walk every object again on its way out
    sys.exit(status)
