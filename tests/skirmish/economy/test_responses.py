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

    assert barracks(400) == 1 < barracks(5000)


def test_a_large_surplus_does_not_wait_for_one_producer_before_it_buys_the_next(match):
    def sites(stock):
        tweak = {"hq": {"provides": 60}, "barracks": {"seconds": 100}}
        return match(stock=stock, surplus=200, tweak=tweak, **ARMY).play(30).count("barracks")

    assert (sites(250), sites(5000)) == (1, 2)


def test_a_threat_that_never_comes_does_not_keep_a_few_workers_few(match):
    dear = {"soldier": {"cost": {"ore": 150}, "seconds": 2}, "hq": {"provides": 60}}
    game = match(stock=0, workers=20, soldiersFirst="odds.home < 1", tweak=dear, **ARMY)
    game.spawn("p1", "barracks", 16.5, 6.5), game.squad(20, 50, 4, faction="p2")
    assert (game.play(55).count("worker"), game.play(150).count("worker")) == (4, 8)


def test_workers_leave_a_share_of_the_supply_to_the_army(match):
    game = match(stock=5000, workers=30, armySupply="40%", tweak={"game": {"supplyCap": 10}})
    assert game.play(90).count("worker") == 6
