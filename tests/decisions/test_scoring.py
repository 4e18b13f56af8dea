import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

ANSWERS = pd.DataFrame(
    {
        "name": ["A", "B", "C"],
        "q1": ["B", " b ", "C"],
        "q2": ["a", None, "D"],
        "q3": [2.0, 3.0, 2.0],
    }
)
SCORED = ANSWERS.assign(q1=[1, 1, 0], q2=[1, np.nan, 1], q3=[1, 0, 1])


@pytest.mark.parametrize(
    "key",
    [
        {"q1": "B", "Q2 ": ["A", "D"], "q3": 2},
        pd.Series({"q3": "2", "q1": "b", "q2": "A|D"}),
        pd.Series(["B", "A/D", "2,0"]),
        ["B", {"A", "D"}, 2],
        "B A|D 2",
        "B, A|D, 2",
        "BA|D2",
    ],
    ids=repr,
)
def test_every_way_to_write_a_key(key):
    pd.testing.assert_frame_equal(ANSWERS.mastery.score(key), SCORED)


def test_absence_stays_blank_and_thousands_are_not_decimals():
    frame = pd.DataFrame({"q1": ["1,200", "1200", "1.2", "Absent"]})
    assert frame.mastery.score({"q1": 1200})["q1"].fillna(-1).tolist() == [1, 1, 0, -1]


def test_fractions_and_dashes_are_answers():
    frame = pd.DataFrame({"q1": ["1/2", "1", "1 / 2", "-"], "q2": ["-", "+", "1 1/2", "11/2"]})
    scored = frame.mastery.score({"q1": "1/2", "q2": ["-", "1 1/2"]})
    assert scored.fillna(-1).to_numpy().T.tolist() == [[1, 0, 1, -1], [1, 0, 1, 0]]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("BA", "2 answers for 3 columns"),
        ({"q9": "A"}, "'q9'"),
        ({"q1": None}, "no answer for 'q1'"),
        ({"q1": 2, "q2": 1}, "Nobody gave the keyed answer"),
        (pd.DataFrame({"item": ["q1"], "key": ["B"]}), "set_index"),
    ],
)
def test_bad_keys(key, message):
    with pytest.raises(pm.MasteryError, match=message):
        pd.concat([ANSWERS] * 4).mastery.score(key)


def test_a_key_that_is_no_option_is_refused():
    choices = pd.DataFrame({f"q{i}": list("ABCDAB"[i : i + 3]) for i in range(4)})
    with pytest.raises(
        pm.MasteryError, match=r"'f' for 'q3', which nobody gave(.|\n)*strict=False"
    ):
        choices.mastery.score("ABCF")
    assert choices.mastery.score("ABCF", strict=False)["q3"].tolist() == [0, 0, 0]
    # Nobody chose C in q3, but it is an option; and a spare answer need not be used.
    assert choices.mastery.score("A|F B C C").sum().tolist() == [1, 1, 1, 0]


def test_a_few_students_can_all_miss_a_short_answer():
    sums = pd.DataFrame({f"q{i}": [10 * i, 10 * i + 1, 10 * i] for i in range(1, 6)})
    key = [10, 20, 30, 40, 57]
    assert sums.mastery.score(key).sum().tolist() == [2, 2, 2, 2, 0]
    with pytest.raises(pm.MasteryError, match="'57' for 'q5'"):
        pd.concat([sums] * 4).mastery.score(key)


def test_a_row_of_points_is_kept_and_says_what_a_right_answer_earns():
    frame = pd.DataFrame(
        {
            "Student": ["Points Possible", *(f"Pupil {i}" for i in range(6))],
            "q1": ["1", *"AAABAC"],
            "q2": ["2", *"BBCBAA"],
            "q3": ["1", *"CCCABC"],
        }
    )
    scored = frame.mastery.score("ABC")
    assert scored["q2"].tolist() == [2, 2, 2, 0, 2, 0, 0]
    row = scored.mastery.summary("75%").iloc[0]
    assert (row["n"], row["max_score"], row["pass_rate"]) == (6, 4, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("key", "answers", "marks"),
    [
        ("m/s", ["m/s", "m", "s"], [1, 0, 0]),
        ("|x|", ["|x|", "x", "-x"], [1, 0, 0]),
        ("A/C", ["A", "C", "B"], [1, 1, 0]),
    ],
)
def test_a_separator_may_be_part_of_the_answer(key, answers, marks):
    assert pd.DataFrame({"q1": answers}).mastery.score({"q1": key})["q1"].tolist() == marks
