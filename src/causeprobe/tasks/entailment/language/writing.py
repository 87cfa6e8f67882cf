"""From structure to sentences."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from causeprobe.graphs.bits import members
from causeprobe.tasks.entailment.language.document import (
    AnySentence,
    Evidence,
    Line,
    Passage,
    Problem,
    Question,
    Sentence,
    Trial,
)
from causeprobe.tasks.entailment.language.voices import VOICE_OF_ROW, VOICES, voice_in
from causeprobe.tasks.entailment.language.wordings import (
    CONTRAST,
    CORR2CAUSE_STYLE,
    NO_OTHERS,
    PLUS_STYLE,
    STYLES,
    Assertion,
    Completeness,
    Confounding,
    Opening,
    Relation,
    ResultForm,
    Style,
    plain_assertion,
)
from causeprobe.tasks.entailment.solver.statements import Experiment, Premise, Scope, Statement
from causeprobe.text.words import listing


def _slots(start: int, stop: int, last: str) -> str:
    return listing([f"{{{i}}}" for i in range(start, stop)], last)


def write_opening(style: Style, variables: Sequence[int], *, hidden: bool) -> Sentence[Opening]:
    row = style.opening_if_hidden if hidden else style.opening
    names = _slots(0, len(variables), style.last_name)
    return Sentence(row, row.form.format(count=len(variables), names=names), tuple(variables))


def write_hidden(style: Style) -> Sentence[Confounding]:
    return Sentence(style.hidden, style.hidden.form, ())


def write_trial(style: Style, experiment: Experiment) -> Trial:
    row = style.outcome if experiment.changes else style.outcome.opposite
    return Sentence(row, row.form, (experiment.target, experiment.outcome))


def write_completeness(style: Style, scope: Scope, size: int) -> Sentence[Completeness]:
    row = style.compact if scope is Scope.COMPACT else style.closed
    return Sentence(row, row.form.format(count=size), ())


def write_line(style: Style, variables: tuple[int, ...], *, independent: bool) -> Line:
    row = style.conditional if variables[2:] else style.marginal
    row = row if independent else row.opposite
    names = _slots(2, len(variables), style.last_given)
    if "{given}" in row.form:
        template = row.form.replace("{given}", names)
        return Sentence(row, template, variables, core=template)
    given = f" {style.given} {names}" if names else ""
    return Sentence(row, row.form + given, variables, core=row.form)


def write_statement(style: Style, statement: Statement) -> Line:
    variables = (statement.x, statement.y, *members(statement.given))
    return write_line(style, variables, independent=statement.independent)


def negated(line: Evidence) -> Evidence:
    row = line.row.opposite
    if isinstance(row, ResultForm):
        return replace(line, row=row, template=row.form)
    if voice := VOICE_OF_ROW.get(row):
        opposite = write_line(voice.style, line.variables, independent=row.independent)
        return replace(opposite, connective=line.connective)
    return replace(
        line, row=row, template=line.template.replace(line.core, row.form), core=row.form
    )


def in_usual_order(lines: Iterable[Line], style: Style, *, contrast: bool) -> list[Line]:
    """Dependences first, then by variables. ``contrast`` opens the independences with "However"."""

    def place(line: Line) -> tuple[object, ...]:
        length = len(line.variables) if style.small_sets_first else 0
        return line.row.independent, line.variables[:2], length, line.variables[2:]

    ordered = sorted(lines, key=place)
    turn = next((i for i, line in enumerate(ordered) if line.row.independent), 0)
    if contrast and turn:
        ordered[turn] = replace(ordered[turn], connective=CONTRAST)
    return ordered


def write_premise(premise: Premise, names: Sequence[str], style: Style) -> Passage:
    """A premise in its usual order; an open one keeps the order that it has."""
    header = write_header(style, premise, [range(premise.size)])
    write = _writer(style)
    lines = [write(statement) for statement in premise.statements]
    if premise.scope is not Scope.OPEN:
        lines = in_usual_order(lines, style, contrast=style.lists_correlations)
    lead = f"Premise:{style.margin}"
    passage = assemble(tuple(names), lead, header, lines, style, style.foot)
    return with_experiments(passage, premise.experiments, style)


def write_header(
    style: Style, premise: Premise, declared: Iterable[Sequence[int]]
) -> list[AnySentence]:
    """What comes before the statements, with an opening for the list in ``declared``, if any."""
    header: list[AnySentence] = [write_opening(style, v, hidden=premise.hidden) for v in declared]
    if premise.hidden:
        header.append(write_hidden(style))
    if premise.scope is not Scope.OPEN:
        header.append(write_completeness(style, premise.scope, premise.size))
    return header


def with_experiments(passage: Passage, experiments: Iterable[Experiment], style: Style) -> Passage:
    """``passage`` with a last sentence for each result."""
    for experiment in experiments:
        passage = _inserted(passage, len(passage.sentences), write_trial(style, experiment))
    return passage


def with_hidden_causes(passage: Passage) -> Passage:
    """``passage`` with that sentence after its opening, which no longer calls the system closed."""
    style, sentences, place = style_of(passage), list(passage.sentences), 0
    for at, sentence in enumerate(sentences):
        if isinstance(sentence.row, Opening):
            place = at + 1
            if sentence.row.closed:
                sentences[at] = write_opening(style, sentence.variables, hidden=True)
    return _inserted(replace(passage, sentences=tuple(sentences)), place, write_hidden(style))


def with_declaration(passage: Passage) -> Passage:
    variables, hidden = range(len(passage.names)), passage.premise.hidden
    return _inserted(passage, 0, write_opening(style_of(passage), variables, hidden=hidden))


def _inserted(passage: Passage, at: int, sentence: AnySentence) -> Passage:
    """A new last sentence takes over the white space that ends the passage."""
    sentences, ends = list(passage.sentences), list(passage.ends)
    is_last = at == len(sentences)
    if is_last and ends:
        ends[-1] = re.sub(r"[.;,]?\s*$", ". ", ends[-1], count=1)
    sentences.insert(at, sentence)
    ends.insert(at, f".{foot_of(passage)}" if is_last else ". ")
    return replace(passage, sentences=tuple(sentences), ends=tuple(ends))


@lru_cache(maxsize=len(STYLES) + len(VOICES))
def _writer(style: Style) -> Callable[[Statement], Line]:
    return lru_cache(maxsize=1 << 14)(partial(write_statement, style))


def assemble(
    names: tuple[str, ...],
    lead: str,
    header: Sequence[AnySentence],
    lines: Sequence[Line],
    style: Style,
    foot: str,
) -> Passage:
    """Punctuate sentences as ``style`` does, and end with the white space ``foot``."""
    ends = [style.before_list if isinstance(s.row, Completeness) else ". " for s in header]
    ends += [style.between] * len(lines)
    if ends:
        is_empty = not lines and isinstance(header[-1].row, Completeness)
        empty_list = f": {'' if style is PLUS_STYLE else style.empty_list}"
        ends[-1] = f"{empty_list if is_empty else ''}.{foot}"
    return Passage(names, lead, (*header, *lines), tuple(ends))


def restated(
    passage: Passage, statements: Iterable[Statement], experiments: Iterable[Experiment] = ()
) -> Passage:
    """``passage`` with other evidence, worded as its own is and in the usual order."""
    style = style_of(passage)
    own = {(line.row.independent, len(line.variables)): line for line in passage.lines}
    lines = []
    for line in map(_writer(style), statements):
        model = own.get((line.row.independent, len(line.variables)), line)
        if model.template != line.template:
            line = Sentence(model.row, model.template, line.variables, model.core)
        lines.append(line)
    header = [s for s in passage.sentences if not isinstance(s.row, Relation | ResultForm)]
    size, hidden = len(passage.names), passage.premise.hidden
    if hidden:
        header.sort(key=lambda sentence: isinstance(sentence.row, Completeness))
    if not passage.is_declared and len({v for line in lines for v in line.variables}) < size:
        # Without an opening the text would lose a variable.
        header.insert(0, write_opening(style, range(size), hidden=hidden))
    lines = in_usual_order(lines, style, contrast=style.lists_correlations)
    written = assemble(passage.names, passage.lead, header, lines, style, foot_of(passage))
    return with_experiments(written, experiments, style)


def foot_of(passage: Passage) -> str:
    return passage.text[len(passage.text.rstrip()) :] or "\n"


def style_of(passage: Passage) -> Style:
    """The style of the voice or the opening sentences of ``passage``, or else Corr2Cause's."""
    if voice := voice_in(passage):
        return voice.style
    rows = [s.row for s in passage.sentences if not isinstance(s.row, Relation)]
    return max(STYLES, key=lambda style: sum(row in style.headers for row in rows))


def in_plain_words(problem: Problem) -> list[str]:
    """What ``problem`` means, as sentences that read back to the same meaning."""
    names, premise, style = problem.passage.names, problem.passage.premise, CORR2CAUSE_STYLE
    asked = problem.question.sentence
    said: list[AnySentence] = [write_hidden(style)] * premise.hidden
    said += map(_writer(style), dict.fromkeys(premise.statements))
    said += (write_trial(style, experiment) for experiment in premise.experiments)
    scope = {Scope.CLOSED: [NO_OTHERS], Scope.COMPACT: [style.compact.form]}.get(premise.scope, [])
    claim = plain_assertion(asked.row.claim).form.format(*(names[v] for v in asked.variables))
    stated = (sentence.text(names) for sentence in said)
    return [
        f"{s}." for s in (f"Variables: {listing(names)}", *stated, *scope, f"Hypothesis: {claim}")
    ]


def write_question(row: Assertion, x: int, y: int) -> Question:
    return Question("Hypothesis: ", Sentence(row, row.form, (x, y)), "." if row.claim else "?")
