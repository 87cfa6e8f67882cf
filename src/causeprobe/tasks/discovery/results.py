"""The results of interventions, written and read back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from causeprobe.graphs.bits import mask_of
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.entailment.language.names import resolved
from causeprobe.text.words import listing, members

_WORDS = r"(?:[^.;:?\n]|\.(?=\w)){1,2000}?"
RESULT = re.compile(
    rf"(?:^|(?<=[.;:] ))[ \t]*+Intervening on (?P<target>{_WORDS}) change[sd] "
    r"(?![^.;\n]*\b(?:not|nor)\b)"  # the entailment task's parser reads those
    r"(?:nothing(?: else)?|no other variables?|"
    rf"(?:(?P<only>only )|(?P<at_least>at least ))?(?P<changed>{_WORDS})"
    r"(?P<no_more>,? and nothing else)?)[ \t\r]*+(?:[.;](?!\w)|$)",
    re.IGNORECASE | re.MULTILINE,
)
_REPLY = re.compile(r"\n\nAssistant: .*?(?:\n\nUser: |\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Result:
    """Intervening on ``target`` changes the set ``changed``, and none of the set ``unchanged``."""

    target: int
    changed: int
    unchanged: int

    @classmethod
    def read(cls, said: re.Match[str], names: Sequence[str]) -> "Result":
        """A match of ``RESULT``, as a complete list."""
        listed = members(said["changed"]) if said["changed"] else []
        target, *changed = resolved([said["target"], *listed], tuple(names), said[0].strip())
        others = (1 << len(names)) - 1 ^ 1 << target
        return cls(target, mask_of(changed), others ^ mask_of(changed))

    def is_complete(self, size: int) -> bool:
        """Whether it says just one thing of each other variable."""
        return (self.changed ^ self.unchanged).bit_count() == size - 1

    def holds_in(self, dag: Dag) -> bool:
        descendants = dag.descendants(self.target)
        return not (self.changed & ~descendants or self.unchanged & descendants)


def write_result(target: int, changed: int, names: Sequence[str]) -> str:
    listed = listing([name for v, name in enumerate(names) if changed >> v & 1])
    return f"Intervening on {names[target]} changes {listed or 'nothing'}."


def replies_in(text: str) -> int:
    return len(_REPLY.findall(text))


def without_replies(text: str) -> str:
    """What the model was told, in a conversation that is given as one text."""
    return _REPLY.sub("\n", text)
