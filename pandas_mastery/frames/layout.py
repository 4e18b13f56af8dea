"""Settles which columns hold what, once for the whole frame."""

from collections.abc import Hashable, Iterable

from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames import headers
from pandas_mastery.frames.columns import find_column, find_columns, matching
from pandas_mastery.frames.mishaps import refuse_long, refuse_uncounted
from pandas_mastery.frames.recognition import recognise_items
from pandas_mastery.frames.source import Source
from pandas_mastery.frames.survey import Survey
from pandas_mastery.reading.decision_labels import (
    Labels,
    category_labels,
    text_labels,
    written_labels,
)
from pandas_mastery.reading.keywords import Keywords, require_length
from pandas_mastery.reading.sheet import Layout


def find_layout(source: Source, keywords: Keywords) -> Layout:
    survey = source.survey
    names = survey.names
    counts = None if keywords.counts is None else find_column(names, keywords.counts, "counts")
    keys = source.key_names
    taken = {p for p, name in enumerate(names) if name in keys or p == counts}
    rest = [p for p in range(len(names)) if p not in taken]
    if counts is None:
        scored = [] if keywords.score is None else matching(names, keywords.score)
        refuse_uncounted(survey, taken.union(scored))

    if keywords.items is not None:
        items = find_columns(names, keywords.items, "items", taken)
        require_length(len(items))
        return Layout([items], itemised=True, counts=counts)
    if keywords.forms is not None:
        return _two_forms(source, _find_forms(names, keywords.forms, taken), counts)
    if keywords.score is not None:
        score = find_column(names, keywords.score, "score")
        if score == counts:
            raise MasteryError(f"score= and counts= both name {show(names[score])}.")
        if survey.is_right_wrong([score], 1):
            refuse_long(survey)
        return Layout([[score]], itemised=False, counts=counts)
    says_totals = keywords.n_items is not None or keywords.reliability is not None
    if source.is_series or (len(rest) == 1 and says_totals):
        return Layout([rest or [0]], itemised=False, counts=counts)
    if len(rest) == 2 and keywords.n_items != 2 and _are_decisions(survey, rest):
        return _two_forms(source, [rest[:1], rest[1:]], counts)
    found = recognise_items(survey, taken, keywords.max_score)
    require_length(len(found.positions))
    return Layout([found.positions], itemised=True, counts=counts, note=found.note)


def _find_forms(names: list[Hashable], forms: object, taken: set[int]) -> list[list[int]]:
    pair = list(forms) if isinstance(forms, Iterable) and not isinstance(forms, str) else []
    if len(pair) != 2:
        raise MasteryError(
            f'forms= takes two columns, or two lists of items, such as ["first", "second"], '
            f"not {show(forms)}."
        )
    first, second = (
        [find_column(names, form, "forms")]
        if matching(names, form) or _is_a_name(form)
        else find_columns(names, form, "forms", taken)
        for form in pair
    )
    if shared := [names[p] for p in first if p in second]:
        raise MasteryError(f"The two forms share {listing(shared)}. Each needs its own columns.")
    if len(first) != len(second):
        raise MasteryError(
            f"The forms have {len(first)} and {len(second)} columns. Parallel forms have as many "
            "items as each other; otherwise pass their two scores, on one scale."
        )
    require_length(len(first))
    return [first, second]


def _is_a_name(form: object) -> bool:
    """Whether a form is meant as one column, rather than as a list or a regex."""
    if isinstance(form, str):
        return not any(character in form for character in "^$\\[*")
    return isinstance(form, int | float)


def _two_forms(source: Source, forms: list[list[int]], counts: int | None) -> Layout:
    if len(forms[0]) > 1:
        return Layout(forms, itemised=True, counts=counts)
    pair, survey = forms[0] + forms[1], source.survey
    labels: Labels | None = category_labels(survey.sample.iloc[:, pair])
    if labels is None and any(_holds_text(survey, position) for position in pair):
        found = source.fold(
            lambda part: written_labels(part.frame.iloc[:, pair]),
            lambda parts: {key: name for part in parts[::-1] for key, name in part.items()},
        )
        first, second = (written_labels(survey.sample.iloc[:, [p]]).keys() for p in pair)
        labels = text_labels(found)
        if first and second and first.isdisjoint(second) and not labels.ordered:
            raise MasteryError(
                f"The forms {listing([survey.names[p] for p in pair])} share no label: one has "
                f"{listing(first, most=3)} and the other {listing(second, most=3)}. Write both "
                "as scores, or with one set of labels."
            )
    return Layout(forms, itemised=False, counts=counts, labels=labels)


def _holds_text(survey: Survey, position: int) -> bool:
    """Whether a column holds labels, rather than scores and a few remarks such as "EX"."""
    if survey.holds_numbers([position]):
        return False
    labels = written_labels(survey.sample.iloc[:, [position]])
    n_numbers = len(survey.distinct_numbers(position))
    return len(labels) - n_numbers > n_numbers


def _are_decisions(survey: Survey, pair: list[int]) -> bool:
    if any(headers.is_identifier(survey.names[p]) for p in pair):
        return False
    forms = survey.sample.iloc[:, pair]
    if all(getattr(dtype, "ordered", False) for dtype in forms.dtypes):
        return True
    if all(survey.holds_numbers([p]) for p in pair):
        return all(set(survey.distinct_numbers(p)) <= {0, 1} for p in pair)
    first, second = (written_labels(forms.iloc[:, [side]]) for side in (0, 1))
    return bool(first and second) and (
        not first.keys().isdisjoint(second) or text_labels(first | second).ordered
    )
