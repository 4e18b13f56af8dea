"""Says what was read, for the reprs of the accessor and of an `Assessment`."""

from html import escape

from pandas_mastery.errors import listing
from pandas_mastery.reading.exam import Exam


def describe(exams: list[Exam]) -> dict[str, str]:
    """Return what is recognised, and what is left out."""
    first, each = exams[0], [exam.counts for exam in exams]
    facts = {"Students": f"{sum(counts.heads.sum() for counts in each):,.0f}"}
    if first.population is not None:
        mean, sd = first.population
        return {"Population": f"normal, with mean {mean:g} and SD {sd:g}", **_tables(exams)}
    if absent := sum(counts.absent.sum() for counts in each):
        facts["Students"] += f", and {absent:,.0f} absent"
    if first.layout.export is not None:
        facts["Export"] = first.layout.export.product
    if first.labels:
        tests = [next(iter(exam.labels.values())) for exam in exams]
        facts["Tests"] = f"{len(tests):,}: {listing(tests, most=8)}"
    if first.counts.keys is not None:
        facts["Groups"] = _span([counts.n_groups for counts in each])
    facts |= _marks(exams) | _tables(exams)
    if subtests := dict.fromkeys(name for exam in exams for name in exam.subtests):
        facts["Subtests"] = f"{len(subtests)}: {listing(subtests, most=8)}"
    if first.layout.itemised and (blanks := sum(counts.blanks.sum() for counts in each)):
        meaning = "not given" if first.layout.missing == "not-given" else "counted as wrong"
        facts["Blank cells"] = f"{blanks:,.0f}, {meaning}"
    outline = first.source.outline
    layouts = [exam.layout for exam in exams if exam.source is first.source]
    used = {
        p
        for layout in layouts
        for p in (*layout.positions, layout.counts, layout.weights, layout.errors)
    }
    keys = [*outline.groups.key_names, *first.labels]
    if unused := [n for p, n in enumerate(outline.headers) if p not in used and n not in keys]:
        facts["Other columns"] = listing(unused, most=12)
    if labels := dict.fromkeys(label for counts in each for _, label in counts.named):
        facts["Rows left out"] = listing(labels)
    return facts


def _marks(exams: list[Exam]) -> dict[str, str]:
    first = exams[0]
    names = [first.source.outline.headers[p] for p in first.layout.positions]
    if first.scale.labels is not None:
        return {"Two forms": listing(names)}
    title = "Ability" if first.layout.is_ability else "Score"
    facts = {"Two forms" if first.has_two_forms else title: listing(names)}
    if first.layout.errors is not None:
        facts["Standard error"] = listing([first.source.outline.headers[first.layout.errors]])
    if first.layout.itemised:
        kind = "right/wrong" if all(exam.scale.right_wrong for exam in exams) else "partial-credit"
        count = _span([len(exam.layout.positions) for exam in exams])
        facts = {"Items": f"{count} {kind}" + (f": {listing(names, most=8)}" * (len(exams) == 1))}
    if first.scale.top > 0:
        highs = [exam.scale.high for exam in exams]
        facts["Scores"] = f"{first.scale.low:g} to {_span(highs, 'between {} and {}')}"
    return facts


def _tables(exams: list[Exam]) -> dict[str, str]:
    facts = {}
    if given := [exam.parameters for exam in exams if exam.parameters is not None]:
        count, tops = _span([len(each.slopes) for each in given]), [each.top for each in given]
        facts["Parameters"] = f"{count} items, worth {_span(tops)}"
    if tables := [exam.scale.reported for exam in exams if exam.scale.reported is not None]:
        low, high = min(table[0] for table in tables), max(table[-1] for table in tables)
        held = "scale" if exams[0].conversion_undone else "raw"
        facts["Scale scores"] = f"{low:g} to {high:g}"
        if not exams[0].layout.is_ability:
            facts["Scale scores"] += f"; the frame holds {held} scores"
    return facts


def _span(values: list[int] | list[float], pattern: str = "{} to {}") -> str:
    least, most = f"{min(values):,g}", f"{max(values):,g}"
    return least if least == most else pattern.format(least, most)


def as_text(facts: dict[str, str]) -> str:
    width = max(map(len, facts)) + 2
    lines = [
        f"  {title + ':':<{width}}" + text.replace("\n", "\n" + " " * (width + 2))
        for title, text in facts.items()
    ]
    return "\n".join([".mastery", *lines])


def as_html(facts: dict[str, str]) -> str:
    style = 'style="text-align: left; vertical-align: top; white-space: pre-wrap"'
    rows = "".join(
        f"<tr><th {style}>{title}</th><td {style}>{escape(text)}</td></tr>"
        for title, text in facts.items()
    )
    # The classes keep notebooks from typesetting a label between dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore"><caption>.mastery</caption>{rows}</table>'
