"""Fills the template, and holds the finished page."""

from datetime import date
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, overload

from pandas_mastery import __version__
from pandas_mastery.decisions.outcomes import DOUBT
from pandas_mastery.errors import MasteryError, require_number, show
from pandas_mastery.reading.record import Record
from pandas_mastery.reporting import wording
from pandas_mastery.reporting.findings import MOST_LISTED, Brief
from pandas_mastery.reporting.groups import SMALLEST_SHOWN
from pandas_mastery.reporting.parts import Part
from pandas_mastery.reporting.sources import SOURCES

if TYPE_CHECKING:
    import jinja2

_MOST_TESTS = 50


class Report:
    """A finished page. It shows in a notebook, and `to_html` gives or saves it."""

    def __init__(self, title: str, body: str) -> None:
        self.title, self._body = title, body

    @overload
    def to_html(self, path: None = None) -> str: ...
    @overload
    def to_html(self, path: str | PathLike[str]) -> None: ...
    def to_html(self, path: str | PathLike[str] | None = None) -> str | None:
        """Return the page as text or, given a path, save it there in UTF-8."""
        page = _templates().get_template("page.html").render(title=self.title, body=self._body)
        if path is None:
            return page
        Path(path).expanduser().write_text(page, encoding="utf-8", errors="replace")
        return None

    def _repr_html_(self) -> str:
        return self._body

    def __repr__(self) -> str:
        return f'<Report {show(self.title)}. To read it, save it with .to_html("report.html")>'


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
    tests = [Part(exam, brief) for exam in record.exams]
    heading = title or "How far can these test results be trusted?"
    methods = dict.fromkeys(row["method"] for test in tests for row in test.rows)
    body = template.render(
        title=heading,
        tests=tests,
        brief=brief,
        doubt=DOUBT,
        most_listed=MOST_LISTED,
        smallest_shown=SMALLEST_SHOWN,
        sources=[SOURCES[name] for name in methods],
        version=__version__,
        today=date.today(),
    )
    return Report(heading, body)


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
