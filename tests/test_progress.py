import io
import sys
from contextlib import contextmanager

import pytest

import pandas_mastery as pm
from pandas_mastery import progress
from pandas_mastery.estimators import batching

SUBTESTS = {"first": "q0", "second": "q[12]"}


@pytest.fixture
def screen(monkeypatch):
    """A terminal on which a bar shows at once. pytest resets stderr after the fixtures."""

    def attach(is_terminal=True, quiet=0):
        stream = io.StringIO()
        stream.isatty = lambda: is_terminal
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
        monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
        return stream

    return attach


@pytest.mark.parametrize(
    ("terminal", "quiet", "shown"), [(True, 0, True), (False, 0, False), (True, 60, False)]
)
def test_only_long_runs_on_a_terminal_get_a_bar(terminal, quiet, shown, screen):
    stream = screen(terminal, quiet)
    pm.datasets.profiles().mastery.permutation_test("subgroup")
    assert ("Reordering" in stream.getvalue()) == shown


@pytest.mark.parametrize(
    ("call", "bar"),
    [
        (lambda m: m.summary(14, method=["huynh", "subkoviak"]), "Fitting:  50%"),
        (lambda m: m.summary(14, subtests=SUBTESTS, rule="total"), "Fitting: 100%"),
        (lambda m: m.summary(5, subtests=SUBTESTS, rule="all"), "Fitting: 100%"),
        (lambda m: m.classify(14), "Fitting: 100%"),
        (lambda m: m.conditional_sem(), "Fitting: 100%"),
        (lambda m: m.calibrate(), "Calibrating"),
    ],
)
def test_each_kind_of_long_work_reports_its_progress(call, bar, screen):
    stream = screen()
    call(pm.datasets.simulated_district().mastery)
    assert bar in stream.getvalue()


def test_the_fits_and_each_method_s_intervals_fill_their_bars(district, monkeypatch):
    bars, depth = [], 0

    @contextmanager
    def recorded():
        nonlocal depth
        shares = []
        if not depth:  # an interval's refits open bars of their own
            bars.append(shares)
        depth += 1
        yield shares.append
        depth -= 1

    for module in (progress, batching):
        monkeypatch.setattr(module, "progress_bar", recorded)
    district.mastery.summary(8, by="classroom", method=["huynh", "subkoviak"], confidence=0.9)
    assert [sum(shares) for shares in bars] == pytest.approx([1, 1, 1])
