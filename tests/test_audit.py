"""The audit, against the arithmetic done by hand."""

import pandas as pd
import pytest

from cervibench.studies.audit import audit
from cervibench.studies.declaration import all_studies
from project import HOME

PUBLISHED = HOME / "config/published.csv"


def findings(published=PUBLISHED):
    return audit(published, {name: study.part("audit", "checks") for name, study in all_studies().items()})


def find(table, text):
    (row,) = table[table["claim"].str.contains(text, regex=False)].itertuples()
    return row


@pytest.mark.parametrize(
    ("text", "recomputed", "holds", "assumes"),
    [
        ("likelihood ratios", 0.9217 / 0.0108, False, True),
        ("headline accuracy", 0.9897, False, True),
        ("five metrics", 0.0150, False, False),
        ("share of images", 49 / 50, False, False),
        ("always answering", 55 / 60, False, False),
        ("counts over", 11, False, True),
        ("those of photographs", (256**2 - 1) / 6, False, True),
        ("areas under curves", 0.817, False, True),
        ("Table 3's accuracy", 0.9936, True, False),
    ],
)
def test_the_known_figures_are_recomputed(text, recomputed, holds, assumes):
    row = find(findings(), text)
    assert row.recomputed == pytest.approx(recomputed, rel=5e-3)
    assert (row.holds, bool(row.assumption)) == (holds, assumes)


def test_an_observation_is_one_row():
    table = findings()
    assert table["claim"].is_unique and table["finding"].is_unique
    assert "3 of 16 rows" in find(table, "Each accuracy of Table 1").finding


def test_a_verdict_follows_the_figures(tmp_path):
    figures = pd.read_csv(PUBLISHED)
    figures.loc[figures["metric"] == "p", "published"] = 0.015
    figures.loc[(figures["study"] == "anfis") & (figures["metric"] == "contrast"), "published"] = 50
    figures.to_csv(tmp_path / "published.csv", index=False)
    table = findings(tmp_path / "published.csv")
    assert find(table, "five metrics").holds and find(table, "those of photographs").holds
