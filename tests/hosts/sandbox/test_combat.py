import pytest

from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario


def cell(game, id):
    entity = game.entity(id)
    return int(entity.x), int(entity.z)


def hits_in(game):
    hits = []
    game.on("combat.damaged", hits.append)
    return hits


@pytest.mark.parametrize("speed", [0.5, 2, 3, 15])
def test_a_unit_walks_at_its_speed(field, rules_with, speed):
    game = field(rules=rules_with(knight={"speed": speed}))
    knight = game.spawn("p1", "knight", 2, 5)
    game.move("p1", [knight], 32, 5)
    while game.entity(knight).order == "move":
        game.step()
    assert cell(game, knight) == (32, 5)
    assert game.clock() == pytest.approx(30 / speed, abs=0.5)


@pytest.mark.parametrize("reload", [0.1, 0.8, 1.5])
def test_a_unit_strikes_at_its_rate(field, rules_with, reload):
    game = field(rules=rules_with(archer={"reload": reload, "damage": 1}))
    hits = hits_in(game)
    game.attack("p1", [game.spawn("p1", "archer", 5, 5)], game.spawn("p2", "hq", 10.5, 5.5))
    game.run_until(24)
    assert len(hits) == pytest.approx(24 / reload, abs=2)


def test_repeating_an_order_makes_nobody_quicker(field):
    def after(each_frame):
        game = field()
        archer, hq = game.spawn("p1", "archer", 2, 5), game.spawn("p2", "hq", 30.5, 5.5)
        game.attack("p1", [archer], hq)
        game.run_until(30, lambda: each_frame and game.attack("p1", [archer], hq))
        return game.entity(hq).health

    assert after(each_frame=True) == after(each_frame=False) < 1


@pytest.mark.parametrize(("wall", "end"), [(19, (30, 2)), (20, (19, 2))])
def test_a_walk_goes_round_a_wall_or_ends_as_near_as_it_can(field, wall, end):
    game = field(wall)
    soldier = game.spawn("p1", "soldier", 10, 2)
    game.move("p1", [soldier], 30, 2)
    game.run_until(15)
    assert cell(game, soldier) != (30, 2)
    game.run_until(30)
    assert (cell(game, soldier), game.entity(soldier).order) == (end, "idle")


def test_move_passes_an_enemy_by_and_attack_move_stops_to_fight(field):
    for order, survives in [(Scenario.move, True), (Scenario.attack_move, False)]:
        game = field()
        soldier, worker = game.spawn("p1", "soldier", 2, 5), game.spawn("p2", "worker", 15, 8)
        order(game, "p1", [soldier], 35, 5)
        game.run_until(30)
        assert bool(game.entity(worker)) == survives
        assert (cell(game, soldier), game.entity(soldier).order) == ((35, 5), "idle")


def test_an_idle_soldier_fights_what_comes_near_and_returns_to_its_post(field):
    game = field()
    soldier = game.spawn("p1", "soldier", 5, 5)
    near, far = game.spawn("p2", "worker", 12, 5), game.spawn("p2", "worker", 16, 5)
    game.run_until(5)
    assert game.entity(soldier).order == "idle"
    game.run_until(20)
    assert (game.entity(near), game.entity(far).health, cell(game, soldier)) == (None, 1, (5, 5))


def test_fighters_are_struck_before_workers_and_workers_before_buildings(field):
    game = field()
    hits = hits_in(game)
    for type, x in [("house", 7), ("worker", 9), ("archer", 11)]:
        game.spawn("p2", type, x, 5)
    game.attack_move("p1", [game.spawn("p1", "knight", 5, 5)], 7, 5)
    game.run_until(30)
    victims = [hit.type for hit in hits if hit.faction == "p2"]
    assert list(dict.fromkeys(victims)) == ["archer", "worker", "house"]


def test_equal_soldiers_fall_together_whichever_acts_first(field):
    game = field()
    game.spawn("p1", "soldier", 5, 5)
    game.spawn("p2", "soldier", 10, 5)
    game.run_until(30)
    assert game.entities("p1") == game.entities("p2") == []


@pytest.mark.parametrize(
    ("strong", "weak"), [("archer", "soldier"), ("knight", "archer"), ("soldier", "knight")]
)
@pytest.mark.parametrize("seats", [("p1", "p2"), ("p2", "p1")])
def test_each_troop_type_beats_one_other_at_the_same_price(field, strong, weak, seats):
    game = field(rules=None)
    price = {kind.id: sum(kind.cost.values()) for kind in game.catalogue().types}
    for faction, type, x in zip(seats, (strong, weak), (5, 35), strict=True):
        army = [game.spawn(faction, type, x, 5 + n) for n in range(int(850 / price[type]))]
        game.attack_move(faction, army, 40 - x, 10)
    game.run_until(90)
    assert game.entities(seats[1]) == []
    assert len(game.entities(seats[0])) >= 3


def test_only_arrows_reach_a_balloon(field):
    game = field()
    soldier, balloon = game.spawn("p1", "soldier", 5, 5), game.spawn("p2", "balloon", 8, 5)
    game.run_until(5)
    assert (cell(game, soldier), game.entity(balloon).health) == ((5, 5), 1)
    assert game.entity(soldier).health < 1
    game.spawn("p1", "archer", 3, 5)
    game.run_until(7)
    assert game.entity(balloon).health < 1


def test_an_archer_shoots_over_a_wall_at_which_a_soldier_gives_up(field):
    game = field(wall=20)
    troops = [game.spawn("p1", type, 5, 5) for type in ("soldier", "archer")]
    game.attack("p1", troops, game.spawn("p2", "hq", 24.5, 5.5))
    hits = hits_in(game)
    game.run_until(20)
    assert [game.entity(id).order for id in troops] == ["idle", "attack"]
    assert {hit.attacker for hit in hits} == {troops[1]}


def test_a_large_tower_reaches_equally_far_on_every_side(field, rules_with):
    game = field(rules=rules_with(tower={"size": 3}))
    game.spawn("p1", "tower", 20.5, 10.5)
    workers = [game.spawn("p2", "worker", 20 + dx, 10) for dx in (-9, -8, 8, 9)]
    game.run_until(20)
    assert [bool(game.entity(id)) for id in workers] == [True, False, False, True]


def test_blades_add_to_damage_and_mail_takes_from_it(field):
    game = field()
    for faction, x, technologies in [("p1", 2, ["blades"]), ("p2", 38, ["blades", "mail"])]:
        forge = game.spawn(faction, "forge", x, 2)
        for technology in technologies:
            game.research(faction, forge, technology)
            game.run_until(game.clock() + 40)
    pair = [game.spawn("p1", "soldier", 20, 15), game.spawn("p2", "soldier", 21, 15)]
    game.step()
    assert [game.entity(id).health for id in pair] == [0.9, 0.92]


def test_the_last_team_with_anything_left_wins_and_the_clock_stops():
    game = Scenario(seats=[Seat("p1", 1), Seat("p2", 2), Seat("p3", 2)])
    game.remove(*(entity.id for entity in game.entities("p2")))
    assert [faction.defeated for faction in game.factions()] == [False, True, False]
    assert (game.over(), game.winner()) == (False, None)
    for _ in range(10):
        game.spawn("p3", "knight", *game.factions()[0].start)
    game.run_until(100)
    assert (game.over(), game.winner()) == (True, "p2")
    ended = game.clock()
    game.step()
    assert game.clock() == ended < 100


def test_nobody_wins_when_the_last_two_fall_together():
    game = Scenario(["1...2"], bare=True)
    game.spawn("p1", "soldier", 0, 0)
    game.spawn("p2", "soldier", 1, 0)
    game.run_until(30)
    assert (game.over(), game.winner()) == (True, None)
