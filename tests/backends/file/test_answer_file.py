"""Files of answers: their formats, and which column gives the answer."""

import gzip
import json
from pathlib import Path

import pandas as pd
import pytest

import causeprobe
from causeprobe.backends.base import ItemText
from causeprobe.backends.file.answers import AnswerFile
from causeprobe.backends.file.matching import Matching
from causeprobe.backends.function import ask_function
from causeprobe.core.errors import InputError
from causeprobe.data.files.columns import ReadOptions
from tests.families import ENTAILMENT, PAIR, TASKS
from tests.sample_rows import TEXTS, load, rows, save

QUESTIONS = [ItemText(str(id), text) for id, text in enumerate(TEXTS[:3])]
REPLIES = ["Yes, voilà; it follows.", "No", ""]
FRAME = pd.DataFrame({"id": [0, 1, 2], "response": REPLIES, "score": [0.75, 0.25, None]})


def predictions(path, task=ENTAILMENT.task, questions=QUESTIONS, **settings):
    file = AnswerFile(path, **settings)
    found = Matching(file.answers, {"original": questions}, is_sample=False).found["original"]
    return [file.prediction(answer, task) for answer in found]


def answer_in(tmp_path, row, task=ENTAILMENT.task, **settings):
    path = save(tmp_path / "answers.jsonl", [{"id": 0} | row])
    return predictions(path, task, **settings)[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", FRAME.to_csv()),
        ("a.csv", FRAME.to_csv(sep=";", decimal=",", index=False)),
        ("a.csv", f"\ufeffMy answers\r\n\r\n{FRAME.to_csv(index=False)},,\n"),
        ("a.csv", FRAME.rename(columns=str.upper).to_csv().replace("0.75", "75%")),
        ("a.csv", FRAME.astype({"id": float}).assign(probe="Original").to_csv()),
        ("a.txt", FRAME.to_csv(sep="\t")),
        ("a.txt", FRAME.to_json(orient="records", lines=True)),
        ("a.out", FRAME.to_json(orient="records", lines=True)),
        ("a.json", FRAME.to_json()),
        ("a.json", f'{{"answers": {FRAME.to_json(orient="records", indent=1)}}}'),
        ("a.csv.gz", gzip.compress(FRAME.to_csv().encode(), mtime=0)),
        ("a.parquet", FRAME.astype({"id": float}).to_parquet()),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_answers_may_be_saved_in_any_form_that_items_may(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert [(p.answer, p.response, p.probabilities) for p in predictions(path)] == [
        (1, REPLIES[0], (0.25, 0.75)),
        (0, "No", (0.75, 0.25)),
        (None, "", None),
    ]


def test_answers_may_be_a_workbook_in_which_a_gap_keeps_its_place(tmp_path):
    FRAME.to_excel(tmp_path / "a.xlsx", startrow=2)
    assert [(p.answer, p.probabilities) for p in predictions(tmp_path / "a.xlsx")] == [
        (1, (0.25, 0.75)),
        (0, (0.75, 0.25)),
        (None, None),
    ]
    pd.DataFrame({"prediction": [1, None, 0]}).to_excel(tmp_path / "b.xlsx", index=False)
    assert [p.answer for p in predictions(tmp_path / "b.xlsx")] == [1, None, 0]
    with pytest.raises(InputError, match=r"save or export it as Excel \(.xlsx\)"):
        AnswerFile(tmp_path / "a.ods")


@pytest.mark.parametrize("named", ["cp1252", "utf-16"])
def test_the_named_encoding_is_for_a_file_that_is_not_utf_8(tmp_path, named):
    path = tmp_path / "answers.csv"
    for encoding in ("utf-8", named):
        FRAME.to_csv(path, encoding=encoding)
        assert predictions(path, options=ReadOptions(encoding=named))[0].response == REPLIES[0]
    with pytest.raises(InputError, match="--encoding"):
        AnswerFile(path)


@pytest.mark.parametrize(
    ("name", "text", "answers"),
    [
        ("a.csv", 'response\nYes\n""\nNo\n', [1, None, 0]),
        ("a.csv", "prediction,score\n1,\n,\n0,\n", [1, None, 0]),
        ("a.csv", "prediction,score\n1,\n1,\n0,\n,\n", [1, 1, 0]),
        ("a.tsv", "response\nYes, it does\nNo, it does not\nNo\n", [1, 0, 0]),
        ("a.jsonl", '{"prediction": [0.2, 0.8]}\n' * 3, [1, 1, 1]),
    ],
)
def test_rows_without_ids_keep_their_places(tmp_path, name, text, answers):
    (tmp_path / name).write_text(text)
    assert [p.answer for p in predictions(tmp_path / name)] == answers


@pytest.mark.parametrize(
    ("stated", "answer"),
    [(0, 0), (False, 0), ("0", 0), ("no", 0), (0.1, 0), (None, 1), ("", 1), ("NA", 1), (-1, 1)],
)
@pytest.mark.parametrize("pattern", [None, r"is (\w+)"])
def test_a_stated_prediction_outranks_the_response(tmp_path, stated, answer, pattern):
    row = {"prediction": stated, "response": "The answer is yes."}
    found = answer_in(tmp_path, row, pattern=pattern)
    assert (found.answer, found.response) == (answer, row["response"])


def test_a_score_that_is_no_number_is_reported(tmp_path, caplog):
    assert answer_in(tmp_path, {"prediction": 1, "score": "about 0.9"}).probabilities is None
    assert "about 0.9" in caplog.text


def test_the_pair_task_takes_class_names_and_gaps(tmp_path):
    rows = [{"prediction": "BIDIR", "response": "CAUSE"}, {"prediction": 3.0}, {"prediction": None}]
    assert [answer_in(tmp_path, row, PAIR.task).answer for row in rows] == [2, 3, None]


def test_a_run_scores_the_same_again_unless_a_pattern_reads_it_anew(command):
    replies = ["=> yes", "Answer: No", "=> yes\nAnswer: No", "~ no"]
    items = {"data": save(Path("items.csv"), rows()), "probes": "original", "name": "m"}

    def answers(model, out, **settings):
        causeprobe.evaluate(model, out, **items, **settings)
        lines = load(Path(out, "predictions.jsonl"))
        return [line["prediction"] for line in lines if line["model"] == "m"]

    assert answers(lambda _: replies, "one", answer_pattern=r"=> (\w+)") == [1, None, 1, None]
    assert answers("file:one/predictions.jsonl", "two") == [1, None, 1, None]
    anew = answers("file:one/predictions.jsonl", "three", answer_pattern=r"[:~] (\w+)")
    assert anew == [None, 0, 0, 0]


@pytest.mark.parametrize(("stated", "found"), [((2, "2", 2.0), 2), ((None, 1), 1), ((None,), None)])
def test_the_test_set_is_the_one_that_the_rows_state(tmp_path, stated, found):
    path = save(tmp_path / "a.jsonl", [{"prediction": 1, "test_set": value} for value in stated])
    assert AnswerFile(path).test_set == found


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([{"prediction": 1, "test_set": 1}, {"prediction": 1, "test_set": 2}], "Row 1 .* set 2"),
        ([{"prediction": 1, "test_set": "new"}], "no test_set"),
        ([{"prediction": 1}, {"reply": "Yes"}], 'Row 1 .* no "response" .* "reply"'),
        ([], "holds no answers"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        _ = AnswerFile(save(tmp_path / "a.jsonl", lines)).test_set


def test_the_shared_case_with_semicolons_equals_one_with_commas(shared_cases, tmp_path):
    path = shared_cases / "answers-semicolons.csv"
    commas = save(tmp_path / "commas.csv", load(path, delimiter=";"))
    questions = [ItemText(str(id), TEXTS[0]) for id in range(11)]
    found = predictions(path, questions=questions)
    assert found == predictions(commas, questions=questions)
    assert [p.answer for p in found] == [1] * 4 + [0] * 7


@pytest.mark.parametrize("dtype", [object, float, "Int64"])
@pytest.mark.parametrize("task", TASKS)
def test_none_stays_no_answer_in_a_data_frame(dtype, task):
    predictions = ask_function(lambda _: pd.Series([1, None], dtype=dtype), TEXTS[:2], task)
    assert [p.answer for p in predictions] == [1, None]


@pytest.mark.parametrize("reply", ["1,200", "50%", "-1", -1, "12", 12])
@pytest.mark.parametrize("column", ["response", "prediction", "mine"])
def test_an_open_task_gets_a_stored_number_as_it_was_written(tmp_path, column, reply):
    options = ReadOptions(response_column=column if column == "mine" else None)
    found = answer_in(tmp_path, {column: reply}, causeprobe.Task("sum", ()), options=options)
    assert found.response == str(reply)


def test_a_functions_none_is_no_answer_in_the_pair_task(command):
    def half(texts):
        return pd.Series([None if k % 2 else 2 for k in range(len(texts))])

    causeprobe.evaluate(half, "run", task="pair", variables=4, limit=10, probes="original")

    scores = json.loads(Path("run/results.json").read_text())["models"]["half"]["probes"]
    lines = [line for line in load(Path("run/predictions.jsonl")) if line["model"] == "half"]
    given = [line["prediction"] for line in lines]
    assert set(given) == {"BIDIR", None}
    assert scores["original"]["no_answer"] == given.count(None)
    right = sum(line["prediction"] == line["label"] for line in lines)
    assert scores["original"]["accuracy"] == pytest.approx(right / len(lines))
