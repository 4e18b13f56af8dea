"""What a known product's file says about itself."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Export:
    product: str
    points: dict[int, float]  # the items, by position; NaN where a row states their points
    total: int | None = None  # the product's own total, which is blank until an attempt is finished
    max_score: float | None = None
    # A row that is blank in all these columns is one that the product added.
    roster: list[int] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)  # as in a `Layout`
    names: list[int] = field(default_factory=list)
    titles: dict[int, str] = field(default_factory=dict)  # of items whose headers do not name them
    attempt: int | None = None
    is_pool: bool = False  # a blank is a question that the student was not given
    is_gradebook: bool = False  # its columns are assignments, and its added row has their points
