import base64
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
import pandas_mastery.dask
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.reporting import parts, wording, writing
from pandas_mastery.reporting.pictures import picture
from pandas_mastery.reporting.sources import SOURCES

SUBTESTS = {"first": "q0[1-6]", "second": "q0[7-9]|q1"}


class Page(HTMLParser):
    """What a reader sees."""

    def __init__(self, report):
        super().__init__()
        self.tags, self.rows, self.images, self.text = [], [], [], ""
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", report.to_html()))
        self.text = " ".join(self.text.split())
        self.rows = [[" ".join(cell.split()) for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
        elif tag == "img":
            self.images.append(dict(attributes)["src"])

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")

    def handle_data(self, data):
        self.text += data
        if self.tags.count("tr") > self.tags.count("/tr") and self.rows[-1]:
            self.rows[-1][-1] += data

    def row(self, name):
        return next(row[1:] for row in self.rows if row[0] == name)


@pytest.fixture(autouse=True)
def _no_pictures(monkeypatch):
    """Drawing takes most of a report's time, so only the tests of the pictures do it."""
    monkeypatch.setattr(parts, "picture", lambda *_: None)


@pytest.fixture
def named(district):
    return district.assign(name=[f"Pupil {number:03}" for number in range(len(district))])


def test_the_page_says_what_the_tables_say(district):
    page = Page(district.mastery.report(8, by="classroom"))
    whole = district.mastery.summary(8, confidence=0.95).iloc[0]
    assert f"{(district['total'] >= 8).sum()} of 120 students" in page.text
    assert f"{whole['accuracy']:.0%}got the right decision" in page.text
    assert f"{100 * whole['accuracy_low']:.0f}\N{EN DASH}{whole['accuracy_high']:.0%}" in page.text
    assert f"about {120 * whole['false_pass']:.0f} students" in page.text
    n_doubtful = (district.mastery.classify(8)["p_correct"] < 0.8).sum()
    assert f"{n_doubtful} students have a result" in page.text
    for room, row in district.mastery.summary(8, by="classroom").iterrows():
        shown = [cell.split()[0] for cell in page.row(room)]
        assert shown == ["30", *(f"{row[c]:.0%}" for c in ("pass_rate", "accuracy", "consistency"))]


def test_levels_by_group(district):
    levels = {"basic": 6, "advanced": 10}
    page = Page(district.groupby("classroom", as_index=False).mastery.report(levels=levels))
    room = district.loc[district["classroom"] == "Room 3", "total"]
    shares = np.bincount(np.digitize(room, [6, 10])) / 30
    assert page.row("Room 3")[1:4] == [f"{share:.0%}" for share in shares]
    assert page.row("basic")[2] == f"{district.mastery.by_level(levels)['accuracy']['basic']:.0%}"


def test_students_are_named_only_when_asked_for(named):
    assert "Pupil" not in named.mastery.report(4, subtests=SUBTESTS).to_html()
    assert "Pupil" not in named.mastery.report(8).to_html()
    doubtful = named.mastery.classify(8).query("p_correct < 0.8")["name"]
    assert set(re.findall(r"Pupil \d+", named.mastery.report(8, students=True).to_html())) == set(
        doubtful
    )


def test_a_row_that_was_left_out_names_nobody(named):
    frame = named.filter(regex="name|^q").astype(object)
    frame.iloc[3, :-1] = "EX"
    assert "Pupil" not in frame.mastery.report(8).to_html()


def test_the_grid_has_each_students_subtests(named):
    test = named.head(40).mastery.read(subtests=SUBTESTS)
    page, table = Page(test.report(4, students="name")), test.classify(4)
    for name, rows in table.groupby("name"):
        cells = zip(rows["decision"], rows["p_correct"], rows["points"], strict=True)
        assert page.row(name) == [f"{d}{'?' * (p < 0.8)} {x:.0f}" for d, p, x in cells]


def test_a_rule_leads_and_retakes_follow(district):
    test = district.mastery.read(subtests=SUBTESTS)
    for rule, cut in (("all", 4), ("total", 8), ({"first": 1, "second": 3}, "60%")):
        page = Page(test.report(cut, rule=rule, retakes=2))
        for tries, retakes in (("One try", 0), ("Up to 3 tries", 2)):
            row = district.mastery.summary(cut, rule=rule, retakes=retakes, subtests=SUBTESTS)
            assert page.row(tries)[:2] == [
                f"{row[c].item():.0%}" for c in ("pass_rate", "accuracy")
            ]


def test_small_groups_are_counted_and_not_shown(district):
    frame = district.iloc[:93]
    page = Page(frame.mastery.report(8, by="classroom"))
    assert "Room 4" not in page.text
    # With one hidden, its results would be the overall ones less the rest.
    assert "2 groups with 33 students" in page.text
    pair = frame.assign(classroom=[*frame["classroom"][:87], *"xxxyyy"])
    assert "2 groups with 6 students" in Page(pair.mastery.report(8, by="classroom")).text
    assert Page(frame.mastery.report(8, by="classroom", students=True)).row("Room 4 a")[0] == "3"


def test_a_miskeyed_item_comes_before_the_figures():
    marks = pm.datasets.simulated_district().filter(regex="^q")
    assert "answer key" not in Page(marks.mastery.report(14)).text
    text = Page(marks.assign(q07=1 - marks["q07"]).mastery.report(14)).text
    assert 0 < text.index("Check the answer key first. q07") < text.index("passed")


def test_labels_stay_text_in_the_page_and_in_its_pictures(named, monkeypatch):
    monkeypatch.setattr(parts, "picture", picture)
    label = "<b>&{{ 7 }}$x$\x07数"
    frame = named.assign(classroom=label + named["classroom"], name=label + named["name"])
    frame = frame.rename(columns={"q01": f"q01{label}", "classroom": label})
    report = frame.mastery.report(
        levels={label: 8}, items="^q", by=label, title=label, students=True
    )
    page = Page(report)
    assert not {"script", "a", "link", "iframe"} & set(page.tags)
    assert "<b>&" not in report.to_html()
    assert "://" not in report.to_html()
    assert page.row(f"{label}Room 1")[0] == "30"
    drawn = [base64.b64decode(image.partition("base64,")[2]) for image in page.images]
    texts = ["".join(ElementTree.fromstring(svg).itertext()) for svg in drawn]
    assert len(texts) == 3
    assert any("<b>&{{ 7 }}$x$ 数Room 1" in text for text in texts)


def test_dask_gives_the_same_page(district):
    asked = {"cut": 8, "by": "classroom", "sample_weight": "w", "test": "form"}
    frame = district.assign(w=district.index % 3 + 1.0, form=np.where(district.index % 2, "A", "B"))
    on_dask = dd.from_pandas(frame, 3).mastery.report(**asked)
    assert Page(on_dask).text == Page(frame.mastery.report(**asked)).text


@pytest.mark.parametrize(
    ("frame", "asked", "words"),
    [
        (
            pd.DataFrame({"q1": [1, 0, 1], "q2": [1, 0, 0], "q3": [1, 1, 0]}),
            {"cut": 2},
            "too little",
        ),
        (
            pd.DataFrame({"x": [7]}),
            {"cut": 5, "score": "x", "n_items": 9},
            "one student is too few",
        ),
        (
            pd.DataFrame({"x": ["pass", "fail"] * 6, "y": ["pass", "fail", "fail"] * 4}),
            {"forms": ["x", "y"]},
            "Swaminathan",
        ),
        (
            pd.DataFrame({"theta": np.linspace(-2, 2, 50), "se": 0.3}),
            {"cut": 0.5, "score": "theta", "se": "se"},
            "Rudner, L. M.",
        ),
    ],
)
def test_whatever_has_no_figure_is_explained(frame, asked, words):
    text = Page(frame.mastery.report(**asked)).text
    assert words in text
    assert not re.search(r"\b(nan|inf|None)\b(?!:)", text)


def test_a_test_that_has_not_been_given(items):
    text = Page(pm.from_parameters(items.mastery.calibrate()).report(8)).text
    assert "A forecast" in text
    assert "Lee, W.-C. (2010)" in text
    assert "nan" not in text.split()


def test_the_reliability_of_all_follows_from_that_of_each_group(district):
    stated = dict(zip(district["classroom"].unique(), [0.6, 0.7, 0.8, 0.9], strict=True))
    asked = {"score": "true_total", "max_score": 12, "reliability": stated, "by": "classroom"}
    variances = district.groupby("classroom")["true_total"].var(ddof=0)
    error = (variances * (1 - pd.Series(stated))).mean()
    expected = 1 - error / district["true_total"].var(ddof=0)
    assert Page(district.mastery.report(8, **asked)).row("Test")[2] == f"{expected:.2f}"


def test_every_method_has_a_source():
    assert set(SOURCES) == set(MethodName.__args__)


def test_rounding_claims_no_certainty():
    assert list(map(wording.percent, [0, 0.004, 0.5, 0.996, 1])) == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]
    assert (wording.chance(1), wording.score(100.0), wording.score(6.666)) == (
        ">99%",
        "100",
        "6.67",
    )


def test_the_saved_page_is_the_one_in_the_notebook(district, tmp_path):
    report = district.mastery.report(8, title="Brüche")
    report.to_html(tmp_path / "report.html")
    assert report._repr_html_() in (tmp_path / "report.html").read_text("utf-8")
    assert "<html" not in report._repr_html_()


def test_a_missing_extra_says_how_to_install_it(district, monkeypatch):
    writing._templates.cache_clear()
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(ImportError, match="pip install jinja2 matplotlib"):
        district.mastery.report(8)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "needs one cut"),
        ({"cut": [6, 8]}, "one cut and one method"),
        ({"cut": 8, "method": "all"}, "one cut and one method"),
        ({"cut": 8, "students": "nmae"}, "nmae"),
    ],
)
def test_refusals(named, asked, message):
    with pytest.raises(pm.MasteryError, match=message):
        named.mastery.report(**asked)


def test_a_test_of_a_few_students_is_not_shown(named):
    frame = named.assign(sitting=["makeup"] + ["main"] * 119)
    text = Page(frame.mastery.report(8, test="sitting")).text
    assert "makeup" not in text
    assert "leaves out 1 test" in text
    with pytest.raises(pm.MasteryError, match="students=True"):
        named.head(6).mastery.report(1, items="^q", test="name")


def test_no_naming_columns_name_nobody(named):
    assert "Pupil" not in Page(named.set_index("name").mastery.report(8, students=[])).text


@pytest.mark.parametrize("rule", ["all", "total", {"early": 1, "late": 2}], ids=str)
def test_groups_change_nothing_that_is_said_of_all_the_students(district, rule):
    asked = {"subtests": {"early": "^q0[1-6]", "late": "^q(0[7-9]|1)"}, "rule": rule}
    plain, grouped = (
        Page(district.mastery.report("60%", by=by, **asked)).text for by in (None, "classroom")
    )
    assert grouped.partition("By classroom")[0] == plain.partition("For a technical")[0]
