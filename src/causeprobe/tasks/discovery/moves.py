"""The moves that end a reply, read and written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from causeprobe.graphs.dag import Edge
from causeprobe.tasks.entailment.language.names import index_of
from causeprobe.text.words import listing


@dataclass(frozen=True, slots=True)
class Intervene:
    target: int


@dataclass(frozen=True, slots=True)
class Arrows:
    """An answer. Its ``edges`` may be any, but no pair of variables has both directions."""

    edges: frozenset[Edge]


@dataclass(frozen=True, slots=True)
class Illegal:
    """A reply that makes no move. Its ``fault`` depends on the reply and the names alone."""

    fault: str


Move = Intervene | Arrows | Illegal

_MARKUP = tuple(
    (re.compile(pattern, re.MULTILINE), plain)
    for pattern, plain in (
        (r"\\(?:(?:long)?rightarrow|Rightarrow|to)(?![a-z])|[-–—=]{1,3}>|-&gt;|[→⟶⇒➔➜➡]", "->"),
        (r"\\(?:(?:long)?leftarrow|gets)(?![a-z])|<[-–—]{1,3}|[←⟵]", "<-"),
        (r"\\\\|\r|<br ?/?>|^```\w*+", "\n"),
        (r"\\(?:boxed|text\w*+|math\w*+|q?quad|[ ,;])|</?\w{1,20}>|\\?[()\[\]{}]", " "),
        (r"""[*`$"“”\ufe0f]|(?<!\w)[_']++|(?<![_'])[_']++(?!\w)""", ""),
        (r"[^\S\n]++", " "),
        (r"^ ?(?:(?:[-+•>]|#++|\d{1,2}\.?) )*+| $", ""),
    )
)
# After another word, as in "Known arrows:" or "Do not intervene:", a marker opens no move.
_MARKER = re.compile(
    r"(?P<intervene>(?:(?:^|[.:,!] )intervene|\b(?-i:Intervene)) ?:(?: on\b)?|^intervene on\b)"
    r"|(?:^|[.:,!] |\bfinal )arrows ?:",
    re.IGNORECASE | re.MULTILINE,
)
_BETWEEN_ARROWS = re.compile(r"[,;\n]|\.(?!\w)|\band\b")
_JOINING = re.compile(r"\b(?:or|and|then)[\s:,]*+\Z", re.IGNORECASE)
_LONGEST = 20_000  # the characters at a reply's end that are read
_LONGEST_NAME = 200


def read_move(reply: str, names: Sequence[str]) -> Move:
    """The move that ``reply`` ends with. Every word after its marker must be part of it.

    >>> read_move("B is in the middle.\\n\\n**Intervene:** b.", "ABC")
    Intervene(target=1)
    >>> write_move(read_move("Arrows: A ← B → C", "ABC"), "ABC")
    'Arrows: B -> A, B -> C'
    """
    text = unicodedata.normalize("NFKC", reply[-_LONGEST:])
    for markup, plain in _MARKUP:
        text = markup.sub(plain, text)
    if not (markers := list(_MARKER.finditer(text))):
        return Illegal("That reply has no move.")
    last = markers.pop()
    move, stop = _move(last, text[last.end() :], names), last.start()
    for marker in reversed(markers):
        body, stop = _JOINING.sub("", text[marker.end() : stop]), marker.start()
        earlier = _move(marker, body, names)
        is_mention = ":" in last[0] and ":" not in marker[0]  # as in a plan: "1. Intervene on A"
        if (is_mention or isinstance(earlier, Illegal)) and "\n" in body:
            break  # it opens a line of reasoning
        if body.strip() and (earlier != move or "\n" not in body):
            return Illegal("That reply ends with more than one move.")
    return move


def _move(marker: re.Match[str], body: str, names: Sequence[str]) -> Move:
    if not marker["intervene"]:
        return read_arrows(body, names)
    if (target := _variable(body.strip().rstrip(".!"), names)) is None:
        return Illegal(f"An intervention is on just one of {listing(names)}, and ends the reply.")
    return Intervene(target)


def _variable(name: str, names: Sequence[str]) -> int | None:
    return index_of(name, names) if len(name) < _LONGEST_NAME else None


def read_arrows(text: str, names: Sequence[str]) -> Arrows | Illegal:
    """A list of arrows, or of chains of them."""
    edges: set[Edge] = set()
    fault = f"An answer lists only arrows between {listing(names)}, and ends the reply."
    for chain in filter(str.strip, _BETWEEN_ARROWS.split(text)):
        pieces = re.split("(->|<-)", chain)
        ends = [v for name in pieces[::2] if (v := _variable(name, names)) is not None]
        if len(pieces) < 3 or 2 * len(ends) < len(pieces):
            return Illegal(fault)
        for u, arrow, v in zip(ends, pieces[1::2], ends[1:], strict=False):
            edges.add((u, v) if arrow == "->" else (v, u))
    if any((v, u) in edges for u, v in edges):
        return Illegal("An answer gives each edge one direction.")
    return Arrows(frozenset(edges)) if edges else Illegal(fault)


def write_arrows(edges: Iterable[Edge], names: Sequence[str]) -> str:
    return ", ".join(f"{names[u]} -> {names[v]}" for u, v in sorted(edges))


def write_move(move: Intervene | Arrows, names: Sequence[str]) -> str:
    if isinstance(move, Intervene):
        return f"Intervene: {names[move.target]}"
    return f"Arrows: {write_arrows(move.edges, names) or 'none'}"
