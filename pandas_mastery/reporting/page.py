"""The finished page."""

from os import PathLike
from pathlib import Path
from typing import overload

from pandas_mastery.errors import show


class Report:
    """A finished page. It shows in a notebook, and `to_html` gives or saves it."""

    def __init__(self, title: str, body: str, page: str) -> None:
        self.title, self._body, self._page = title, body, page

    @overload
    def to_html(self, path: None = None) -> str: ...
    @overload
    def to_html(self, path: str | PathLike[str]) -> None: ...
    def to_html(self, path: str | PathLike[str] | None = None) -> str | None:
        """Return the page as text or, given a path, save it there in UTF-8."""
        if path is None:
            return self._page
        Path(path).expanduser().write_text(self._page, encoding="utf-8", errors="replace")
        return None

    def _repr_html_(self) -> str:
        return self._body

    def __repr__(self) -> str:
        return f'<Report {show(self.title)}. To read it, save it with .to_html("report.html")>'
