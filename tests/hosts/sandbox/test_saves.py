import json
from random import Random

import pytest

from rtsai.core.errors import SaveError
from rtsai.core.saves import digest
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario


def meddle(game):
    """Orders at random, most of them legal, that depend only on the clock and the world."""
    dice, types = Random(game.clock()), {kind.id: kind for kind in game.catalogue().types}
    for faction in ("p1", "p2"):
        if not (own := game.entities(faction)) or game.clock() % 2:
            continue
        actor, other = dice.choice(own), dice.choice([*own, *game.enemies(faction)])
        product = dice.choice(types[actor.type].makes or ["house"])
        x, z = dice.uniform(0, 40), dice.uniform(0, 20)
        game.train(faction, actor.id, product, 2)
        game.research(faction, actor.id, product)
        order, *arguments = dice.choice(
            [
                (game.place, actor.id, product, x, z),
                (game.gather, [actor.id], dice.choice(game.nodes(faction) or own).id),
                (game.attack_move, [actor.id], x, z),
                (game.move, [actor.id], x, z),
                *((aim, [actor.id], other.id) for aim in (game.attack, game.assist, game.repair)),
            ]
        )
        order(faction, *arguments)


@pytest.mark.parametrize("seed", range(4))
def test_a_world_that_is_saved_and_loaded_again_and_again_ends_the_same(field, seed):
    def stage():
        return field(wall=12, seed=seed, fog=bool(seed % 2))

    game = stage()
    for faction, x in [("p1", 3.5), ("p2", 36.5)]:
        game.set_stock(faction, ore=5000, wood=5000)
        for n, type in enumerate(["hq", "range", "barracks", "forge", "farm"]):
            game.spawn(faction, type, x, 1.5 + 4 * n)
        for type in ["worker"] * 5 + ["soldier", "archer"]:
            game.spawn(faction, type, x, 8)
        game.add_node("ore", abs(x - 10), 10.5, amount=25)
    data, hits = game.save(), []
    game.on("combat.damaged", hits.append)
    for seconds in range(13, 300, 23):
        game.run_until(seconds + 0.25, lambda: meddle(game))
        resumed = stage()
        resumed.load(json.loads(json.dumps(data, sort_keys=True)))
        resumed.run_until(seconds + 0.25, lambda resumed=resumed: meddle(resumed))
        data = resumed.save()
        assert data == game.save()
        assert min(game.stock("p1").values()) >= 0
    assert len(hits) > 50


def test_a_save_is_a_copy_that_play_does_not_change():
    game = Scenario()
    data = game.save()
    text = json.dumps(data)
    game.load(data)
    game.train("p1", game.find("p1", "hq")[0].id, "worker", 1)
    game.run_until(20)
    assert json.dumps(data) == text != json.dumps(game.save())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data["state"]["world"]["things"][0].update(x=500), "checksum"),
        (lambda data: data["state"]["world"].pop("rows"), "rows: is missing"),
        (lambda data: data.update(format=2), "newer format 2"),
        (lambda data: data.clear(), "not a sandbox save"),
    ],
)
def test_a_damaged_save_is_refused_and_the_match_stays_as_it_was(damage, message):
    game = Scenario()
    data = game.save()
    game.run_until(5)
    before = game.save()
    damage(data)
    with pytest.raises(SaveError, match=message):
        game.load(data)
    assert game.save() == before


@pytest.mark.parametrize(
    ("part", "change"),
    [
        (None, {"rows": []}),
        (None, {"rows": [""]}),
        (None, {"rows": ["5" * 99] * 99}),
        (None, {"rows": ["." * 99] * 99 + ["."]}),
        (None, {"players": []}),
        ("players", {"stock": {"ore": 1}}),
        ("players", {"researched": ["magic"]}),
        ("players", {"start": [-1, 0]}),
        ("things", {"type": "dragon"}),
        ("things", {"seat": 2}),
        ("things", {"x": 999}),
        ("things", {"post": [0, 999]}),
        ("things", {"item": "gold"}),
        ("things", {"queue": ["dragon"]}),
        ("deposits", {"item": "gold"}),
        ("deposits", {"z": 10**9}),
        ("deposits", {"size": -1}),
    ],
)
def test_a_world_that_does_not_fit_the_game_is_refused_whatever_its_checksum(part, change):
    game = Scenario()
    before, data = game.save(), game.save()
    world = data["state"]["world"]
    (world[part][0] if part else world).update(change)
    with pytest.raises(SaveError, match="does not fit"):
        game.load(data | {"checksum": digest(data["state"])})
    assert game.save() == before


def test_a_world_with_one_id_twice_is_refused():
    data = Scenario().save()
    data["state"]["world"]["things"] *= 2
    with pytest.raises(SaveError, match="does not fit"):
        Scenario().load(data | {"checksum": digest(data["state"])})


def test_a_save_of_another_game_is_refused(extended):
    with pytest.raises(SaveError, match="differs in rules and seats"):
        Scenario(rules=extended, seats=[Seat("p1", 1), Seat("p2", 1)]).load(Scenario().save())
