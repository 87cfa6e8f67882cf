"""What a reader of a served model's score should know about its replies."""

from collections import Counter
from collections.abc import Collection, Iterator

from causeprobe.backends.api.settings import REPLY_LIMITS, ApiSettings
from causeprobe.backends.replies import EMPTY, PROMPT_CUT, RAISE_CONTEXT, TOO_LONG, Reply
from causeprobe.core.errors import quote


def caveats(
    replies: Collection[Reply], settings: ApiSettings, with_tools: Collection[Reply] = ()
) -> Iterator[str]:
    """Warnings about the replies, drawn from them alone, so that stored ones give the same."""
    written = [reply for reply in with_tools if reply.text is not None]
    if written and not any(reply.message for reply in written):
        yield (
            f"None of {len(written):,} replies called a tool, so the model may never have been "
            "shown them; give the server a chat template that has tools, or leave out --tools."
        )
    elif n := sum(not (reply.message or reply.fault) for reply in written):
        yield f"{n:,} of {len(written):,} replies called no tool, and were read as text."
    of_all = f"of {len(replies):,}"
    sent = [reply.parameters for reply in replies if reply.parameters is not None]
    if "temperature" in settings.body() and (n := sum("temperature" not in body for body in sent)):
        yield (
            f"The server refused a temperature of 0, so {n:,} {of_all} replies were sampled at its "
            "own, and another run may score differently."
        )
    if settings.max_tokens and (n := sum(not body.keys() & REPLY_LIMITS for body in sent)):
        yield (
            f"The server had no room for --max-new-tokens {settings.max_tokens}, so {n:,} {of_all} "
            "replies had its own, lower limit."
        )
    if lengths := [reply.prompt_tokens for reply in replies if reply.fault == PROMPT_CUT]:
        yield (
            f"The server silently cut the longest prompts to {max(lengths):,} tokens; "
            f"{RAISE_CONTEXT}."
        )
    if refusal := next((reply.error for reply in replies if reply.fault == TOO_LONG), None):
        yield f"The server refused prompts for their length ({refusal})."
    if endings := Counter(reply.unknown_ending for reply in replies if reply.unknown_ending):
        yield (
            f"{endings.total():,} {of_all} replies have a finish_reason that causeprobe does not "
            f"know ({quote(', '.join(sorted(endings)))}), and are not taken as finished."
        )
    if n := sum(reply.fault == EMPTY and bool(reply.reasoning) for reply in replies):
        yield (
            f"{n:,} {of_all} replies hold reasoning and nothing after it; check that the server's "
            "reasoning parser suits this model."
        )
    if len(models := {reply.served_by for reply in replies if reply.served_by}) > 1:
        yield (
            f"The server named {len(models):,} different models in its replies "
            f"({quote(', '.join(sorted(models)))}), so the score mixes them."
        )
