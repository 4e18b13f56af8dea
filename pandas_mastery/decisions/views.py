"""Other ways to look at a frame that has been read: all groups as one, or a single test."""

from collections.abc import Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from pandas_mastery.errors import MasteryError, listing, literal, show, suggestion
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.record import Record

# A view lives as long as its exam, so that its fits are found again.
_UNGROUPED: "WeakKeyDictionary[Exam, Exam]" = WeakKeyDictionary()


def overall(record: Record) -> Record:
    """Each test with all its students in one group."""
    return Record([_ungrouped(exam) for exam in record.exams])


def _ungrouped(exam: Exam) -> Exam:
    if exam.counts.keys is None:
        return exam
    if exam not in _UNGROUPED:
        tally, keywords = exam.whole, exam.keywords
        if exam.tally.stated_for == "group" and not tally.stated_for:
            tally = _with_groups_errors(exam)
            keywords = replace(keywords, reliability=float(tally.reliability[0]))
        _UNGROUPED[exam] = replace(
            exam,
            keywords=keywords,
            counts=exam.counts.as_one_group(),
            subtests={name: _ungrouped(each) for name, each in exam.subtests.items()},
            ignores_groups=True,
        )
        vars(_UNGROUPED[exam])["tally"] = tally
    return _UNGROUPED[exam]


def _with_groups_errors(exam: Exam) -> Tally:
    """Where each group has its own reliability, the error of all is the mean of their errors."""
    counts, errors = exam.counts, exam.tally.error_variance
    assert errors is not None
    error = np.average(errors[counts.group], weights=counts.count, keepdims=True)
    return replace(exam.whole, stated_for="group").with_error(error)


def only(record: Record, name: Hashable, *, whole: bool = False) -> Record:
    """The one test or subtest that has this name, or the one `whole` test."""
    exams = [
        each
        for exam in record.exams
        for each in ([exam] if whole or not exam.subtests else exam.subtests.values())
    ]
    if name is None and len(exams) == 1:
        return Record(exams)
    if not exams[0].labels:
        raise MasteryError(f"only={show(name)} picks one of several tests, and there is just one.")
    names = [tuple(exam.labels.values()) for exam in exams]
    chosen = [exam for exam, own in zip(exams, names, strict=True) if name == own or name in own]
    if len(chosen) == 1:
        return Record(chosen)
    known = [own[0] if len(own) == 1 else own for own in names]
    raise MasteryError(
        f"The plot is of one {list(exams[0].labels)[-1]}, and there are {listing(known)}. Pick "
        f"one, as with only={literal(known[0])}.{'' if name is None else suggestion(name, known)}"
    )
