"""Fills the templates."""

from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from pandas_mastery import __version__
from pandas_mastery.decisions.outcomes import DOUBT
from pandas_mastery.errors import MasteryError, require_flag, require_number, show
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.record import Record
from pandas_mastery.reporting import wording
from pandas_mastery.reporting.findings import MOST_LISTED, Brief
from pandas_mastery.reporting.groups import SMALLEST_SHOWN
from pandas_mastery.reporting.page import Report
from pandas_mastery.reporting.parts import Part
from pandas_mastery.reporting.sources import SOURCES

if TYPE_CHECKING:
    import jinja2

_MOST_TESTS = 50


def write(record: Record, brief: Brief, title: str | None) -> Report:
    template = _templates().get_template("report.html")
    require_number("confidence", brief.confidence)
    if not (title is None or isinstance(title, str)):
        raise MasteryError(f"title= takes text, not {show(title)}.")
    if len(record.exams) > _MOST_TESTS:
        raise MasteryError(
            f"A report has a part for each test, up to {_MOST_TESTS}, and there are "
            f"{len(record.exams):,}. Report on some of them, or use summary()."
        )
    if brief.pool is not None:
        require_flag("pool", brief.pool)
    tests = [Part(exam, brief) for exam in _can_be_shown(record.exams, brief)]
    heading = title or "How far can these test results be trusted?"
    methods = dict.fromkeys(row["method"] for test in tests for row in test.rows)
    body = template.render(
        title=heading,
        tests=tests,
        n_hidden_tests=len(record.exams) - len(tests),
        brief=brief,
        doubt=DOUBT,
        most_listed=MOST_LISTED,
        smallest_shown=SMALLEST_SHOWN,
        sources=[SOURCES[name] for name in methods],
        version=__version__,
        today=date.today(),
    )
    page = _templates().get_template("page.html").render(title=heading, body=body)
    return Report(heading, body, page)


def _can_be_shown(exams: list[Exam], brief: Brief) -> list[Exam]:
    """A test's name can point to its few students, as a group's does."""
    if brief.lists_students or not exams[0].labels:
        return exams
    if shown := [exam for exam in exams if exam.head_count.sum() >= SMALLEST_SHOWN]:
        return shown
    raise MasteryError(
        f"Every test has under {SMALLEST_SHOWN} students, whose results the page would give away. "
        "To show them all the same, pass students=True."
    )


@cache
def _templates() -> "jinja2.Environment":
    try:
        import jinja2
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise ImportError(
            "The report needs Jinja2 and matplotlib, which are the `report` extra of "
            "pandas-mastery. Install them with: pip install jinja2 matplotlib"
        ) from error
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= wording.FILTERS
    environment.tests["known"] = wording.is_known
    return environment
