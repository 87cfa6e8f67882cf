"""Problems as people type them. The sentences are model-written."""

import re
from itertools import combinations
from random import Random

import pytest

from causeprobe.core.errors import InputError, ParseError
from causeprobe.core.items import Item
from causeprobe.core.text import split_text
from causeprobe.tasks.entailment.language.parser import parse
from causeprobe.tasks.entailment.language.typed.advice import FORMS
from causeprobe.tasks.entailment.language.typed.problem import read_typed
from causeprobe.tasks.entailment.language.wordings import (
    ASSERTIONS,
    GIVEN,
    ROWS,
    Relation,
)
from causeprobe.tasks.entailment.solution import solve
from causeprobe.text import matching
from tests.families import PROBES, apply_probe


def content(problem):
    """``A-B|C`` is an independence, ``A+B`` a dependence, ``A>B`` and ``A/B`` are experiments."""
    names, premise = [name.upper() for name in problem.passage.names], problem.passage.premise
    found = {f"{names[x]}{'/>'[changes]}{names[y]}" for x, y, changes in premise.experiments}
    for x, y, given, independent in premise.statements:
        rest = "".join(sorted(name for v, name in enumerate(names) if given >> v & 1))
        found.add("+-"[independent].join(sorted((names[x], names[y]))) + f"|{rest}" * bool(rest))
    return (found | {premise.scope, "hidden" * premise.hidden}) - {"open", ""}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$A \perp\!\!\!\perp B \mid \{C, D\}$, \(A \not\!\perp\!\!\!\perp C\)", "A-B|CD A+C"),
        (r"A \indep B; X_{1} ⊥̸ X₂ | A; A !⊥ X_1", "A-B X1+X2|A A+X1"),
        ("A ⊥ {B, C} | D", "A-B|D A-C|D"),
        ("Q2. vars: a b c\nThe only independence is a ⊥ b", "A-B closed"),
        ("Among A, B and C the only independences are: A ⊥ B; A ⊥ C", "A-B A-C closed"),
        ("A is unrelated to PM2.5. B depends on PM2.5", "A-PM2.5 B+PM2.5"),
        ("A ⊥ B holds, but A ⊥ B | C fails", "A-B A+B|C"),
        ("A and B are not independent given any set. A ⊥ C", "A+B A+B|C A-C"),
        ("1. Given A ⊥ B\n2. Suppose B corr C\n3. We know that A and C are too", "A-B B+C A+C"),
        ("Exercise time ⊥ A. B ⊥ exercise time", "A-EXERCISE_TIME B-EXERCISE_TIME"),
        (
            "Hours of sleep ⊥ C. A depends on B and hours of sleep",
            "C-HOURS_OF_SLEEP A+B A+HOURS_OF_SLEEP",
        ),
        ("Variables: A, B, pay after tax. We find A and pay after tax related", "A+PAY_AFTER_TAX"),
        ("P(A, B) = P(A) P(B) and P(A | B, C) ≠ P(A | C)", "A-B A+B|C"),
        ("I(A; B | C) = 0, corr(A, B) != 0", "A-B|C A+B"),
        ("Exercise 2.1 (5 points). Facts: (i) A ⊥ B (ii) B ⊥ C", "A-B B-C"),
        ("**Given:**\n* A ⊥ B\n* A is independent of C\n  given B", "A-B A-C|B"),
        ("Independent pairs:\n- A and B\n- A and C\nDependent pairs: (B, C)", "A-B A-C B+C"),
        ("A and B are marginally independent, but dependent given C", "A-B A+B|C"),
        ("A and B are independent, but not once C is known", "A-B A+B|C"),
        ("A is correlated with B. They become independent if we hold C fixed", "A+B A-B|C"),
        ("A ⊥ B, but conditioning on C makes them dependent", "A-B A+B|C"),
        ("A is independent of B, and both are associated with C", "A-B A+C B+C"),
        ("A correlates with B and C but not with D", "A+B A+C A-D"),
        ("A is not correlated with B or C", "A-B A-C"),
        ("A is not correlated with B, nor with C", "A-B A-C"),
        ("Neither A nor B is dependent on C", "A-C B-C"),
        ("A and B are correlated, as are B and C, but A and C aren't", "A+B B+C A-C"),
        ("A, B and C are pairwise dependent", "A+B A+C B+C"),
        ("A and B are correlated, even after adjusting for C", "A+B A+B|C"),
        ("The association between A and B vanishes within each level of C", "A+B A-B|C"),
        ("A and B are independent variables, and C depends on each of them", "A-B A+C B+C"),
        ("A is associated with C, and so is B", "A+C B+C"),
        ("A-B: independent, A-C: dependent", "A-B A+C"),
        ("A is correlated with B and with C", "A+B A+C"),
        ("Our CI tests give A ⊥ C | B. No other pair can be separated", "A-C|B A+B B+C compact"),
        ("A ⊥ C | B. No set makes any other pair independent", "A-C|B A+B B+C compact"),
        ("A ⊥ C. A and B are never independent", "A-C A+B A+B|C"),
        ("a) A ⊥ B b) A ⊥ C c) B ⊥ D | C", "A-B A-C B-D|C"),
        ("Dependent: (A, B), (A, C | B)", "A+B A+C|B"),
        ("C screens off A from B", "A-B|C"),
        ("There is a correlation between A and B, and no correlation between A and C", "A+B A-C"),
        ("Given C, A ⊥ B. Without conditioning, they are dependent", "A-B|C A+B"),
        ("A ⊥ B, but neither is independent of C", "A-B A+C B+C"),
        ("Let A and B be independent, and let C be dependent on each", "A-B A+C B+C"),
        ("There is an association between A and C, and between B and C", "A+C B+C"),
        ("Given C, A ⊥ B, though they are marginally dependent", "A-B|C A+B"),
        ("Given C, A ⊥ D and B ⊥ D; A ⊥ B", "A-D|C B-D|C A-B"),
        ("We find B ⊥ C | D, A, and B ⊥ D, given A", "B-C|AD B-D|A"),
        ("We find A ⊥ B given age and population", "A-B|AGEPOPULATION"),
        ("We find rain correlates with mud. rain ⊥ A. B ⊥ A", "MUD+RAIN A-RAIN A-B"),
        ("A doctor records age (A), bmi (B) and sex (C). age ⊥ C | bmi", "A-C|B"),
        ("Let A, B, C be variables such that A ⊥ B given the rest", "A-B|C"),
        ("Assuming faithfulness, A ⊥ B", "A-B"),
        ("Among A, B and C, A and B are dependent whatever we condition on", "A+B A+B|C"),
        ("A ⊥ C | B. All other pairs are dependent", "A-C|B A+B B+C"),
        ("A ⊥ C | B. Every other pair is dependent given any set", "A-C|B A+B B+C compact"),
        ("Nodes: A, B, C. All pairs are correlated except A and B", "A-B A+C B+C"),
        ("The only independence among A, B and C is A ⊥ C | B", "A-C|B closed"),
        ("A ⊥ B, and no other conditional independencies hold", "A-B closed"),
        ("Latent confounders cannot be ruled out. A ⊥ B", "A-B hidden"),
        ("We do not assume causal sufficiency. A ⊥ B", "A-B hidden"),
        ("There are no hidden variables or selection bias. A ⊥ B", "A-B"),
        ("Manipulating A affects B but not C", "A>B A/C"),
        ("do(B) has no effect on A or C", "B/A B/C"),
        ("When we intervene on A, B changes and C stays the same", "A>B A/C"),
    ],
)
def test_a_premise_says_what_a_reader_takes_it_to_say(text, expected):
    expected = {entry.replace("_", " ") for entry in expected.split()}
    assert content(parse(f"{text}. Does A cause B?")) == expected


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("Can we conclude that A → B? Explain your answer.", "direct"),
        ("Must there be an edge from A to B?", "direct"),
        ("True or false: B is a descendant of A.", "cause"),
        ("Prove or disprove that A affects B only through other variables", "indirect"),
        ("Assuming faithfulness, is B necessarily caused by A?", "cause"),
        ("Is the claim that A causes B true, false, or undetermined?", "cause"),
        ("Can it be established that A → B in the true graph?", "direct"),
        ("Would intervening on A change B?", "cause"),
        ("Does A cause B via C?", "mediated"),
        ("Is there a causal path of length at least 2 from A to B?", "mediated"),
        ("Does A drive B, either directly or via other variables?", "cause"),
        ("Do A and B have a child in common?", "common child"),
        ("Are A and B both caused by a third variable?", "common cause"),
        ("Is C a common effect of A and B?", "common effect"),
        ("Is C a collider?", "common effect"),
        ("Does A <- C -> B hold?", "common parent"),
        ("My tutor claims that A causes B only indirectly. Is that so?", "indirect"),
        ("Do A and B have an unobserved confounder?", "hidden cause"),
    ],
)
def test_a_question_is_a_claim(question, claim):
    solution = solve(f"A correlates with C. B correlates with C. {question}")
    assert (solution.claim, solution.about) == (claim, ["A", "B"])


@pytest.mark.parametrize(
    "text",
    [
        "Does A cause C, given that A ⊥ B and A depends on B given C?",
        "Does A cause C? We know that A ⊥ B, but not given C.",
        "If A and B are independent but dependent given C, must A cause C?",
    ],
)
def test_the_question_may_stand_anywhere(text):
    assert solve(text).verdict == "entailment"


@pytest.mark.parametrize(
    "sentence",
    [
        "A is not correlated with B and C",
        "A ⊥̸ {B, C}",
        "A, B and C are dependent",
        "A is independent of B or C",
        "Not all pairs are dependent",
        "If A ⊥ B, then B ⊥ C",
        "We do not know that A ⊥ C",
        "It is possible that A ⊥ C",
        "A and C are independent only given B",
        "P(A | B) = P(B)",
        "There are hidden confounders",
        "The graph is a chain",
        "We do not assume faithfulness",
        "Is A independent of C?",
        "Are these the only independences?",
        "Intervening on A does not change B and C",
        "Intervening on A may change B",
        "We find correlations among A, B and D",
        "Three connected variables: A, B and D",
        "A and B are not always independent",
        "The only independence we know is A ⊥ B",
        "There are no others",
        "A and B sound independent",
        "A and B are not both independent of C",
        "A and B are not completely dependent",
        "It is false that A ⊥ B and A ⊥ C",
        "It is false that A ⊥ B given any set",
        "Given C, A and B are independent, though they are correlated",
        "A ⊥ B | C, but they are dependent once we also condition on D",
        "A ⊥ B and A ⊥ C, and the same holds given D",
        "The partial correlation of A and B is zero",
        "C does not separate A, D from B",
        "Other than C, A and B are independent",
        "Surprisingly, A ⊥ B",
        "A student wrongly finds that A ⊥ B",
        "Three indpendent variables: A, B and D",
        "There is a third variable",
        "Show that A ⊥ C",
        "Smoking tends to be independent of B",
        "A ⊥ B, and C is not dependent on both",
        "A is independent of B and no others",
        "Pairwise independence holds",
        "There are no other relationships",
        "The only independence found so far is A ⊥ B",
        "A and B are independent unless we condition on C",
        "C depends on A and on B, which are independent",
        "A is correlated with B, independent of C",
        "A and B are independent, not given C",
        "A ⊥ B | C, and A is also independent of D",
        "A and B are still correlated",
        "Given C, A ⊥ B, but B correlates with D",
        "A ⊥ B and C ⊥ D, but they are dependent given E",
        "There may be hidden causes: none",
        "Case 2: A ⊥ B",
        "A ⊥ B, and A ⊥ C, both given D",
        "A and B are independent, and B and C are independent, given D",
    ],
)
def test_a_doubtful_sentence_is_quoted_with_a_way_to_reword(sentence):
    with pytest.raises(ParseError, match=r"use a known wording|Variables: ") as error:
        parse(
            f"We see that A and D are related. {sentence}{'.' * ('?' not in sentence)} A causes B."
        )
    assert sentence.rstrip("?").removeprefix("There may be hidden causes: ") in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X is indepedent of Y givn Z. Does X cause Y?", '"X is independent of Y given Z"'),
        ("We find A ⊥ B.\nHypothesis:\nA ⊥ C\nA causes B", 'read "A ⊥ C"'),
        ("A ⊥ B. Cats purr. Does A cause B?", '"Cats purr"; use a known'),
        ("A ⊥ B. Is it possible that A causes B?", "Ask the plain claim"),
        ("A ⊥ B. C ⊥ D. Is C a common cause of A and B?", "about three variables"),
        ("Given A, B, C and D are independent. Does A cause B?", "more than one way"),
        ("Nodes: A, B, C, D. A ⊥ B. All other pairs are dependent. A → C?", "in two ways"),
        ("No latents. There may be hidden causes. A ⊥ B. Does A cause B?", "keep one"),
        ("We have four variables. A ⊥ B. Does A cause B?", "speaks of 4 variables"),
        ("Let A be binary and B be binary. A ⊥ B. Does A cause B?", "second letter"),
        ("A causes B. A ⊥ C. Does B cause C?", "is a causal claim"),
        ("A ⊥ B. Does A cause B, directly or not?", "more than one way"),
        ("A ⊥ B. Does A cause B, i.e. is A a parent of B?", "Cannot read"),
        ("A ⊥ B | C. A and B are independent also given D. Does A cause B?", "Cannot read"),
        ("A ⊥ B. Is there some DAG where A → B?", "Cannot read"),
        ("A ⊥ B. Give an example where A causes B.", "Cannot read"),
        ("A ⊥ B and A ⊥ C. The same holds given D. Does A cause B?", "Cannot read"),
        ("We have nodes 1, 2, 3. X1 ⊥ X3. Does X1 cause X3?", "Cannot read"),
        ("A ⊥ B. No other independence tests were run. Does A cause B?", "Cannot read"),
        ("A ⊥ B. We know of no other independences. Does A cause B?", "Cannot read"),
        ("We find that A ⊥ B. Does A cause B? Does B cause A?", "one claim"),
        ("A ⊥ B. Does A cause B in some DAG?", "Cannot read"),
        ("A correlates with B? Hypothesis: A causes B.", "no causal claim"),
        ("Problem 1. A ⊥ B. Problem 2. A ⊥ C. Does A cause C?", "second problem"),
        ("A ⊥ B. True or false? B ⊥ C. A causes C.", "beside the claim"),
        ("There are no independences. A ⊥ B. Does A cause B?", "no other"),
        ("Nodes: A, B, C (assigned by lot). A ⊥ B. Does A cause C?", "Cannot read"),
        ("We have A, B and C (lottery). A ⊥ B. Does A cause C?", "more than a name"),
        ("Variables: A, B and some others. A ⊥ B. Does A cause B?", "no statement uses"),
        ("Smoking correlates with cancer. Does tobacco cause cancer?", "not one of the premise's"),
    ],
)
def test_what_is_unclear_is_named(text, message):
    with pytest.raises(ParseError, match=message):
        solve(text)


@pytest.mark.parametrize(
    "text",
    [
        "A correlates with B. Neither is independent of C. What causes B?",
        "A is independent of B, assuming C. A causes B.",
        "Surprisingly, A is independent of B. A causes B.",
        "Surprisingly, rain and mud are independent. Does rain cause mud?",
    ],
)
def test_a_word_of_the_sentence_is_not_taken_for_a_variable(text):
    with pytest.raises(ParseError):
        parse(text)


def test_every_suggested_form_is_understood():
    for form in FORMS:
        sentence = form.format(*"ABC")
        try:
            parse(f"Variables: A, B and C. {sentence}. Does A cause B?")
        except ParseError:
            assert parse(f"Variables: A, B and C. {sentence}.").question.hypothesis


def test_the_grammar_agrees_with_the_table_of_wordings():
    rng = Random(0)
    for row in (row for row in ROWS if isinstance(row, Relation)):
        given = rng.choice([False, True])
        statement = row.form.format("A", "B") + f" {rng.choice(GIVEN)} C and D" * given
        claim = rng.choice(ASSERTIONS).form.format("B", "A")
        by_table, typed = (read(f"{statement}. {claim}.") for read in (parse, read_typed))
        assert not by_table.passage.is_restated
        assert content(typed) == content(by_table), statement
        assert typed.question.hypothesis == by_table.question.hypothesis, claim


SEED = (
    "Let A, B, C, D be variables. We find that A and B are independent, but not given C; "
    "D is correlated with both A and C. Intervening on D does not change B. Does A cause C?"
)


def test_no_variable_and_no_denial_is_dropped():
    """A name or a "not" put in anywhere is refused, or changes the problem."""
    tokens, original = re.findall(r"\w+|\S", SEED), parse(SEED).text
    for at in range(len(tokens)):
        for extra in ("not", "no", "never", "maybe", "E", ", E", "and E"):
            try:
                problem = parse(" ".join([*tokens[:at], extra, *tokens[at:]]))
            except InputError as error:
                assert str(error).isprintable()
            else:
                assert problem.text != original, (at, extra)


def test_a_long_list_in_one_sentence_is_read():
    pairs = list(combinations("ABCDEFG", 2))
    listed = ", ".join(f"{x} is correlated with {y}" for x, y in pairs)
    assert len(content(parse(f"Our tests show that {listed}. Does A cause B?"))) == len(pairs)


def test_probes_leave_a_restated_problem_alone():
    item = Item(0, *split_text(SEED), 0)
    for name, probe in PROBES.items():
        (probed,) = apply_probe(probe, [item])
        assert probed.item.text == SEED and probed.facts.verdict, name


def test_probes_keep_the_words_of_sentences_that_state_one_fact_each():
    text = (
        "We have three variables: sun, rain and mud.\n1. We know that sun and rain are unrelated.\n"
        "2. Given mud, sun depends on rain.\nCan we conclude that rain causes mud?"
    )
    item = Item(0, *split_text(text), 1)
    assert parse(text).text == text
    for name, probe in PROBES.items():
        (probed,) = apply_probe(probe, [item])
        if probed.changed and probed.facts.verdict:
            assert solve(probed.item.text).verdict == probed.facts.verdict, name
    (renamed,) = apply_probe(PROBES["rename"], [item])
    assert renamed.item.text == text.replace("sun", "hfm").replace("rain", "izrm").replace(
        "mud", "nfw"
    )


@pytest.mark.parametrize(
    "unit", ["A, ", "A ⊥ B, ", "A ⊥ B | C, D, ", "we know that ", "(1) ", "the data show\n", "A "]
)
def test_work_is_in_proportion_to_a_sentence(unit, monkeypatch):
    steps, extend = [], matching._extend
    monkeypatch.setattr(matching, "_extend", lambda *args: steps.append(1) or extend(*args))
    text = f"{unit * (2_500 // len(unit))}⊥ ⊥. Does A cause B?"
    with pytest.raises(ParseError):
        parse(text)
    assert 0 < len(steps) < 400 * len(text)
