"""Finds the columns that a key in order refers to."""

from collections.abc import Collection

from pandas_mastery.errors import Question, listing
from pandas_mastery.frames.cells import blank_cells
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.frames.headers import parse
from pandas_mastery.reading.inference.families import find_families
from pandas_mastery.reading.inference.names import is_known
from pandas_mastery.reading.sample import Sample


def find_answers(sample: Sample, lengths: Collection[int]) -> list[int]:
    """Return the one set of columns that is as long as the key, or else the likeliest."""
    headers = sample.headers
    filled = [p for p in range(len(headers)) if not blank_cells(sample.cells(p)).all()]
    families = find_families(headers, filled, set(range(len(headers))) - set(filled))
    # Exports put each answer beside its mark, and the answers are the ones in text.
    texts = [family for family in families if not any(map(sample.holds_numbers, family))]
    unknown = [p for p in filled if not is_known(headers[p])]
    readings = [*(texts or families), *([unknown] if unknown not in families else [])]
    fitting = [reading for reading in readings if len(reading) in lengths]
    if len(fitting) > 1:
        raise Question(
            f"The key fits {len(fitting)} sets of columns.",
            [
                (
                    f"For {listing([headers[p] for p in each], 2)}",
                    f"items={items_argument(headers, each)}",
                )
                for each in fitting[:3]
            ],
        )
    found = (fitting or readings)[0]
    by_number = sorted(found, key=lambda p: parse(headers[p]).numbers)
    if fitting and found in families and by_number != found:
        orders = {"If it follows their numbers": by_number, "If it follows the frame": found}
        raise Question(
            f"The columns {listing([headers[p] for p in found])} are not in the order of their "
            "numbers, so the key may follow either.",
            [(order, f"items={[headers[p] for p in each]}") for order, each in orders.items()],
        )
    return found
