"""The discovery task as an environment of TRL's ``GRPOTrainer``, which is never imported here."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any

from causeprobe.backends.api.tool_calls import as_text, told
from causeprobe.core.episodes import Episode
from causeprobe.core.errors import InputError
from causeprobe.core.offers import Teaching
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.core.spec import Variables
from causeprobe.data.request import DataRequest
from causeprobe.evaluation.running.prompting import prompt_for
from causeprobe.integrations.rollouts import after_reply, episode_in, is_over, item_columns

_FAMILY = family_named("discovery")
_PROMPT = prompt_for(_FAMILY, None).with_tools()
_TOOLS = {tool.name: tool for tool in _PROMPT.tools}
_OVER = "The game is over. Call no more tools."


def discovery_rows(
    size: int = 5000, variables: Variables = None, seed: int = DEFAULT_SEED
) -> list[dict[str, Any]]:
    """Rows for ``DiscoveryEnvironment``, from training groups. The model sees only ``prompt``."""
    request = DataRequest(variables=variables, seed=seed)
    generator = request.generator(_FAMILY)
    return [
        {"prompt": [{"role": "user", "content": _PROMPT.render(item.text)}], **item_columns(item)}
        for item in generator.training_items(request.spec(generator, size))
    ]


def _method(name: str) -> Callable[..., str]:
    """The task's tool as a method, whose signature and docstring TRL makes into its schema.

    It takes any arguments, so that wrong ones get the task's correction and cost a turn.
    """
    tool = _TOOLS[name]

    def method(self: "DiscoveryEnvironment", /, *given: object, **named: object) -> str:
        return self._call(name, {tool.parameter: given[0]} if len(given) == 1 else named)

    method.__name__ = name
    method.__doc__ = f"{tool.description}\n\nArgs:\n    {tool.parameter}: {tool.meaning}"
    method.__annotations__ = {tool.parameter: str}
    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [Parameter("self", kind), Parameter(tool.parameter, kind, annotation=str)]
    method.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return method


class DiscoveryEnvironment:
    """An ``environment_factory``. TRL offers each public method as a tool, except for ``reset``
    and ``get_reward``, so all else is private.

    TRL hands over the calls of one reply one by one, so they earn just what they would in turn.

    >>> environment = DiscoveryEnvironment()
    >>> row = discovery_rows(1, variables=3)[0]
    >>> environment.reset(**row)
    >>> environment.answer(row["cells"]["arrows"]), environment.get_reward()  # right, but by luck
    ('The game is over. Call no more tools.', 0.0)
    """

    intervene = _method("intervene")
    answer = _method("answer")

    def __init__(self) -> None:
        self._episode: Episode | None = None
        self._is_forfeit = False

    def reset(self, /, **row: Any) -> str | None:
        """Start on the row's own world. Give the task's prompt, unless the row's holds the item."""
        self._episode, self._is_forfeit = None, False
        if not isinstance(row.get("input"), str):
            raise InputError(
                "The row has no item in a column input; train on causeprobe.discovery_rows(), and "
                "keep its columns."
            )
        episode = episode_in(row)
        _FAMILY.turns_for(episode.item)  # refuses a faulty row here, where TRL hides no error
        prompt = row.get("prompt") or ""
        shown = prompt if isinstance(prompt, str) else "".join(str(m["content"]) for m in prompt)
        if _PROMPT.worded_for_tools(shown) != shown:
            raise InputError("The row's prompt asks for moves as text; give chat-data --tools.")
        self._episode = episode
        if episode.item.text in shown:
            return None
        return "\n\n" * bool(shown) + _PROMPT.render(episode.item.text)

    def get_reward(self) -> float:
        """0 unless the one answer is justified, over a half if no turn was wasted, 1 at best."""
        return 0.0 if self._is_forfeit else Teaching(_FAMILY).reward(self._started())

    def _started(self) -> Episode:
        if self._episode is None:
            raise InputError("No episode has begun; call reset with a row first.")
        return self._episode

    def _call(self, name: str, arguments: Mapping[str, object]) -> str:
        if is_over(episode := self._started()):
            self._is_forfeit |= name == "answer"
            return _OVER
        message = {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}
        episode = self._episode = after_reply(_FAMILY, episode, as_text("", message, _PROMPT.tools))
        if is_over(episode):
            return _OVER
        return told(message, _PROMPT.worded_for_tools(episode.turns[-1]), _PROMPT.tools)
