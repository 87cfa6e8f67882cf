"""The moves of an episode, offered to a model as functions that it can call."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tool:
    """A function with one text ``parameter``, which ``meaning`` describes.

    Episodes stay text, so a call stands for the line that ``move`` makes of its argument.

    >>> Tool("guess", "Make a guess.", "number", "From 1 to 9.", "Guess: {}").as_text(" 4\\n")
    'Guess: 4'
    """

    name: str
    description: str
    parameter: str
    meaning: str
    move: str

    def as_text(self, argument: str) -> str:
        """On one line, so that an argument cannot add a move of its own. Its lines are listed."""
        lines = (" ".join(line.split()) for line in argument.splitlines())
        return self.move.format("; ".join(filter(None, lines)))
