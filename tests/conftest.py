import pytest

import pandas_mastery as pm


@pytest.fixture
def district():
    return pm.datasets.simulated_district(classrooms=4, students=30, n_items=12)


@pytest.fixture
def items(district):
    return district.filter(regex=r"^q\d")
