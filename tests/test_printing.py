"""Tables and figures on paper."""

import io
import re
import shutil
import warnings

import docx
import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image

from cervibench.claims import Claims
from cervibench.errors import InputError
from cervibench.evaluate.estimates import Estimate
from cervibench.figures import charts, fonts
from cervibench.figures.latex import latex_table
from cervibench.figures.saving import NO_FONT, save_figure
from cervibench.figures.table import cell_of, p_cell, table_of
from cervibench.report.manuscript import markdown, tex, word
from cervibench.report.manuscript.keeping import write_documents
from cervibench.report.manuscript.tables import Captioned
from cervibench.workflow.ownership import adoptable
from documents import as_article, compiled, needs_latex

AWKWARD = [
    r"\input{x} & 5% #1 $a_b^c$",
    "[x] *y* <b>z</b> ~|",
    "W" * 90,
    "a\x07b\nc",
    "é ü — “q” ≥ 3",
    "_a_ `b` ![c](d)",
]
needs_chinese = pytest.mark.skipif(bool(fonts.cover(frozenset("高度")).missing), reason="needs a Chinese font")


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows, words = int(rng.choice([0, 1, 7, 130])), [*AWKWARD, "MEAN", "a", "minimum", "classification", "woman"]

    def text():
        return " ".join(rng.choice(words, rng.integers(1, 4)))

    kinds = [text, lambda: Estimate(*rng.normal(size=3)), lambda: rng.normal() * 10.0 ** rng.integers(-5, 7)]
    chosen = [text, text, *(kinds[at] for at in rng.integers(3, size=rng.choice([0, 3, 14])))]
    columns = {f"{text()} {at}": [make() for _ in range(rows)] for at, make in enumerate(chosen)}
    return table_of(columns, [rng.choice(["", "one", "one; two"]) for _ in range(rows)], keys=1 + seed % 2)


@needs_latex
@pytest.mark.parametrize("options", ["10pt", "12pt,a4paper"])
def test_any_table_fits_the_page(tmp_path, options):
    tables = [latex_table(random_table(seed), " ".join(AWKWARD), AWKWARD) for seed in range(10)]
    compiled(tmp_path, as_article(tables, options))


def test_a_table_that_is_cut_keeps_every_cell():
    columns = {f"c{column}": [f"r{row}c{column}x" for row in range(60)] for column in range(16)}
    table = table_of(columns)
    in_word = docx.Document(io.BytesIO(word.document([Captioned("results", table, "", ())]))).tables
    texts = [
        latex_table(table, "", ()),
        " ".join(cell.text for each in in_word for row in each.rows for cell in row.cells),
    ]
    for text in texts:
        assert set(re.findall(r"r\d+c\d+x", text)) == {cell for cells in columns.values() for cell in cells}
    assert len(in_word) > 1 and all(sum(column.width.cm for column in each.columns) < 17.01 for each in in_word)


def test_word_takes_any_label_and_gives_the_same_bytes():
    tables = [Captioned("results", table_of({"label": [*AWKWARD, "高度"]}), AWKWARD[3], ("a mark",))]
    content = word.document(tables)
    opened = docx.Document(io.BytesIO(content))
    assert [cell.text for cell in opened.tables[0].columns[0].cells][1:4] == AWKWARD[:3]
    assert "a mark" in opened.paragraphs[-1].text and content == word.document(tables)


@needs_latex
@needs_chinese
@pytest.mark.parametrize("engine", ["pdflatex", pytest.param("lualatex", marks=pytest.mark.slow)])
def test_other_scripts_compile(tmp_path, engine):
    if not shutil.which(engine):
        pytest.skip(f"needs {engine} on PATH")
    table = table_of({"label": ["高度病变", "Норма", "χαμηλό", "Łódź ąę"], "images": [1, 2, 3, 4]})
    compiled(tmp_path, tex.document([Captioned("patients", table, "高度", ())]), engine)


@needs_chinese
def test_a_figure_has_the_glyphs_of_any_script(tmp_path):
    pictures = []
    for label in ("高度", "低级"):
        figure, (axes,) = charts.panels(1, 1, 2, 2)
        axes.set_xticks([0], [f"{label} Норма"])
        with warnings.catch_warnings(action="error"):  # Matplotlib warns of a missing glyph
            save_figure(figure, [tmp_path / "a.png", tmp_path / "a.pdf"], dpi=60)
        pictures.append(np.array(Image.open(tmp_path / "a.png")))
    assert not np.array_equal(*pictures)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_figure_says_so_if_no_font_has_a_glyph(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    figure, (axes,) = charts.panels(1, 1, 8, 2)
    axes.set_title("龘")
    save_figure(figure, [tmp_path / "a.png"], dpi=30)
    assert NO_FONT in figure.get_supxlabel()


def test_numbers_that_cannot_be_printed_stand_in_words():
    assert [cell_of(value).text for value in (np.inf, np.nan, -1e-12, 0.00004)] == [
        "unbounded",
        "undefined",
        "0.000",
        "0.00004",
    ]
    assert [p_cell(p).text for p in (0.0, 0.0004, 0.0123)] == ["< 0.001", "< 0.001", "0.012"]


@pytest.mark.parametrize("label", AWKWARD[:2] + AWKWARD[-1:] + ["a_b &amp; c"])
def test_a_label_stays_text_in_markdown(label):
    (_, inline, _) = MarkdownIt("js-default").parse(markdown.plain(f"Of {label}."))
    assert [(each.type, each.content) for each in inline.children] == [("text", f"Of {label}.")]


def test_an_authors_changes_are_kept(tmp_path):
    path = tmp_path / "methods.md"

    def write(content):
        write_documents({path: content}, Claims(tmp_path, tmp_path / "claims.json"), tmp_path / "record.json")
        return {each.name: each.read_bytes() for each in tmp_path.glob("*.md")}

    path.write_bytes(b"theirs")
    with pytest.raises(InputError, match="did not write"):
        write(b"one")
    path.unlink()
    assert write(b"one") == {"methods.md": b"one"} and write(b"two") == {"methods.md": b"two"}
    for edit in (b"mine", b"mine again"):
        path.write_bytes(edit)
        files = write(b"two")
    assert files == {"methods.md": b"two", "methods.edited-1.md": b"mine", "methods.edited-2.md": b"mine again"}


def test_a_manuscript_in_a_folder_of_the_first_release_is_the_users(tmp_path):
    for name in ("logs/samples/mine.log", "manuscript/methods.md", "manuscript/figures/a.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert adoptable(tmp_path) == ["logs/samples/mine.log"]
