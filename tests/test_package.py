import subprocess
import sys

import pandas as pd
import pytest

import pandas_mastery as pm


def test_importing_the_package_leaves_the_slow_modules_alone():
    script = "import sys, pandas_mastery; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"pandera", "scipy", "matplotlib", "pandas_mastery.accessor"}.isdisjoint(loaded)


def test_every_public_name_loads():
    assert all(callable(getattr(pm, name)) or getattr(pm, name).__all__ for name in dir(pm))
    assert pd.DataFrame.mastery.summary.__doc__ == pm.summary.__doc__


def test_a_refusal_is_not_buried_under_the_package_s_frames():
    with pytest.raises(pm.MasteryError) as caught:
        pm.datasets.simulated_district().mastery.summary(14, by="teacher")
    assert len(caught.traceback) == 2
