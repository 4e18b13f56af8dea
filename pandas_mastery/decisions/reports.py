"""One page to hand over."""

from collections.abc import Hashable
from typing import Unpack

from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.rules import PassRule
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import Numbers, Reading
from pandas_mastery.reading.record import Readable, record_of
from pandas_mastery.reporting import Report


@public
def report(
    data: Readable,
    cut: Cut | Numbers | None = None,
    *,
    levels: Levels = None,
    title: str | None = None,
    students: bool | Hashable | list[Hashable] = False,
    rule: PassRule = None,
    retakes: int = 0,
    method: MethodName | None = None,
    true_cut: CutList = None,
    pool: bool | None = None,
    confidence: float = 0.95,
    **reading: Unpack[Reading],
) -> Report:
    """Write one page on the decisions, for a teacher, a principal or an accreditor.

    It gives the main figures in plain sentences, the levels, subtests and groups, the students to
    retest, the items to check, what was read, and the method. It needs the `report` extra.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or dict
        The passing score: points (``7``) or a share of the scale (``"70%"``). A dict gives one
        for each test or subtest.
    title : str, optional
        The page's heading.
    students : bool, label or list, default False
        List single students, by the names that were recognised or by these columns. By default
        the page names nobody, and leaves out groups and tests of under 5 students, whose figures
        would give them away.
    rule : str, int or dict, optional
        Lead with the one decision that is made of the subtests, as in `summary`.
    retakes : int, default 0
        Also say what so many more tries after a fail would do.
    levels, method, true_cut, pool : optional
        As in `summary`, with one method.
    confidence : float, default 0.95
        The level of the intervals.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    Report
        It shows in a notebook, and ``to_html(path)`` saves it as one file with no script or link.

    Examples
    --------
    >>> page = pm.datasets.simulated_district().mastery.report("70%", by="classroom")
    >>> "93 of 200 students" in page.to_html()
    True

    The page opens with those who passed, and goes on to how many of the decisions are right.
    """
    from pandas_mastery.reporting.findings import Brief
    from pandas_mastery.reporting.writing import write

    brief = Brief(cut, levels, true_cut, method, rule, pool, retakes, confidence, students)
    return write(record_of(data, reading), brief, title)
