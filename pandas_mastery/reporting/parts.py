"""One test's part of the page: its findings, with their groups and pictures."""

from functools import cached_property

from pandas_mastery import plotting
from pandas_mastery.plotting.grouped import draw_groups
from pandas_mastery.plotting.individuals import draw_students
from pandas_mastery.plotting.mastery_grid import draw_grid
from pandas_mastery.reporting.findings import Findings
from pandas_mastery.reporting.groups import GroupFindings
from pandas_mastery.reporting.pictures import picture
from pandas_mastery.reporting.wording import is_known

_MOST_NAMED = 20  # groups in a picture


class Part(Findings):
    @cached_property
    def groups(self) -> GroupFindings | None:
        return None if self.exam.counts.keys is None else GroupFindings(self)

    @cached_property
    def groups_picture(self) -> str | None:
        if not self.main or self.groups is None or self.groups.count < 2:
            return None
        index = "accuracy" if is_known(self.main["accuracy"]) else "consistency"
        ends = {f"{index}_{end}": f"ci_{end}" for end in ("low", "high")}
        rows = self.groups.table.rename(columns=ends).assign(overall=self.main[index])
        if rows[index].isna().all():
            return None
        return picture(
            lambda ax: draw_groups(rows, index, self.brief.confidence, ax, most_named=_MOST_NAMED),
            1.7 + 0.2 * len(rows) if len(rows) <= _MOST_NAMED else 3.6,
        )

    @cached_property
    def students_picture(self) -> str | None:
        scores = self.scores
        if scores is None or self.subtests:
            return None
        return picture(lambda ax: draw_students(scores, ax))

    @cached_property
    def cuts_picture(self) -> str | None:
        if self.exam.subtests or self.exam.scale.labels is not None:
            return None
        asked = self.brief.keywords("cut", "levels", "method")
        return self.attempt(
            "The plot of every cut",
            lambda: picture(lambda ax: plotting.cuts(self.everyone, ax=ax, **asked), 4.3),
        )

    @cached_property
    def grid_picture(self) -> str | None:
        table = self.by_subtest
        return None if table is None else picture(lambda ax: draw_grid(table, ax), 4.2)
