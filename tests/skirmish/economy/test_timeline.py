"""A later want spends only what does not delay an earlier one."""

from hypothesis import given, settings
from hypothesis import strategies as st

from rtsai.skirmish.economy.timeline import Timeline

ITEMS = ("ore", "wood")
amounts = st.fixed_dictionaries(dict.fromkeys(ITEMS, st.integers(0, 300)))


def test_the_item_that_is_not_short_may_be_spent_as_far_as_it_comes_back_in_time():
    timeline = Timeline({"ore": 100, "wood": 20}, {"ore": 2, "wood": 2})
    assert timeline.book({"ore": 120, "wood": 100}) == 40
    assert (timeline.spare("ore"), timeline.spare("wood")) == (60, 0)


@settings(derandomize=True, max_examples=200)
@given(amounts, st.lists(st.tuples(amounts, st.integers(0, 90)), max_size=5))
def test_every_booking_can_be_paid_at_its_time(stock, wants):
    income = {"ore": 3, "wood": 0.5}
    timeline = Timeline(stock, income)
    times = [timeline.book(cost, earliest) for cost, earliest in wants]
    assert all(time >= earliest for time, (_, earliest) in zip(times, wants, strict=True))
    for now in times:
        for item in ITEMS:
            paid = sum(cost[item] for time, cost in timeline.bookings if time <= now)
            assert paid <= stock[item] + income[item] * now + 1e-6
