"""The README's and the manual's examples run, and print what they show."""

import doctest
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery.reading import added_rows
from pandas_mastery.reading.inference import names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_page(page, monkeypatch):
    monkeypatch.chdir(ROOT / "tests/data/exports")
    text = re.sub(r"^```.*", "", page.read_text("utf-8"), flags=re.MULTILINE)
    given = {} if page.name == "README.md" else {"np": np, "pd": pd, "pm": pm}
    examples = doctest.DocTestParser().get_doctest(text, given, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert runner.run(examples).failed == 0


@pytest.mark.parametrize(
    ("arguments", "row"),
    [
        ([], r"Room 8 +25 +0\.44"),
        (["tests/data/exports/clean.csv", "4", "section"], r"Period 2 +6 +0\.50"),
    ],
)
def test_the_classrooms_example(arguments, row, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(sys, "argv", ["classrooms.py", *arguments])
    runpy.run_path("docs/examples/classrooms.py", run_name="__main__")
    assert re.search(row, capsys.readouterr().out)


def test_the_manual_prints_every_known_name_and_phrase():
    words = (ROOT / "docs/reading.md").read_text("utf-8").lower()
    text = " ".join(words.split())
    known = names.IDS | names.NAMES | names.BACKGROUND | added_rows.PHRASES
    assert [
        name for name in known if not re.search(rf"[|,\"] ?{name}\b|(or|called) {name}", text)
    ] == []
