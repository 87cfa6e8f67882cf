"""Commands that write files for other tools."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

import causeprobe
from causeprobe.cli.options import Items, item_flags, keywords
from causeprobe.core.paths import user_path
from causeprobe.data.options import Use


@item_flags(Use.TEST, "prompt")
def lm_eval_tasks(
    items: Items,
    out: Annotated[Path, Option(metavar="DIR", help="Gets the tasks.")] = Path("lm-eval-tasks"),
    chat: Annotated[
        bool, Option("--chat", help="Word the prompts for lm-eval's --apply_chat_template.")
    ] = False,
) -> None:
    """Write a folder of tasks for lm-eval, one for each probe.

    Example:
      causeprobe lm-eval-tasks --probes rename,swap --chat --out tasks
    """
    tasks = causeprobe.write_lm_eval_tasks(out, chat=chat, **items)
    command = ["lm_eval", "--include_path", str(user_path(out)), "--tasks", "causeprobe"]
    command += [*["--apply_chat_template"] * chat, "--model", "hf", "--model_args"]
    print(f"Wrote {', '.join(tasks)}. Run them with:\n  {shlex.join(command)} pretrained=NAME")


@item_flags(Use.CHAT)
def chat_data(
    items: Items,
    out: Annotated[Path, Option(metavar="FILE", help="Gets a conversation on each line.")] = Path(
        "chat.jsonl"
    ),
    size: Annotated[int, Option(help="The number of conversations.")] = 5000,
    prompt: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="As for evaluate. By default stages, for whole derivations, where the items have "
            "them, else step-by-step, for one sentence. direct gives no reasons.",
        ),
    ] = None,
    balance: Annotated[
        bool, Option("--balance/--natural", help="Equal labels for each claim, or their own rates.")
    ] = True,
    completions: Annotated[
        bool, Option("--completions", help="Write prompt and completion apart, as GRPO needs.")
    ] = False,
    tools: Annotated[
        bool, Option("--tools", help="Write the moves of discovery's episodes as tool calls.")
    ] = False,
) -> None:
    """Write conversations with the solver's reasoning, to train a language model.

    Example:
      causeprobe chat-data --prompt stages --size 2000 --out chat.jsonl
    """
    count = causeprobe.write_chat_data(**keywords(locals()))
    print(f"Wrote {count:,} conversations to {out}.")
