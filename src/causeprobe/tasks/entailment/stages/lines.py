"""Read one line of a reply as a list of paths, such as "A - C, B → C ← D"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from causeprobe.tasks.entailment.language.names import index_of
from causeprobe.tasks.entailment.stages.markup import plain

Path = tuple[str, ...]
"""Names with a link between each two. A name that is no variable is kept as it was written."""

NEGATION = re.compile(r"\b(?:no|not|never|neither|nor|cannot|without)\b|n['’]t\b", re.I)
EXCLUSION = re.compile(
    r"\b(?:remov|delet|dropp?|exclud|reject|eliminat|discard)(?:e|es|ed|ing)?\b|\bruled out\b"
    r"|\b(?:absent|wrong|incorrect|false|invalid|non-?(?:edge|collider|adjacent)s?)\b|[✗✘❌]"
    r"|\b(?:not? (?:an? )?(?:edge|collider|arrow|link)|not (?:forced|certain|present|in the sk))",
    re.I,
)
SENTENCE_END = re.compile(r"\. (?=[A-Z])")
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|uncertain|unsure|optional|etc|except|apart from|besides"
    r"|other than|beyond|vice versa|and so on)\b|\?|\.\.\.|^\W*(?:or|plus)\b|^(?:and|also)\b",
    re.I,
)
_REASON = re.compile(
    r"\W*(?:because|since|as|for|by|from|due|given|so|otherwise|to|which|where|with|forced"
    r"|i\.e|that|this|these|all|no other|nothing else|only)\b",
    re.I,
)
_UNDIRECTED = re.compile(r"\b(?:undirected|unoriented|either (?:way|direction))\b", re.I)
_NONE = re.compile(
    r"(?:there (?:are|is) )?(?:none|nil|null|nothing|n/a|empty(?: set| list)?|∅|\{ ?\}|\[ ?\]"
    r"|no (?:(?:forced|directed|definite|unshielded) )?(?:edge|collider|arrow|v-structure)s?)"
    r"(?: (?:found|exists?|identified|present|(?:are|is|can be) \w+))?(?!\w)(?! \w)",
    re.I,
)
_GAP = re.compile(r"(?:[\s,;.&{}\[\]()•]|\band\b)*+", re.I)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)")
_LINK = re.compile(r" ?([-→←↔]) ?")
_WORD = re.compile(r" \w")
_SYMBOL = r"(?-i:[A-Z])\d*"


@dataclass(frozen=True)
class ListLine:
    """``lead`` is what stands before the list. ``is_sure`` unless the rest casts doubt on it."""

    lead: str
    paths: tuple[Path, ...]
    is_sure: bool


class LineReader:
    """Knows the variables' names, so that "x-ray - high fever" has one link and not two."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self._plain = tuple(_spaced(plain(name)) for name in names)
        spelled = ("[ _]?".join(map(re.escape, _parts(name))) for name in self._plain)
        known = "|".join(sorted(spelled, key=len, reverse=True))
        name = rf"(?:the )?(?:{known}|{_SYMBOL})(?![\w'’])"
        self._name = re.compile(name, re.I)
        self._mention = re.compile(rf"(?<![\w'’])(?!(?-i:a|I) \w){name}", re.I)
        self._path = re.compile(rf"(?<![\w'’]){name}(?: ?[-→←↔] ?{name})+", re.I)
        self._pair = re.compile(rf"[({{\[] ?({name}) ?, ?({name}) ?[)}}\]]", re.I)

    def has_path(self, text: str) -> bool:
        return bool(self._path.search(text))

    def paths_in(self, text: str) -> set[Path]:
        return set(map(self._split, self._path.findall(text)))

    def has_name(self, text: str) -> bool:
        return bool(self._mention.search(text))

    def read(self, line: str, *, pairs: bool) -> ListLine | None:
        """None for prose. With ``pairs``, "(A, B)" is the edge "A - B"."""
        line = line.removeprefix("•").strip()
        if pairs and not self.has_path(line):
            line = self._pair.sub(r"\1 - \2", line)
        line, asides = self._without_asides(line)
        is_sure = not any(map(self._doubts, asides))
        lead, colon, rest = line.partition(":")
        if not colon or self.has_path(lead) or _NONE.match(lead):
            lead, rest = "", line
        rest = rest.strip()
        if none := _NONE.match(rest.lstrip("([{ ")) or _NONE.match(rest):
            tail = none.string[none.end() :]
            follows = self._path.match(tail, _gap_end(tail, 0))
            return ListLine(lead, (), is_sure and not follows and not _HEDGE.search(tail))
        if not (found := self._path.search(rest)):
            return None
        lead, paths, end = f"{lead} {rest[: found.start()]}", [], 0
        while found:
            paths.append(self._split(found[0]))
            end = found.end()
            found = self._path.match(rest, _gap_end(rest, end))
            if found and "." in rest[end : found.start()] and _WORD.match(rest, found.end()):
                break  # a new sentence opens with a path
        tail = rest[end:]
        if (
            re.match(r" ?\w", tail)
            and not _REASON.match(tail)
            and not re.match(" (?:or|and)", tail)
        ):
            return None  # a sentence about the path, such as "A - B is removed"
        if not pairs and any(map(_UNDIRECTED.match, [*asides, tail.lstrip(" :-,")])):
            is_sure &= paths[-1][1] == "-"
            paths = [path for path in paths if set(path[1::2]) != {"-"}]
        is_sure &= not self._doubts(tail) and not self._goes_on(tail)
        # "A - B" must not be read out of "vitamin A - B" or "Q → A - B".
        is_sure &= not re.search(r"[→←↔]|\w ?- ?$|\w -", lead) and not _HEDGE.search(f" {lead}")
        return ListLine(lead.strip(" ([{"), tuple(paths), is_sure)

    def _without_asides(self, line: str) -> tuple[str, list[str]]:
        """Brackets hold a remark, unless they open the list or hold one of its entries alone."""
        asides: list[str] = []
        first = self._path.search(line) or _NONE.search(line)

        def dropped(match: re.Match[str]) -> str:
            inside, at = match[0][1:-1].strip(), match.start()
            is_list = self._path.match(inside) or _NONE.fullmatch(inside)
            is_next = line[max(at - 5, 0) : at].rstrip().endswith((",", ";", ")", " and"))
            if is_list and (is_next or (first and first.start() > at)):
                return f" {inside} "
            asides.append(inside)
            return " "

        return " ".join(_ASIDE.sub(dropped, line).split()), asides

    def _doubts(self, remark: str) -> bool:
        """Whether a remark may take back the entry before it. A reason for it does not."""
        remark = SENTENCE_END.split(remark, maxsplit=1)[0]
        if _HEDGE.search(remark):
            return True
        if _REASON.match(remark) or self.has_name(remark):
            # "A and B share no edge" is a reason for a collider; "so it is removed" is none.
            verdict = re.split(r"\b(?:so|thus|hence|but)\b", remark)[-1]
            is_verdict = verdict != remark or not _REASON.match(remark)
            return is_verdict and bool(EXCLUSION.search(verdict)) and "between" not in verdict
        is_apart = re.search(r"independent|separa", remark, re.I)
        return bool(EXCLUSION.search(remark)) or bool(NEGATION.search(remark)) != bool(is_apart)

    def _goes_on(self, tail: str) -> bool:
        """Whether what follows the list may hold further entries, in a form that is not read."""
        tail = tail.lstrip(" )]}")
        if re.match(r"[-→←↔/] ?\S+ ?(?:$|[-,;.→←↔])|[→←↔/]", tail):
            return True
        if (marks := re.match(r"[^\w:.-]++", tail)) and self._path.match(tail, marks.end()):
            return True
        if re.match(r"[,;&]|and\b", tail) and tail[_gap_end(tail, 0) :]:
            return not _REASON.match(tail)
        sentence = SENTENCE_END.split(tail, maxsplit=1)[0]
        later = re.finditer(r"[,;] ?(?:and )?", sentence)
        return any(self._path.match(sentence, comma.end()) for comma in later)

    def _split(self, text: str) -> Path:
        path, at = [], 0
        while name := self._name.match(text, at):
            path.append(self._variable(name[0]))
            if not (link := _LINK.match(text, name.end())):
                break
            path.append(link[1])
            at = link.end()
        return tuple(path)

    def _variable(self, written: str) -> str:
        index = index_of(_spaced(written), self._plain)
        if index is None:
            index = index_of(_joined(written), tuple(map(_joined, self._plain)))
        return written if index is None else self.names[index]


reader_for = lru_cache(maxsize=64)(LineReader)


def _gap_end(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _parts(name: str) -> list[str]:
    """Models join or part a name's words and numbers: "X1" and "X_1", "heavy_rain"."""
    return re.findall(r"\d+|[^\d ]+", name.removeprefix("the "))


def _joined(name: str) -> str:
    return "".join(_parts(_spaced(name)))
