import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from causeprobe.report.table_files import as_csv, as_latex, as_markdown
from causeprobe.report.tables import Number, Table

AWKWARD = r"[a]*b* | <script>x</script> `c` \input{d} $e$ 5% #1 f_g_ & ~^"


def table_of(text):
    rows = [[text, Number(-0.125, (-0.25, 0.5), "+.1%")], [text, Number(None)]]
    return Table(text, [text, "change"], rows)


def csv_rows(text):
    return list(csv.reader(io.StringIO(as_csv(table_of(text)), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_a_cell_that_would_start_a_formula_stays_text(text):
    assert [row[0] for row in csv_rows(text)] == [f"'{text}"] * 3


def test_csv_leaves_other_text_and_negative_numbers_as_they_are():
    text = 'a,"b"\n=c'
    assert csv_rows(text) == [
        [text, "change", "change_low", "change_high"],
        [text, "-0.125", "-0.25", "0.5"],
        [text, "", "", ""],
    ]


def test_markdown_is_read_back_as_the_same_text():
    tokens = MarkdownIt().enable("table").parse(as_markdown(table_of(f"{AWKWARD}\nmore")))
    cells = [[(c.type, c.content) for c in t.children] for t in tokens if t.type == "inline"]
    text = f"{AWKWARD} more"
    expected = [text, "change", text, "-12.5% [-25.0%, +50.0%]", text, "–", text]
    assert cells == [[("text", content)] for content in expected]


def test_latex_escapes_what_it_would_run():
    assert (
        r"{[}a]{*}b{*} \textbar{} \textless{}script\textgreater{}x\textless{}/script\textgreater{} "
        r"`c` \textbackslash{}input\{d\} \$e\$ 5\% \#1 f\_g\_ \& \textasciitilde{}"
        r"\textasciicircum{}\strut} & -- \\"
    ) in as_latex(table_of(AWKWARD))
    assert r"a & $-12.5\%$ {\scriptsize $[-25.0\%, +50.0\%]$} \\" in as_latex(table_of("a"))


def test_latex_compiles(tmp_path):
    found = ["kpsewhich", "adjustbox.sty"]
    if not shutil.which("pdflatex") or subprocess.run(found, capture_output=True).returncode:
        pytest.skip("pdflatex with adjustbox is not installed")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,adjustbox}\begin{document}"
        f"\n{as_latex(table_of(AWKWARD))}\\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
