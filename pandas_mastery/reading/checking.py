"""The strict half of the read. It guesses nothing: counts that fit their layout make an exam."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.estimators.tally import MOST_ITEMS, longest_length
from pandas_mastery.frames.source import Source
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.exam import Exam, left_out
from pandas_mastery.reading.item_scale import scale_of_items
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.questions.columns import unscored
from pandas_mastery.reading.rules import Rule, refusal
from pandas_mastery.reading.scaling import on_its_scale, with_steps_for


def checked_exam(
    source: Source, keywords: Keywords, layout: Layout, counts: Counts, subtests: list[Counts]
) -> Exam:
    _check_cells(source, layout, counts)
    n_cells = len(counts.count)
    counts, scale, items, undone = on_its_scale(source, keywords, layout, counts)
    is_hidden = len(counts.count) > n_cells
    gone = _blank_group(counts)
    orphans = [label for group, label in counts.named if gone[group]]
    notes = [left_out(orphans, n_rows) if (n_rows := counts.left_out[gone].sum()) else ""]
    if layout.labels is not None and not layout.labels.ordered:
        notes.append(f"unordered levels: {listing(layout.labels.names, most=10)}")
    if keywords.missing == "drop" and counts.absent.any():
        notes.append("students with a blank are counted as absent")
    if layout.counts is not None and layout.weights is None and (counts.count % 1).any():
        notes.append("counts= has fractions; for survey weights, pass sample_weight=")
    if is_hidden:
        notes.append("where a scale score stands for several raw scores, the model shares them out")
    labels = {} if layout.test is None else {source.outline.names[layout.test[0]]: layout.test[1]}
    note = "; ".join(filter(None, notes))
    exam = Exam(source, keywords, layout, _without(counts, gone), scale, note, labels)
    if undone is not None or items is not None:
        exam = replace(exam, parameters=items, conversion_undone=undone, hides_raw_scores=is_hidden)
    for (name, places), own in zip(layout.subtests.items(), subtests, strict=True):
        exam.subtests[name] = _subtest(exam, name, places, _without(own, gone))
    if keywords.reliability is not None and scale.top >= 2:
        _check_length(exam)
    return exam


def _check_cells(source: Source, layout: Layout, counts: Counts) -> None:
    positions, headers = layout.positions, source.outline.headers
    if counts.n_remarks > counts.n_rows:
        example = counts.named[0][1] if counts.named else "A"
        raise unscored([headers[p] for p in layout.forms[0]], example)
    if counts.unreadable.any():
        fix = "Correct or blank them. Write numbers in one style, with no thousands separator."
        if counts.unreadable.mean() > 0.5 and layout.itemised:
            fix = "If these are answers, score them first with df.mastery.score(key=...)."
        rule = Rule(allows_thousands=layout.itemised)
        refusal(source, layout, positions)(counts.unreadable, rule, "Some cells are not marks", fix)
    if counts.bad_amounts:
        amounts = [p for p in (layout.counts, layout.weights) if p is not None]
        rule = Rule(0, 1e12 - 1, slack=0, allows_blanks=False)
        roles = " and ".join(
            ["counts="] * (layout.counts is not None)
            + ["sample_weight="] * (layout.weights is not None)
        )
        problem, fix = (
            f"{roles} must hold numbers from 0 up",
            "Write 0 where a row counts for nobody.",
        )
        refusal(source, layout, amounts)(np.ones(len(amounts), np.bool_), rule, problem, fix)
    if not counts.count.sum():
        dropped = ' and no blank (missing="drop")' if layout.missing == "drop" else ""
        names = listing([headers[p] for p in layout.forms[0]], 3)
        raise MasteryError(f"The frame has no student with marks{dropped} in {names}.")
    if layout.missing == "raise" and counts.blanks.any():
        fix = 'Fill them, or pass missing="wrong" or missing="drop".'
        rule = Rule(allows_blanks=False, allows_thousands=True)
        refusal(source, layout, positions)(
            counts.blanks.sum(axis=0) > 0, rule, "Some cells are blank", fix
        )
    if counts.mixed_units.any():
        mixed = listing([headers[positions[i]] for i in np.flatnonzero(counts.mixed_units)])
        raise MasteryError(
            f"The cells of {mixed} are out of different maxima in different partitions. "
            "Write them in one style, on one scale."
        )


def _subtest(exam: Exam, name: Hashable, places: list[int], counts: Counts) -> Exam:
    if exam.keywords.reliability is not None:
        raise MasteryError("reliability= describes no one subtest. With subtests=, leave it out.")
    points = item_points(exam)
    if points is None:
        raise MasteryError(
            f"The maximum of subtest {show(name)} is not known. Say what each item is worth with "
            "points=."
        )
    positions = [exam.layout.forms[0][place] for place in places]
    keywords = replace(exam.keywords, n_items=None, max_score=None)
    counts = replace(counts, out_of=points[places])
    if counts.offers[1] and np.isnan(exam.counts.out_of).any():  # those were counted in items
        counts = replace(counts, offers=tuple(np.multiply(counts.offers, points.mean()).tolist()))
    scale = scale_of_items(keywords, counts, refusal(exam.source, exam.layout, positions))
    if exam.parameters is not None:
        exam = replace(exam, parameters=(items := exam.parameters.take(np.array(places))))
        scale = with_steps_for(scale, items)
    labels = exam.labels | {"subtest": name}
    return replace(exam, counts=counts, scale=scale, labels=labels, places=places, subtests={})


def item_points(exam: Exam) -> Floats | None:
    """Each item's points, if they are stated, or the highest marks make up the test's total."""
    counts, scale, n_items = exam.counts, exam.scale, exam.counts.item_sums.shape[1]
    points = np.fmax(counts.out_of, counts.highest)[:n_items]
    if scale.right_wrong:
        return np.full(n_items, points.max() or scale.step)
    is_known = np.isfinite(counts.out_of).all() or np.isclose(points.sum(), scale.high)
    return points if is_known and scale.low == 0 else None


def _check_length(exam: Exam) -> None:
    if exam.whole.error_variance is None:
        return
    length = exam.whole.effective_length()[0]
    if length > longest_length(exam.whole):
        raise MasteryError(
            f"reliability={show(exam.keywords.reliability)} with these scores implies "
            f"{length:,.0f} effective items, and the limit is {MOST_ITEMS:,}. Check the "
            "reliability, and that min_score= and max_score= are the ends of the scale."
        )


def _blank_group(counts: Counts) -> Mask:
    """Find a group with no key and no student: rows such as "Points Possible" make one."""
    nobody = (counts.heads == 0) & (counts.absent == 0)
    if counts.keys is None or not nobody.any():
        return np.zeros(counts.n_groups, dtype=np.bool_)
    keys = [counts.keys.get_level_values(level) for level in range(counts.keys.nlevels)]
    return np.asarray(nobody & np.all([key.isna() for key in keys], axis=0))


def _without(counts: Counts, gone: Mask) -> Counts:
    if counts.keys is None or not gone.any():
        return counts
    named = [(group, label) for group, label in counts.named if not gone[group]]
    kept = replace(counts, named=named, left_out=np.where(gone, 0, counts.left_out))
    return kept.regroup(np.maximum(np.cumsum(~gone) - 1, 0), counts.keys[~gone])
