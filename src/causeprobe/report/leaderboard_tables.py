"""A leaderboard as a table, and the words that say how to read it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import comb

from causeprobe.core.spec import Suite
from causeprobe.evaluation.comparing.comparable import HAS_WARNINGS
from causeprobe.evaluation.comparing.leaderboard import Entry, Leaderboard
from causeprobe.evaluation.comparing.placings import Board, Placing
from causeprobe.evaluation.comparing.profiles import SCORE, ProfileBoard
from causeprobe.evaluation.statistics.ranking import WRONG_ORDER
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS
from causeprobe.report import episode_tables
from causeprobe.report.cells import count, estimate, reach
from causeprobe.report.comparison_tables import paired_cells
from causeprobe.report.glossary import REACH
from causeprobe.report.summary import capitalised
from causeprobe.report.tables import Cell, Number, Table

NOT_ASKED = "not asked"
_NAMES_SHOWN = 3

AnyBoard = Leaderboard | ProfileBoard


def baselines(board: Board[Placing]) -> Sequence[Placing]:
    """Those to show. One model's runs on different items have none in common."""
    return () if board.model and board.unranked else board.baselines


def rows_of(board: Board[Placing]) -> list[Placing]:
    return [*board.entries, *baselines(board)]


def is_set_aside(board: Board[Placing], entry: Placing) -> bool:
    """Whether its row needs a mark. One model's runs are expected to differ in their items."""
    return bool(entry.unranked and (not board.model or entry.is_incomplete or not entry.score))


def marks(board: AnyBoard, entry: Placing) -> list[str]:
    """What must stand beside its score."""
    if entry.is_beside:
        reads_some = isinstance(entry, Entry) and not entry.reads_all
        return [f"on the {entry.items:,} items that it reads"] * reads_some
    found = []
    if is_set_aside(board, entry):
        found.append(f"{'not ranked: ' * (not board.model)}{entry.unranked}")
    if isinstance(board, ProfileBoard) and not entry.unranked:
        others = {name: board.placing(name, entry.name) for name in board.questions}
        found += [
            f"{n} is not ranked: {s.unranked}"
            for n, s in others.items()
            if s.score and is_set_aside(board, s)
        ]
    if isinstance(entry, Entry):
        found += [
            f"its margin is on the {each.items:,} items that {each.baseline} reads"
            for each in entry.like_with_like
            if each.baseline == entry.margin_over
        ]
    return [*found, *entry.notes]


def possible_ranks(entry: Placing) -> str:
    """The range of an entry's ranks, with "to", since a spreadsheet reads 1-3 as a date."""
    return " to ".join(map(str, dict.fromkeys(entry.possible_ranks or ())))


def headline(board: AnyBoard) -> str:
    runs, ranked = len(board.entries), len(board.ranked)
    if board.model:
        return f"Results of {board.model} in {runs} runs."
    if isinstance(board, ProfileBoard) and runs == 1:
        return f"Abilities of {board.entries[0].name}."
    if not ranked:
        return f"No two models have a {board.metric} on the same items, so none is ranked by it."
    some = f"{ranked} of {runs}" if board.unranked else str(ranked)
    items = f"{board.items:,} items"
    items = f"the {items} that they share" if any(e.left_out for e in board.ranked) else items
    if isinstance(board, ProfileBoard):
        return f"{some} profiles ranked by {board.metric} on {items}."
    kind = "model" if len({entry.label.model for entry in board.entries}) == runs else "run"
    suite = board.results.settings.get("suite") or Suite.STANDARD
    source = board.source if suite == Suite.STANDARD else f"{suite} suite"
    return (
        f"{some} {kind}{'s' * (some != '1')} ranked by {board.metric}"
        f"{' (lower is better)' * (board.criterion.sign < 0)} on {items} "
        f"({board.results.task} task{f', {source}' * bool(source)})."
    )


def advice(board: AnyBoard) -> Iterator[str]:
    """What its maker can mend, which a paper has no use for."""
    if board.can_share:
        yield "Some runs' items overlap; --shared-items ranks them on those that they share."
    if isinstance(board, Leaderboard):
        yield from (*board.migration_notes, *(board.results.warnings if board.compared else ()))


def warnings(board: AnyBoard) -> Iterator[str]:
    """What a reader must know before quoting the order."""
    if any(entry.left_out for entry in board.compared):
        yield (
            "An item is left out, with any twin, if another run lacks it or its reply, or labels "
            "it otherwise. Findings and all figures but scores are those of the whole runs."
        )
    if board.ranked[1:] and board.groups < MIN_GROUPS:
        yield f"With fewer than {MIN_GROUPS} groups of related items, no two can be told apart."
    if isinstance(board, ProfileBoard):
        return
    if lacking := board.lacking_score:
        more = len(lacking) - _NAMES_SHOWN
        names = ", ".join(lacking[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)
        names = "any of these runs" if len(lacking) == len(board.entries) else names
        yield (
            f"There is no score over all probes for {names}, so these are figures on the original "
            "items, where a shortcut can pass for reasoning."
        )
    if not board.compared:
        return
    if lacking := board.lacking_probes:
        some = f"The score lacks {', '.join(lacking)}, which did not run."
        is_bare = len(lacking) == len(board.results.robust_probes) - 1
        yield "The score is on the original items alone." if is_bare else some
    data = board.results.data
    if doubtful := data.undetermined + data.disputed_labels * (data.labels == "file"):
        yield f"The solver disputes or cannot settle {doubtful:,} of {data.items:,} labels."
    is_beaten = any(e.margin and e.margin.surely_above(0) for e in board.ranked)
    if board.ranked and board.best_baseline and board.groups >= MIN_GROUPS and not is_beaten:
        yield (
            f"No ranked model surely beats {_rivals(board.ranked)}, so the order does not show "
            "which reasons better."
        )


def _rivals(entries: Sequence[Entry]) -> str:
    """The best baselines. Where they read different items, models may differ in theirs."""
    return " or ".join(dict.fromkeys(e.margin_over for e in entries if e.margin_over))


def reading(board: AnyBoard, *, brief: bool = False) -> str:
    """What the columns mean."""
    parts = []
    if isinstance(board, ProfileBoard):
        parts.append("The score is the mean accuracy over the yes/no abilities; chance is 0.50.")
    elif board.criterion.is_mean:
        means = dict.fromkeys(_mean_of(board, entry) for entry in board.compared or board.entries)
        parts.append(f"The {board.metric} is the mean {', or '.join(means)}.")
    elif board.criterion.probe is None:
        metric = board.results.metric
        parts.append(
            f"{capitalised(board.metric)} is the lowest {metric} over the items' versions."
        )
    if any(entry.result.reach for entry in board.entries) and not brief:
        parts.append(f"Reach is {REACH}.")
    if any(cell.words for e in rows_of(board) for cell in _costs(e).values()):
        parts.append(episode_tables.IDLE)
    parts.append("Brackets are 95 % intervals.")
    if brief:
        return " ".join(parts)
    if (pairs := comb(len(board.compared), 2)) > 0:
        corrected = f", corrected for all {pairs:,} pairs" * (pairs > 1)
        interval = f"paired, with a {100 * (1 - WRONG_ORDER):.0f} % interval{corrected}"
        parts.append(
            f"{'Leads, which decide ranks,' if board.ranked else 'Changes'} are {interval}."
        )
    if isinstance(board, Leaderboard) and (rivals := _rivals(board.entries)):
        parts.append(f"The best baseline is {rivals}; margins are paired, on each row's items.")
    if isinstance(board, Leaderboard) and any(entry.tokens for entry in board.entries):
        parts.append("Tokens are those of a run's prompts and replies.")
    return " ".join(parts)


def _mean_of(board: Leaderboard, entry: Entry) -> str:
    if played := entry.result.episodes:
        name = board.metric if board.criterion.is_figure else played.credit
        return f"over episodes of {name} ({played.meanings.get(name, 'its credit')})"
    is_open = not (board.results.classes or board.results.majority.episodes)
    return f"{'credit' if is_open else 'balanced accuracy'} over the items' versions"


def _costs(entry: Placing) -> dict[str, Number]:
    return episode_tables.beside(entry.result.episodes)


def _ability(board: ProfileBoard, column: str, entry: Placing) -> Number:
    """A model's figure in one column. Its ranks are given if some are ruled out."""
    own = board.placing(column, entry.name, entry.is_beside)
    if not own.score:
        return Number(None, words=None if column == SCORE else NOT_ASKED)
    is_open = column == board.metric or own.possible_ranks == (1, len(board.columns[column].ranked))
    return replace(estimate(own.score), ranks="" if is_open else possible_ranks(own))


def figures(board: AnyBoard, entry: Placing) -> dict[str, Number]:
    """A row's main figures, by the titles of their columns."""
    found = {board.metric: estimate(entry.score)}
    if isinstance(board, ProfileBoard):
        found |= {column: _ability(board, column, entry) for column in board.columns}
    costs = {name: Number(None) for each in board.entries for name in _costs(each)}
    found |= costs | {name: cell for name, cell in _costs(entry).items() if name in costs}
    if isinstance(entry, Entry):
        found["over best baseline"] = estimate(None if entry.is_beside else entry.margin, "+.2f")
    if any(each.result.reach for each in board.entries):
        found["reach"] = reach(entry.result)
    return found


def table(board: AnyBoard, listed: Callable[[Sequence[str]], str] = "; ".join) -> Table:
    """The models and then the baselines. ``listed`` writes findings and marks."""

    def row(entry: Placing) -> Mapping[str, Cell]:
        findings = [found.finding for found in entry.findings if not entry.is_beside]
        cells: dict[str, Cell] = {"rank": count(entry.rank), "model": entry.name}
        cells |= figures(board, entry)
        if any(each.change for each in board.entries):
            cells["over previous"] = estimate(entry.change, "+.2f")
        if any(each.left_out for each in board.entries):
            cells["items left out"] = count(entry.left_out if entry in board.compared else None)
        if board.model and board.unranked:
            cells["items"] = count(entry.items)
        cells["lead over next"] = estimate(entry.lead, "+.2f")
        cells["against next"] = {True: "ahead", False: "cannot tell", None: ""}[entry.is_ahead]
        cells["possible ranks"] = possible_ranks(entry)
        if isinstance(entry, Entry):
            cells["answered"] = Number(entry.answered, spec=".1%")
        cells["tokens"] = count(entry.tokens)
        if any(each.cost for each in board.entries):
            cells["cost"] = Number(entry.cost, spec=",.4g")
        return cells | {"findings": listed(findings), "notes": listed(marks(board, entry))}

    rows = list(map(row, rows_of(board)))
    caption = " ".join([*warnings(board), reading(board)])
    return Table(caption, list(rows[0]), [list(r.values()) for r in rows], title=headline(board))


def with_ranks(board: AnyBoard) -> Table:
    """The table with each ability's ranks, for a spreadsheet."""
    whole = table(board)
    if not isinstance(board, ProfileBoard):
        return whole
    header = [f"{name}_{part}" for name in board.questions for part in ("rank", "possible ranks")]
    rows: list[list[Cell]] = []
    for entry, row in zip(rows_of(board), whole.rows, strict=True):
        own = (board.placing(name, entry.name, entry.is_beside) for name in board.questions)
        rows.append([*row, *(c for each in own for c in (count(each.rank), possible_ranks(each)))])
    return replace(whole, header=[*whole.header, *header], rows=rows)


def like_with_like(board: Leaderboard) -> Table | None:
    """The compared models against each baseline that cannot read all items."""
    rows: list[list[Cell]] = [
        [entry.name, each.baseline, count(each.items), *paired_cells(each.scores)]
        for entry in board.compared
        for each in entry.like_with_like
    ]
    caption = (
        f"Some baselines cannot read all {board.items:,} items. Here is each model's "
        f"{board.metric} beside theirs on the items that they read, with the paired difference."
    )
    header = ["model", "baseline", "items", "model's", "baseline's", "difference"]
    return Table(caption, header, rows) if rows else None


def idle_columns(board: AnyBoard) -> list[str]:
    """The columns that a narrow table does without."""
    answered = (entry.answered for entry in board.entries if isinstance(entry, Entry))
    alone = ["rank", "possible ranks"] * (len(board.entries) == 1)
    return ["lead over next", *alone, *["answered"] * all(share == 1 for share in answered)]


def for_print(board: AnyBoard) -> Table:
    """The table, narrow enough for a page: findings and notes are letters with a key."""
    letters: dict[str, str] = {}

    def lettered(texts: Sequence[str]) -> str:
        for text in (texts := [text for text in texts if text != HAS_WARNINGS]):
            rounds, letter = divmod(len(letters), 26)
            letters.setdefault(text, chr(ord("a") + letter) * (1 + rounds))
        return ", ".join(letters[text] for text in texts)

    whole = table(board, lettered)
    rows: list[list[Cell]] = []
    for entry, (_, *cells, findings, notes) in zip(rows_of(board), whole.rows, strict=True):
        possible = possible_ranks(entry).replace(" to ", "–")
        rank = f"{entry.rank or ''}" + f" ({possible})" * ("–" in possible)
        rows.append([rank, *cells, ", ".join(filter(None, map(str, (findings, notes))))])
    key = "".join(f" ({letter}) {text}." for text, letter in letters.items())
    ranks = " Possible ranks are in parentheses." * any("(" in str(row[0]) for row in rows)
    if any(isinstance(cell, Number) and cell.ranks for row in rows for cell in row):
        ranks += " Superscripts are the possible ranks in one ability, where some are ruled out."
    narrow = replace(whole, header=[*whole.header[:-2], "notes"], rows=rows)
    spent = ("tokens", "cost") * isinstance(board, ProfileBoard)
    narrow = narrow.without("against next", "possible ranks", *spent, *idle_columns(board))
    return replace(narrow, caption=whole.caption + ranks + key)


def every_pair(board: Board[Placing]) -> Table | None:
    """Each model with all that it cannot be told from, whether they are neighbours or not."""
    if len(board.ranked) < 3:
        return None
    rows = []
    for entry in board.ranked:
        others = (e.name for e in board.ranked if e is not entry and entry.name not in e.ahead_of)
        tied = ", ".join(name for name in others if name not in entry.ahead_of)
        rows.append([entry.name, possible_ranks(entry), tied])
    caption = "In at least 95 % of leaderboards, every model's true rank is a possible one."
    return Table(caption, ["model", "possible ranks", "cannot be told from"], rows)
