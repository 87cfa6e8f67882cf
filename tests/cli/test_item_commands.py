import csv
import io
import json
import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from causeprobe.cli.main import run

TEXT = "A ⊥ B. A and B are correlated given C. Does A cause C?"


def give(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="latin-1"))


def test_solve_takes_an_argument_or_standard_input(capsys, monkeypatch):
    assert run(["solve", TEXT]) == 0
    assert capsys.readouterr().out.startswith("entailment (label 1)\n")
    give(monkeypatch, TEXT.encode("utf-8-sig"))
    assert run(["solve", "-", "--json"]) == 0
    solution = json.loads(capsys.readouterr().out)
    assert [solution[key] for key in ("verdict", "label", "counterexample")] == [
        "entailment",
        1,
        None,
    ]


@pytest.mark.parametrize(
    ("data", "message"), [(TEXT.encode("utf-16"), "not UTF-8"), (b"Cats purr.", '"Cats purr"')]
)
def test_solve_refuses_in_one_line(data, message, capsys, monkeypatch):
    give(monkeypatch, data)
    assert run(["solve", "-"]) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert message in output.err


def test_generate_writes_the_same_rows_in_each_format(tmp_path, capsys):
    for format in ("csv", "jsonl", "parquet"):
        assert (
            run(["generate", "--variables", "3", "--format", format, "--out", str(tmp_path)]) == 0
        )
    output = capsys.readouterr()
    assert "train.csv: " in output.out
    assert "test.jsonl is not from this run" in output.err
    rows = pq.read_table(tmp_path / "train.parquet").to_pylist()
    assert list(rows[0]) == [
        "input",
        "label",
        "num_variables",
        "template",
        "id",
        "verdict",
        "group",
    ]
    assert rows == list(map(json.loads, (tmp_path / "train.jsonl").read_text().splitlines()))
    with (tmp_path / "train.csv").open(newline="") as file:
        assert list(csv.DictReader(file)) == [{k: str(v) for k, v in row.items()} for row in rows]


def test_generate_gives_the_same_bytes_in_another_process(tmp_path):
    arguments = ["generate", "--variables", "4,8", "--size", "96", "--balance", "--out"]
    assert run([*arguments, str(tmp_path / "here")]) == 0
    subprocess.run(
        [sys.executable, "-m", "causeprobe", *arguments, tmp_path / "there"],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        check=True,
    )
    for name in ("train.csv", "dev.csv", "test.csv"):
        assert (tmp_path / "here" / name).read_bytes() == (tmp_path / "there" / name).read_bytes()


def test_pair_files_hold_both_labels(tmp_path):
    assert run([*"generate --task pair --size 30 --format jsonl --out".split(), str(tmp_path)]) == 0
    rows = list(map(json.loads, (tmp_path / "train.jsonl").read_text().splitlines()))
    assert {row["num_variables"] for row in rows} == {5, 6, 7}
    assert all(row["label"] == row["pair_label"].startswith("CAUSE") for row in rows)


def test_generate_leaves_a_users_own_file_alone(tmp_path):
    (tmp_path / "test.csv").write_text("mine,too\n1,2\n")
    assert run(["generate", "--variables", "3", "--out", str(tmp_path)]) == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine,too\n1,2\n"]
