"""Expressions, and the variables that trees read."""

import pytest

from rtsai.hosts.game import Seat


def holds(game, until):
    return game.play(until + 0.5).signals("x")[-1:] == [until]


@pytest.fixture
def asking(playing):
    return lambda test, **world: playing(f"tree:\n  emit: x\n  when: {test}", **world)


@pytest.mark.parametrize(
    ("test", "result"),
    [
        ("own.soldiers + 2 * 3 == 9", True),
        ("(own.soldiers + 2) * 3 == 15", True),
        ("own.soldiers / 2 - 1 == 50%", True),
        ("own.soldiers - 1 - 1 == 1", True),
        ("2 * own.soldiers > $own.soldiers + 2", True),
        ("time + 1:00 == 1:00", True),
        ("own.soldiers / enemy.soldiers >= 0", False),
        ("story.missing + 1 > 0", False),
        ("time < 0 and time < 0 or time == 0", True),
        ("time < 0 and (time < 0 or time == 0)", False),
        ("(time < 0 or (time == 0 and own.soldiers == 3)) and time < 1", True),
    ],
)
def test_an_expression_has_brackets_and_arithmetic(asking, test, result):
    assert holds(asking(test, soldiers=3), 0) == result


@pytest.mark.parametrize("text", ["a + b", "(west)", "Troy (fallen) or else", "1 - 0", "x/y"])
def test_what_is_text_stays_text(asking, text):
    game = asking(f"story.phase == {text}")
    game.variables["phase"] = text
    assert holds(game, 0)
    game.variables["phase"] = 1
    assert not holds(game, 1)


@pytest.mark.parametrize("name", ["story.a+b", "chance.a*b", "since.a/b"])
def test_a_name_that_holds_a_sign_is_no_arithmetic(playing, name):
    game = playing(f"triggers: {{a/b: time == 0}}\ntree: {{emit: x, when: {name} >= 0}}")
    game.variables["a+b"] = 1
    assert holds(game, 0)


def test_losses_and_kills_are_counted_since_the_start(asking):
    ours = "lost.soldiers == 2 and lost.workers == 1 and lost.archer == 1 and lost.hq == 0"
    game = asking(f"{ours} and killed.soldiers == 1 and killed.knight == 1 and killed.workers == 2")
    dead = [*game.squad(1), *game.squad(1, type="archer"), game.find("p1", "worker")[0].id]
    dead += [game.spawn("p2", "knight", 50, 3), *(w.id for w in game.find("p2", "worker")[:2])]
    assert not holds(game, 1)
    game.remove(*dead)
    assert holds(game, 2)
    assert holds(game, 200)


def test_an_enemy_that_walks_into_the_fog_is_not_killed(asking):
    game = asking("killed.soldiers > 0", fog=True)
    enemy = game.spawn("p2", "knight", 17, 12)
    game.play(1).move("p2", [enemy], 56, 3)
    assert game.play(200).signals() == []


def test_health_is_the_lowest_among_its_own(asking):
    game = asking("health.soldier == 30% and health.hq == 1", soldiers=2)
    game.set_health(game.soldiers[0], 0.6)
    game.set_health(game.soldiers[1], 0.3)
    assert holds(game, 0)
    assert not holds(asking("health.soldier <= 1"), 0)


def test_it_knows_what_its_allies_have(asking, land):
    seats = Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 1)
    test = "ally.soldiers == 2 and ally.archer == 1 and ally.buildings == 1"
    game = asking(test, rows=land(at3=(24, 4)), seats=seats, soldiers=5)
    game.spawn("p3", "soldier", 28, 4)
    game.spawn("p3", "archer", 28, 5)
    assert holds(game, 0)


def test_income_is_what_comes_in_a_minute_whatever_is_spent(playing):
    text = "tree: {each: [use: Gather, want: {house: 3}, set: {seen: $income.ore}]}"
    game = playing(text, stock=500).play(60)
    before = game.stock("p1")["ore"]
    gained = game.play(120).stock("p1")["ore"] - before
    assert float(game.why("Set").split()[-1]) == pytest.approx(gained, rel=0.25)
    assert gained > 0


@pytest.fixture
def squad_asking(playing):
    def squad_asking(test):
        do = f"{{each: [{{emit: x, when: {test}}}, wait: 99]}}"
        return playing(f"tree: {{squad: {{name: s, do: {do}}}}}")

    return squad_asking


def test_a_squad_knows_its_size_and_its_share_of_its_hit_points(squad_asking):
    game = squad_asking("squad.size == 2 and squad.health * 300 == 260")
    game.spawn("p1", "knight", 30, 12)
    game.set_health(game.spawn("p1", "soldier", 30, 13), 0.6)
    assert holds(game, 0)


@pytest.mark.parametrize(
    ("enemies", "test"),
    [
        (0, "squad.odds > 10 and near.squad.enemy == 0"),
        (1, "squad.odds > 1 and squad.odds < 10 and near.squad.enemy == 1"),
        (5, "squad.odds < 1 and near.squad.enemy.soldier == 5 and near.squad.own == 3"),
    ],
)
def test_a_squad_knows_the_enemies_and_its_odds_where_it_stands(squad_asking, enemies, test):
    game = squad_asking(test)
    game.squad(3, x=30)
    game.squad(enemies, x=34, faction="p2")
    game.squad(9, x=58, z=3, faction="p2")
    assert holds(game, 0)
