"""The flags that say how a model is asked."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option

from causeprobe.backends.api.settings import ApiSettings, read_parameters
from causeprobe.backends.hf.settings import Dtype, HfSettings, Scoring
from causeprobe.backends.options import ASKING
from causeprobe.cli.options import flag_of, with_flags


def api_flags(
    concurrency: Annotated[
        int, Option(help="api: Requests in flight at once.")
    ] = ApiSettings.concurrency,
    timeout: Annotated[
        float, Option(help="api: Seconds to wait for each attempt.")
    ] = ApiSettings.timeout,
    retries: Annotated[
        int, Option(help="api: Further attempts before a request has failed.")
    ] = ApiSettings.retries,
    param: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="api: Add to each request, as in reasoning_effort=low or temperature=0.6. "
            "May be repeated; null leaves a parameter out.",
        ),
    ] = None,
) -> ApiSettings:
    return ApiSettings(concurrency, timeout, retries, parameters=read_parameters(param or ()))


def hf_flags(
    scoring: Annotated[
        Scoring, Option(help="hf: Compare the answers' log-probabilities, or generate a reply.")
    ] = HfSettings.scoring,
    dtype: Annotated[Dtype, Option(help="hf: The precision.")] = HfSettings.dtype,
    batch_tokens: Annotated[
        int, Option(help="hf: Tokens in one forward pass; lower it to save memory.")
    ] = HfSettings.batch_tokens,
    context: Annotated[
        int | None,
        Option(help="hf: The most tokens the model may read. By default, its own limit."),
    ] = None,
    cut_premise: Annotated[
        bool, Option("--cut-premise", help="hf: Shorten a premise that does not fit.")
    ] = False,
    positive_label: Annotated[
        str | None, Option(help="hf: The classifier's label that means 1.")
    ] = None,
    text_pair: Annotated[
        bool | None,
        Option("--text-pair/--single-text", help="hf: Give a classifier two segments, or one."),
    ] = None,
    revision: Annotated[str | None, Option(help="hf: A branch, tag or commit on the hub.")] = None,
) -> HfSettings:
    return HfSettings(**locals())


@with_flags("hf", hf_flags)
@with_flags("api", api_flags)
@with_flags("plain", dict, [flag_of(each) for each in ASKING if each.name not in ("api", "hf")])
def _asking(
    model: Annotated[
        str, Argument(help="hf:NAME, api:NAME, file:PATH, baseline:NAME, or a folder from train.")
    ],
    plain: dict[str, Any],
    api: ApiSettings,
    hf: HfSettings,
    max_new_tokens: Annotated[
        int | None,
        Option(help=f"The longest reply. By default {HfSettings.max_new_tokens}, or the server's."),
    ] = None,
) -> dict[str, Any]:
    """The model and its keywords. ``api`` and ``hf`` are None unless one of their flags is set."""
    if max_new_tokens is not None and model.lower().startswith("api:"):
        api = replace(api, max_tokens=max_new_tokens)
    elif max_new_tokens is not None:
        hf = replace(hf, max_new_tokens=max_new_tokens)
    own = {"api": None if api == ApiSettings() else api, "hf": None if hf == HfSettings() else hf}
    return {"model": model, **plain, **own}


asking_flags = with_flags("asking", _asking)
