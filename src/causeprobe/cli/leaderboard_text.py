"""A leaderboard, and the comparison of two models, as text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from causeprobe.api.compare import Report
from causeprobe.api.runs import any_results
from causeprobe.cli.run_text import run_lines
from causeprobe.cli.table_text import aligned, breakdown_lines, key_lines, table_lines, wrapped
from causeprobe.evaluation.comparing.leaderboard import Leaderboard
from causeprobe.evaluation.comparing.profiles import ProfileBoard
from causeprobe.report import comparison_tables, leaderboard_tables
from causeprobe.report.breakdown_tables import Subjects
from causeprobe.report.glossary import Glossary
from causeprobe.report.tables import Cell, Table

_ROOM = 85


def report_lines(report: Report, *, verbose: bool) -> Iterator[str]:
    run, *others = report.runs
    if not (board := report.leaderboard) or (run.is_profile and not others):
        yield from run_lines(run.results, run.folder, verbose)
    else:
        lines = list(_leaderboard_lines(board, verbose=verbose))
        yield from (*lines, *key_lines(Glossary.of(any_results(run)), lines), "")
    # Of more than one pair the leaderboard speaks, since it corrects for their number.
    if len(report.comparisons) == 1 and (comparison := report.comparisons[0]).items:
        if verbose and (table := comparison_tables.differences(comparison)):
            yield from (wrapped(table.caption), *table_lines(table), "")
        if verbose or comparison.score:
            yield wrapped(comparison.verdict) + "\n"
    yield f"Report: {report.path}"


def _leaderboard_lines(board: leaderboard_tables.AnyBoard, *, verbose: bool) -> Iterator[str]:
    words, best = leaderboard_tables, board.best_baseline
    whole, rows, notes = words.table(board), list[list[Cell]](), []
    for entry, row in zip(words.rows_of(board), whole.rows, strict=True):
        if verbose or not entry.is_beside or (best and entry.name == best.name):
            if marks := words.marks(board, entry):
                notes.append(wrapped(f"{entry.name}: {'; '.join(marks)}.", "† ", "  "))
            rows.append([row[0] if entry.rank else "", entry.name + " †" * bool(marks), *row[2:]])
    spent = () if verbose or (board.model and not board.unranked) else ("tokens", "cost")
    told = "against next" if board.ranked[2:] else "possible ranks"
    idle = [] if verbose else [told, *words.idle_columns(board)]
    table = replace(whole, rows=rows).without("findings", "notes", *spent, *idle)
    yield wrapped(words.headline(board)) + "\n"
    if isinstance(board, ProfileBoard):
        turned = [name for name in words.figures(board, board.entries[0]) if name != board.metric]
        yield from _with_turned(table, turned, has_intervals=verbose)
    else:
        yield from (*table_lines(table), "")
    yield from (*notes, wrapped(words.reading(board, brief=not verbose)))
    if verbose and isinstance(board, ProfileBoard):
        yield from (wrapped(f"{name}: {asks}", "", "  ") for name, asks in board.questions.items())
    if verbose and isinstance(board, Leaderboard):
        if fewer := words.like_with_like(board):
            yield from ("", wrapped(fewer.caption), *table_lines(fewer))
        yield from breakdown_lines(Subjects.of_board(board))
    if found := [entry for entry in board.entries if entry.findings]:
        yield "\nFindings (the report has the evidence)"
    for entry in found:
        traits = "; ".join(finding.finding for finding in entry.findings)
        yield wrapped(f"{entry.name}: {traits}", "  - ", "    ")
    cautions = (*words.warnings(board), *words.advice(board))
    yield from (*[""] * bool(cautions), *(wrapped(each, "Note: ", "  ") for each in cautions), "")


def _with_turned(table: Table, turned: Sequence[str], *, has_intervals: bool) -> Iterator[str]:
    """The table, with some columns as the rows of a second. Letters stand for long names there."""
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    names = [str(name).removesuffix(" †") for name in columns["model"]]
    if sum(len(name) + 2 for name in names) > _ROOM:
        names = [chr(ord("A") + at % 26) * (1 + at // 26) for at in range(len(names))]
        columns["model"] = tuple(map("{} = {}".format, names, columns["model"]))
    second = [
        [title, *(c if has_intervals or isinstance(c, str) else c.main for c in columns.pop(title))]
        for title in turned
        if title in columns
    ]
    yield from (*aligned([list(columns), *zip(*columns.values(), strict=True)]), "")
    yield from (*aligned([["", *names], *second]), "")
