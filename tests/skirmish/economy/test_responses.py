"""The economy's answers to a threat, a surplus and the supply cap."""

ARMY = {"army": [{"unit": "soldier", "weight": 1}], "build": [{"type": "barracks", "keep": 1}]}


def test_soldiers_are_paid_for_first_only_while_it_is_outmatched(match):
    def first(enemies):
        game = match(stock=70, workers=9, soldiersFirst="odds.home < 1", **ARMY)
        game.spawn("p1", "barracks", 16.5, 6.5)
        game.squad(enemies, 50, 4, faction="p2")
        return game.play(0.25).trained()

    assert (first(0), first(3)) == (["worker"], ["soldier"])


def test_a_surplus_buys_another_producer_when_all_are_busy(match):
    def barracks(stock):
        game = match(stock=stock, surplus=500, tweak={"hq": {"provides": 60}}, **ARMY)
        return game.play(60).count("barracks")

    assert (barracks(400), barracks(5000)) == (1, 2)


def test_workers_leave_a_share_of_the_supply_to_the_army(match):
    game = match(stock=5000, workers=30, armySupply="40%", tweak={"game": {"supplyCap": 10}})
    assert game.play(90).count("worker") == 6
