"""Whatever its plan says, a faction gets out of a dead end and finishes a won match."""

import pytest

from rtsai import RtsAi
from rtsai.hosts.game import Seat
from rtsai.skirmish.plan.library import digest_of

SOLDIERS = [{"unit": "soldier", "weight": 1}]
GATHER = {"use": "Gather"}
FAR_ORE = {"far_o": (12, 23)}


def tree(*nodes):
    return {"waves": False, "tree": {"each": list(nodes)}}


def raze(game, faction, *types):
    game.remove(*(entity.id for entity in game.find(faction, *types)))


@pytest.mark.parametrize("id", ["easy", "hard", "expert"])
def test_a_last_worker_leaves_the_wood_for_the_ore_that_workers_cost(stage, id):
    game = stage(seats=(Seat("p1", 1, id), Seat("p2", 2)), stock=0)
    last, *others = (worker.id for worker in game.find("p1", "worker"))
    game.gather("p1", [last], next(n.id for n in game.nodes("p1") if n.item == "wood"))
    game.attach(RtsAi(game))
    game.remove(*others)
    assert game.play(200).count("worker") >= 4


def test_an_item_that_has_no_share_gets_one_gatherer_while_it_is_lacking(match):
    game = match(gather={"ore": 1}, build=["house"], stock=0).play(120)
    assert game.built() == ["house"]
    assert [worker.item for worker in game.find("p1", "worker")].count("wood") <= 1


def test_the_last_ore_goes_to_a_worker_and_not_to_a_soldier(match):
    cheap = {"soldier": {"cost": {"ore": 30}}}
    game = match(workers=4, army=SOLDIERS, tweak=cheap, stock=0)
    game.spawn("p1", "barracks", 16, 6)
    game.play(2).remove(*(worker.id for worker in game.find("p1", "worker")[1:]))
    assert game.play(150).trained()[:2] == ["worker", "worker"]


def test_cheap_soldiers_do_not_keep_a_few_workers_few_for_ever(match):
    cheap = {"soldier": {"cost": {"ore": 10}, "seconds": 1, "supply": 0}}
    game = match(workers=12, army=SOLDIERS, gather={"ore": 1}, tweak=cheap, stock=0)
    for x in (16, 20, 24):
        game.spawn("p1", "house", x, 3)
    game.spawn("p1", "barracks", 16, 7)
    assert game.play(150).count("worker") >= 6


@pytest.mark.parametrize(
    "fields",
    [
        {"workers": 4, "army": SOLDIERS},
        tree(GATHER, {"want": {"soldier": 30}, "prerequisites": False}),
    ],
    ids=["shorthand", "tree"],
)
@pytest.mark.parametrize("rebuild", [None, False])
def test_what_it_cannot_do_without_is_replaced_unless_the_plan_forbids(match, fields, rebuild):
    game = match(**fields, rebuild=rebuild, stock=2000)
    for type, x in (("barracks", 16), ("forge", 22), ("house", 26)):
        game.spawn("p1", type, x, 6)
    raze(game.play(2), "p1", "hq", "barracks", "forge")
    built = [type for type in game.play(130).built() if type != "house"]
    assert built == ([] if rebuild is False else ["hq", "barracks"])


def test_a_plan_that_wants_nothing_makes_nothing_that_it_never_had(match):
    game = match(stock=2000)
    game.spawn("p1", "house", 16, 6)
    raze(game, "p1", "hq")
    assert game.play(60).orders("place", "train") == []


def test_saying_not_to_rebuild_keeps_the_digest_by_which_saves_know_a_plan(plan):
    assert digest_of(plan(rebuild=False)) == digest_of(plan()) != digest_of(plan(rebuild=True))


def test_research_that_is_lost_with_its_building_is_done_again(match):
    game = match(extended=True, build=["forge", "blades", "mail"], stock=5000)
    while not any(forge.queue for forge in game.find("p1", "forge")):
        game.play(game.clock() + 1)
    raze(game.play(game.clock() + 10), "p1", "forge")
    assert set(game.play(220).researched("p1")) == {"blades", "mail"}


def test_without_a_drop_site_all_workers_build_one_and_none_is_sent_to_gather(match):
    game = match(workers=4, stock=400).play(5)
    raze(game, "p1", "hq")
    game.spawn("p1", "house", 16, 6)
    sent = len(game.play(6).orders("gather"))
    assert len(game.play(30).orders("gather")) == sent
    assert sum(worker.order == "build" for worker in game.find("p1", "worker")) > 1


@pytest.mark.parametrize("fields", [{}, tree(GATHER)], ids=["shorthand", "tree"])
def test_workers_leave_a_node_at_home_where_a_tower_has_killed_two(match, land, fields):
    game = match(land(**FAR_ORE), extended=True, gather={"ore": 1} if not fields else {}, **fields)
    game.squad(4, 9, 10, "worker")
    game.play(5).spawn("p2", "tower", 1.5, 6.5)
    assert 4 <= game.play(90).count("worker") <= 6
    assert game.find("p1", "worker")[0].order == "gather"


ATTACKERS = [
    {"waves": [{"at": 3000, "size": 9}]},
    tree({"squad": {"name": "army", "when": "own.soldiers >= 30", "do": {"attack": "enemy"}}}),
]


def beaten(game):
    game.spawn("p2", "house", 30, 22)
    raze(game.play(2), "p2", "hq", "worker")
    return game


@pytest.mark.parametrize("fields", ATTACKERS, ids=["shorthand", "tree"])
def test_a_beaten_enemy_is_finished_off_whatever_the_attack_waits_for(match, fields):
    assert beaten(match(soldiers=3, **fields)).play(110).count("house", "p2") == 0


@pytest.mark.parametrize(
    "fields",
    [{"waves": False}, {"triggers": {"go": "time > 900"}, "wavesAfter": "go"}, tree(GATHER)],
)
def test_a_plan_that_may_not_attack_does_not_finish_either(match, fields):
    assert beaten(match(soldiers=3, **fields)).play(110).count("house", "p2") == 1


def test_a_strike_leaves_short_once_the_army_can_grow_no_more(match, land):
    game = match(waves=False, strikes=[{"size": 9}], army=SOLDIERS, soldiers=5, stock=0)
    game.drain(*(node.id for node in game.nodes("p1")))
    assert [event["size"] for event in game.play(130).events["strike"]] == [5]


@pytest.mark.parametrize("teams", [(1, 2, 1, 2), (1, 2, 3, 4)], ids=["allies", "free-for-all"])
def test_it_weighs_itself_and_its_allies_against_one_team(stage, teams):
    corners = {(8, 4): "1", (57, 4): "2", (8, 23): "3", (57, 23): "4"}
    rows = ["".join(corners.get((x, z), ".") for x in range(64)) for z in range(28)]
    seats = [
        Seat(f"p{n}", team, "expert" if team == 1 else None) for n, team in enumerate(teams, 1)
    ]
    game = stage(rows, seats, stock=0)
    for seat, (x, z), count in zip(seats, corners, (14, 8, 14, 8), strict=True):
        game.squad(count, x + (4 if x < 30 else -4), z, "archer", seat.faction)
    game.attach(RtsAi(game))
    assert game.play(90).count("hq", "p2") + game.count("hq", "p4") < 2


def test_an_enemy_that_has_vanished_stays_beaten_when_its_last_house_is_found(match):
    game = match(fog=True, soldiers=3, **ATTACKERS[0])
    game.spawn("p2", "house", 36, 1), game.spawn("p1", "house", 56, 16)
    raze(game, "p2", "hq", "worker")
    assert game.play(150).count("house", "p2") == 0


def test_a_headquarters_that_it_never_had_is_not_called_lost(match):
    game = match(rebuild=True, stock=2000)
    game.spawn("p1", "house", 16, 6)
    raze(game, "p1", "hq")
    assert game.play(0.5).why("Rebuild").startswith("it lacks a hq")


def test_a_wave_that_finds_one_start_empty_goes_to_the_one_that_it_has_not_seen(match):
    corners = {(8, 4): "1", (30, 4): "2", (57, 23): "3"}
    rows = ["".join(corners.get((x, z), ".") for x in range(64)) for z in range(28)]
    seats = [Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 3)]
    game = match(rows, seats, fog=True, soldiers=4, waves=[{"at": 1, "size": 4}], every=40)
    game.spawn("p2", "house", 2, 25)
    raze(game, "p2", "hq", "worker")
    raze(game, "p3", "worker")
    assert game.play(150).count("hq", "p3") == 0
