import re
from collections import Counter
from random import Random

import pytest

from causeprobe.core.errors import InputError, LimitError, ParseError
from causeprobe.core.text import MAX_CHARACTERS
from causeprobe.graphs.sampling import uniform_dag
from causeprobe.tasks.entailment.language import sentences
from causeprobe.tasks.entailment.language.grammar import KEYWORDS
from causeprobe.tasks.entailment.language.parser import parse
from causeprobe.tasks.entailment.language.typed import sentences as typed
from causeprobe.tasks.entailment.language.wordings import (
    ASSERTIONS,
    GIVEN,
    ROWS,
    STYLES,
    Relation,
)
from causeprobe.tasks.entailment.language.writing import negated, write_premise, write_question
from causeprobe.tasks.entailment.solver.claims import Hypothesis
from causeprobe.tasks.entailment.solver.statements import Premise, Scope, describe
from causeprobe.text import matching

NAMES = ["X1", "X10", "café closure", "vitamin B12 level", "PM2.5", "年龄"]


def stated(text):
    """The statements as ``"A-B|C"`` for an independence and ``"A+B|C"`` for a dependence."""
    passage = parse(f"{text}\nHypothesis: A causes B.").passage
    return " ".join(
        "{}{sign}{}|".format(*names, sign="+-"[line.row.independent]) + "".join(names[2:])
        for line in passage.lines
        for names in [[passage.names[v].upper() for v in line.variables]]
    )


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("scope", Scope)
def test_what_is_written_is_read_back(style, scope):
    rng = Random(0)
    for size in (2, 2, 3, 4, 5, 6):
        statements = describe(uniform_dag(size, rng), scope, correlations=rng.random() < 0.5)
        names = rng.sample(NAMES, size)
        passage = write_premise(Premise(size, tuple(statements), scope), names, style)
        text = passage.text + write_question(ASSERTIONS[0], 1, 0).text(names)
        problem = parse(text)
        assert problem.text == text
        assert problem.passage.names == tuple(names)
        assert problem.passage.premise.scope is scope
        assert sorted(problem.passage.premise.statements) == sorted(statements)


def test_every_hypothesis_is_read_as_its_own_claim():
    for row in ASSERTIONS:
        text = "Variables: X1, café closure. " + write_question(row, 1, 0).text(NAMES[::2])
        question = parse(text).question
        assert question.sentence.variables == (1, 0), text
        assert question.hypothesis == (row.claim and Hypothesis(row.claim, 1, 0)), text


def test_a_relation_and_its_negation_are_read_with_opposite_signs():
    rng = Random(0)
    for row in (row for row in ROWS if isinstance(row, Relation)):
        # Independent of the table: each negative word or prefix flips the sign.
        flips = re.findall(
            r"\bnot?\b|n't|\bun(?!cond)|indep|separated|\u0338|⊥+|[⟂⫫]|\|\||perp", row.form
        )
        assert row.independent == len(flips) % 2, row.form
        given = rng.choice([False, True])
        text = row.form.format("A", "B") + f" {rng.choice(GIVEN)} C and D" * given
        passage = parse(f"{text}. Hypothesis: A causes B.").passage
        expected = "A{}B|" + "CD" * given
        assert stated(text) == expected.format("+-"[row.independent]), text
        opposite = negated(passage.lines[0]).text(passage.names)
        assert stated(opposite) == expected.format("-+"[row.independent]), opposite


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A and B are correlated", "A+B|"),
        ("A is not correlated with B", "A-B|"),
        ("A is correlated with B given C", "A+B|C"),
        ("a  IS   Independent\nOF b  GIVEN\tc ,d", "A-B|CD"),
        ("A ⊥ B | C", "A-B|C"),
        ("A ⟂ B ∣ C", "A-B|C"),
        ("A⊥B|C,D; A⊥\u0338B", "A-B|CD A+B|"),
        (r"A \perp B \mid C. A \not\perp B", "A-B|C A+B|"),
        ("A _||_ B | {C, D}. A ⊥ C | ∅. A ⊥ D given nothing", "A-B|CD A-C| A-D|"),
        ("A is independent of B (given both C & D)", "A-B|CD"),
        ("Given C and D, A and B are independent of each other", "A-B|CD"),
        ("A ⊥ B\r\nA correlates with C\r\nB depends on C", "A-B| A+C| B+C|"),
        ("A ⊥ B | C, D, A and C are correlated, but B ⊥ D", "A-B|CD A+C| B-D|"),
        ("Given C, A and B are independent; B isn't independent of A", "A-B|C B+A|"),
        ("A ⊥ B and A correlates with C", "A-B| A+C|"),
        ("A ⊥ B.B ⊥ C.", "A-B| B-C|"),
        ("Premise: 1. A ⊥ B\n2. B ⊥ C. 3) A isn’t independent of C", "A-B| B-C| A+C|"),
        ("- A ⊥ B\n- However, B correlates with C", "A-B| B+C|"),
        ("Suppose that A and B are no longer correlated after controlling for C", "A-B|C"),
        ("\ufeffThere is no correlation between A and B", "A-B|"),
    ],
)
def test_what_people_type(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    ("ending", "claim"),
    [
        ("Rain causes\nwet grass.", "cause"),
        ("\nthe rain directly causes the wet grass", "direct"),
        ("HYPOTHESIS : rain -> wet grass", "direct"),
        ("Question: Does rain cause wet grass?", "cause"),
        ("Therefore, wet grass is an effect of rain.", "cause"),
        ("Is it true that rain causes wet grass indirectly?", "indirect"),
        ("Conclusion: rain is the cause of wet grass.", "cause"),
        ("Rain affects wet grass through some mediator.", "mediated"),
        ("Is there a confounder of rain and wet grass?", "common cause"),
    ],
)
def test_the_hypothesis_is_the_last_sentence(ending, claim):
    problem = parse(f"Rain correlates with wet grass. {ending}")
    assert problem.passage.names == ("Rain", "wet grass")
    assert problem.question.hypothesis == Hypothesis(claim, 0, 1)


@pytest.mark.parametrize(
    "sentence",
    [
        "The moon is made of cheese",
        "A causes C",
        "A is not strongly correlated with B",
        "A never correlates with B",
        "A correlates with B unless C",
        "A correlates with B in summer",
        "A correlates with A",
        "A ⊥ B | A",
        "A ⊥ B | C D",
        "A ⊥ B given C or D",
        "A ⊥ B given the rest",
        "A ⊥ B, given C, D ⊥ E",
        "A is conditionally independent of B",
        "A is marginally independent of B given C",
        "rain fails to correlate with mud",
        "rain doesnt correlate with mud",
        "rain ⊥ mud after sun",
        "rain correlates with sun\nsnow melts ice",
        "rain correlates with mud somewhat",
        "Nobody says rain correlates with mud",
        "I think rain correlates with mud",
    ],
)
def test_a_doubtful_sentence_is_quoted_and_never_guessed(sentence):
    with pytest.raises(ParseError) as error:
        parse(f"A correlates with sun. {sentence}. B ⊥ sun. Hypothesis: A causes B.")
    assert f'"{sentence.splitlines()[-1]}"' in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no hypothesis"),
        ("A ⊥ B.", "no hypothesis"),
        ("A causes B.", "no premise"),
        ("A ⊥ B. Hypothesis: A causes B. B causes A.", "follows the hypothesis"),
        ("A ⊥ B. Hypothesis: A does not cause B.", "Cannot read"),
        ("A ⊥ B. Hypothesis: A may cause B.", "Cannot read"),
        ("rain ⊥ mud. Hypothesis: rian causes mud.", "may be the same variable"),
        ("rain ⊥ mud. rian ⊥ sun. Hypothesis: sun causes mud.", "may be the same variable"),
        ("sale ⊥ mud. Sales ⊥ sun. Hypothesis: sun causes mud.", "may be the same variable"),
        ("Variables: A, B. A ⊥ C. A causes B.", "not one of the premise's variables"),
        ("Variables: A, B. A causes C.", "not one of the premise's variables"),
        ("Variables: A, A. A causes B.", "twice"),
        ("There are 3 variables, A and B. A causes B.", "speaks of 3 variables"),
        ("Variables: A, B. Variables: C, D. A causes B.", "second premise"),
    ],
)
def test_malformed_problems(text, message):
    with pytest.raises(ParseError, match=message):
        parse(text)


def test_declared_names_may_be_anything_but_keywords():
    problem = parse("Variables: x, X, time in bed, bed. x ⊥ X | time in bed. bed causes X.")
    assert problem.passage.lines[0].variables == (0, 1, 2)


@pytest.mark.parametrize(
    "text",
    ["A" * (MAX_CHARACTERS + 1), "".join(f"X{n} ⊥ Y. " for n in range(99)) + "Y causes X1"],
    ids=["characters", "names"],
)
def test_too_much_is_refused(text):
    with pytest.raises(LimitError, match="limit"):
        parse(text)


SEEDS = [
    "Premise: Suppose there is a closed system of 3 variables, A, B and C. All the statistical "
    "relations among these 3 variables are as follows: A correlates with C. However, A and B are "
    "independent given C.\nHypothesis: A directly causes C.",
    "1. rain ⊥ café use | {X1, X2}, X1 isn't correlated with rain\n2. X1 ⊥ X2\nDoes rain cause X1?",
]
NOISE = [*KEYWORDS, *".,;:|(){}?\n\\-'⊥→ſİ\0\u0301\ud800٣", "{0}", "Hypothesis:", "none", "7", "D"]


def test_fuzzed_text_is_refused_in_one_line_or_read_without_loss():
    rng, read = Random(0), 0
    for _ in range(1000):
        tokens = re.findall(r"\w+|\W", rng.choice(SEEDS))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(tokens))
            tokens[at : at + rng.randint(0, 2)] = rng.choices(NOISE + tokens, k=rng.randint(0, 2))
        text = "".join(tokens)
        try:
            problem = parse(text)
        except InputError as error:
            assert str(error).isprintable()
        else:
            read += 1
            same = problem.text.lower().split() == text.lower().split()
            assert same or problem.passage.is_restated
    assert 40 < read < 960


@pytest.mark.parametrize(
    "unit",
    [
        *("A ⊥ B, ", "A ⊥ B and ", "A, ", "A ⊥ B\n", "A ⊥ B: ", "A.B", "1. "),
        *("A offers clues to B, ", "if you know A, ", "(A ⊥ B) and "),
        *("We know that A ⊥ B. ", "A ⊥ B, but not given C; ", "- A and B,\nwe know, correlate\n"),
    ],
)
def test_work_grows_linearly(unit, monkeypatch):
    """Counts the characters handed to the table and to the reader of prose, and their steps."""
    work = Counter()

    def count(module, name, size=len):
        function = getattr(module, name)
        counted = lambda *given: work.update({name: size(given[0])}) or function(*given)  # noqa: E731
        monkeypatch.setattr(module, name, counted)

    count(sentences, "read_sentence")
    count(typed, "sentences_in")
    count(typed, "_said")
    count(matching, "_extend", lambda found: 1)

    def work_for(repeats):
        work.clear()
        with pytest.raises(ParseError):
            parse(f"{unit * repeats}⊥ ⊥ Hypothesis: A causes B")
        assert work["read_sentence"]
        assert work["sentences_in"]
        return work.total()

    short = work_for(100)
    assert work_for(1000) <= 11 * short
