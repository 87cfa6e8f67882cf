"""Commands that ask a model, or write what to ask it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import causeprobe
from causeprobe.backends.api.settings import read_parameters
from causeprobe.cli.evaluation_options import asking_flags
from causeprobe.cli.options import Items, item_flags
from causeprobe.cli.outcome import Outcome, outcome_flags
from causeprobe.core.abilities import DEFAULT_BUDGET
from causeprobe.core.errors import InputError
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.data.options import Use

DryRun = Annotated[bool, Option("--dry-run", help="Count the requests and their tokens, and stop.")]


@asking_flags
@outcome_flags
def profile(
    asking: dict[str, Any],
    outcome: Outcome,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Gets the report. By default, runs/NAME-profile.")
    ] = None,
    budget: Annotated[int, Option(help="The most requests to make.")] = DEFAULT_BUDGET,
    seed: Annotated[int, Option(help="Chooses the questions.")] = DEFAULT_SEED,
    dry_run: DryRun = False,
) -> None:
    """Find out how well a model reasons about causes, ability by ability.

    Examples:
      causeprobe profile api:my-model --base-url http://localhost:8000/v1
      causeprobe profile hf:HuggingFaceTB/SmolLM2-135M-Instruct --budget 200
      causeprobe profile baseline:solver
      causeprobe profile file:answers.jsonl
    """
    asking |= {"out": out, "budget": budget, "seed": seed}
    outcome.gate.check_kind(is_profile=True, seed=seed)
    if dry_run:
        remark = f"Some questions depend on the replies; in all there are at most {budget:,}."
        outcome.show_plan(causeprobe.plan_profile(**asking), remark)
    else:
        outcome.show_run(lambda: causeprobe.profile(**asking))


@item_flags(Use.TEST)
@asking_flags
@outcome_flags
def evaluate(
    items: Items,
    asking: dict[str, Any],
    outcome: Outcome,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Gets the report. By default, runs/NAME-evaluation."),
    ] = None,
    response_column: Annotated[
        str | None,
        Option(metavar="NAME", help="file: The column of replies. The file may be --data too."),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Score and diagnose a model under the probes, beside the baselines.

    Examples:
      causeprobe evaluate hf:HuggingFaceTB/SmolLM2-135M-Instruct --limit 60
      causeprobe evaluate api:my-model --base-url http://localhost:8000/v1 --dry-run
      causeprobe evaluate file:answers.jsonl
      causeprobe evaluate file:replies.csv --data replies.csv --response-column gpt4
      causeprobe evaluate baseline:solver --variables 7-8 --seed 1
    """
    options = replace(items["options"], response_column=response_column)
    asking |= items | {"out": out, "options": options}
    outcome.gate.check_kind(is_profile=False)
    if dry_run:
        plan = causeprobe.dry_run(**asking)
        outcome.show_plan(plan, "Replies' tokens come on top." * (not plan.forecast))
    else:
        outcome.show_run(lambda: causeprobe.evaluate(**asking))


@item_flags(Use.TEST, "prompt")
def prompts(
    items: Items,
    out: Annotated[
        Path,
        Option(metavar="FILE", help="Gets a line with custom_id, probe, id and prompt for each."),
    ] = Path("prompts.jsonl"),
    samples: Annotated[int | None, Option(metavar="K", help="Ask each text K times.")] = None,
    profile: Annotated[
        bool, Option("--profile", help="Write a profile's prompts, for `profile file:ANSWERS`.")
    ] = False,
    budget: Annotated[int | None, Option(help="profile: The most requests.")] = None,
    batch: Annotated[
        str | None,
        Option(metavar="MODEL", help="Write OpenAI Batch API requests to this model instead."),
    ] = None,
    max_new_tokens: Annotated[int | None, Option(help="batch: The longest reply.")] = None,
    param: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="batch: Add to each request. May be repeated; null leaves a parameter out.",
        ),
    ] = None,
    retry: Annotated[
        str | None,
        Option(metavar="FILE", help="batch: Ask only for what this batch output lacks."),
    ] = None,
) -> None:
    """Write the prompts, to be answered by any other tool, or by the OpenAI Batch API.

    Add a "response" to each line and keep its custom_id, or download the batch's output. Then score
    that file with the same options for items.

    Examples:
      causeprobe prompts --limit 100 --prompt step-by-step --out prompts.jsonl
      causeprobe prompts --limit 100 --batch gpt-4o-mini --out batch.jsonl
      causeprobe evaluate file:answers.jsonl --limit 100
      causeprobe prompts --profile --batch gpt-4o-mini --out batch.jsonl
    """
    items |= {"samples": samples, "profile": profile, "budget": budget}
    if batch is None:
        if param or retry or max_new_tokens is not None:
            raise InputError("Options for requests are for a batch; add --batch MODEL.")
        print(f"Wrote {causeprobe.write_prompts(out, **items):,} prompts to {out}.")
        return
    parameters = read_parameters(param or ())
    done = causeprobe.write_batch(
        batch, out, max_tokens=max_new_tokens, parameters=parameters, retry=retry, **items
    )
    if not done.requests:
        print(f"{retry} has a whole reply to every prompt, so nothing was written.")
        return
    print(
        f"Wrote {done.requests:,} requests for {done.rows:,} rows, with about "
        f"{done.prompt_tokens:,} prompt tokens, to {', '.join(map(str, done.paths))}."
    )
    if "temperature" not in parameters and done.samples == 1:
        print("The temperature is 0. For a model that refuses that, add --param temperature=null.")
