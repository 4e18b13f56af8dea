import pytest

import pandas_mastery as pm


def test_the_simulated_district_is_seeded_and_its_forms_are_parallel():
    district = pm.datasets.simulated_district(classrooms=200)
    assert district.equals(pm.datasets.simulated_district(classrooms=200))
    assert district.filter(regex=r"^q\d").sum(axis=1).equals(district["total"])
    means = district[["total", "retest_total"]].mean().tolist()
    assert means == pytest.approx([district["true_total"].mean()] * 2, abs=0.1)
    assert district.filter(regex=r"^q\d").mean().std() > 0.08
