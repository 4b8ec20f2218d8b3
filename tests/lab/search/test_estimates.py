from rtsai.lab.search.estimates import Estimates


def nearest_to_even(counts):
    """Of three neighbours, the first scores 0.35, the last 0.75, and the middle has not played."""
    estimates = Estimates([[0.48], [0.495], [0.52]], counts)
    estimates.learn(0, [1] * 35 + [0] * 65)
    estimates.learn(2, [1] * 75 + [0] * 25)
    return estimates.nearest(0.5)


def test_a_plan_between_two_others_is_taken_to_score_between_them():
    assert nearest_to_even(counts=[10, 10, 10]) == 1


def test_a_plan_with_one_worker_more_may_be_over_a_cliff():
    assert nearest_to_even(counts=[10, 11, 11]) == 0
