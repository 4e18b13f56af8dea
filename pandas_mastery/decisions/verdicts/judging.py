"""Chooses how a test's students are judged."""

from collections.abc import Hashable, Mapping
from functools import partial

from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.brevity import TOO_SHORT, is_too_short
from pandas_mastery.decisions.choosing import choose_methods
from pandas_mastery.decisions.notes import UNREACHABLE
from pandas_mastery.decisions.quotas.pooled import SharedFit
from pandas_mastery.decisions.quotas.tables import joinable_method
from pandas_mastery.decisions.rules import Quota, level_names, require_subtests
from pandas_mastery.decisions.verdicts.alone import ByCell, each_alone
from pandas_mastery.decisions.verdicts.columns import Judge
from pandas_mastery.decisions.verdicts.retests import Retest, retest_column
from pandas_mastery.decisions.verdicts.weighed import Evidence
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.estimators.methods import ONE_TEST_DEFAULT, lee
from pandas_mastery.estimators.model import Method
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.record import Record

_NEEDS = (
    "It needs at least two students and two items, and scores that vary if they are not "
    "right/wrong."
)
_NO_ERROR = "the scores show no error of measurement, so there are no chances"


def judges_of(record: Record, asked: Asked, retest: Retest) -> list[Judge]:
    if isinstance(retest, Mapping) and record.exams[0].subtests:
        require_subtests(record, list(retest), "retest")
    found = [_judge(exam, asked.decided(record, exam), asked, retest) for exam in record.exams]
    if not any(is_fitted for _, is_fitted in found):
        raise MasteryError(f"classify cannot estimate the error of measurement here. {_NEEDS}")
    return [judge for judge, _ in found]


def _judge(whole: Exam, decision: Exam | Quota, asked: Asked, retest: Retest) -> tuple[Judge, bool]:
    """A test's judge, and whether it has any chances to give."""
    test, by_subtest = whole.layout.test, bool(whole.subtests) and asked.rule is None
    if isinstance(decision, Quota):
        exams = list(whole.subtests.values())
        joinable_method(exams[0], asked, pool=False)
        cut_scores = decision.cut_scores(asked.cut, asked.levels, asked.true_cut)
    else:
        exams = list(whole.subtests.values()) if by_subtest else [decision]
        cut_scores = [asked.cut_scores(exam) for exam in exams]
    if any(own.cuts.count > 1 for own in cut_scores):
        raise MasteryError("classify takes one cut. For several levels, pass levels=[...].")
    methods = [_method(exam, asked) for exam in exams]
    retests = _retests(exams, methods[0], retest)
    is_joined = len(exams) > 1 and methods[0].model.can("on_grid")
    if is_joined or any(column is not None for column in retests):
        fits = [SharedFit.of(m, exam.tally) for m, exam in zip(methods, exams, strict=True)]
        evidence = Evidence.of(exams, cut_scores, fits, retests)
        verdicts, fitted = evidence.by_subtest, [fit is not None for fit in fits]
        if isinstance(decision, Quota):
            if lost := [name for name, has in zip(whole.subtests, fitted, strict=True) if not has]:
                raise MasteryError(
                    f"classify cannot estimate the error of subtest {listing(lost)}. {_NEEDS}"
                )
            quota = partial(evidence.by_quota, decision.needed)
            return Judge(test, quota, [level_names(cut_scores)], [], []), True
    else:
        alone = list(map(ByCell.of, exams, [own.cuts for own in cut_scores], methods))
        verdicts, fitted = partial(each_alone, alone), [each.is_fitted for each in alone]
    subtests = list(whole.subtests) * by_subtest
    notes = list(map(_note, exams, cut_scores, fitted)) if by_subtest else []
    return Judge(test, verdicts, [own.names for own in cut_scores], subtests, notes), any(fitted)


def _method(exam: Exam, asked: Asked) -> Method:
    shares_errors = exam.counts.keys is not None and exam.tally.stated_for != "group"
    pool = shares_errors and asked.method in (None, ONE_TEST_DEFAULT.name, lee.NAME)
    methods = choose_methods(exam, asked.method, pool=pool, needs_model=True, needs="students")
    if len(methods) > 1:
        raise MasteryError("classify takes one method.")
    return methods[0]


def _retests(exams: list[Exam], method: Method, retest: Retest) -> list[int | None]:
    if retest is not None and not method.model.can("on_grid"):
        raise MasteryError(f'The method "{method.name}" cannot weigh retest=. Change the method.')
    if retest is not None and exams[0].tally.stated_for == "group" and exams[0].tally.n_groups > 1:
        raise MasteryError("retest= needs one reliability= for the whole frame.")
    names: list[Hashable]
    if isinstance(retest, Mapping):
        if exams[0].places is None:
            raise MasteryError("Here there is one score, so retest= takes one column, not a dict.")
        names = [retest.get(exam.labels["subtest"]) for exam in exams]
    elif retest is not None and len(exams) > 1:
        raise MasteryError(
            "With subtests=, retest= takes a dict from subtest to column, such as "
            f"{{{show(exams[0].labels['subtest'])}: {show(retest)}}}."
        )
    else:
        names = [retest] * len(exams)
    return list(map(retest_column, exams, names))


def _note(subtest: Exam, cut_scores: CutScores, is_fitted: bool) -> str:
    notes = {
        TOO_SHORT: is_too_short(subtest, cut_scores.cuts)[0],
        _NO_ERROR: not is_fitted,
        UNREACHABLE: cut_scores.cuts.unreachable[0],
    }
    return "; ".join(text for text, applies in notes.items() if applies)
