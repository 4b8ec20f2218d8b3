"""A person's orders and their answers, and what their screen is told."""

from pathlib import Path

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.core.geometry import distance
from rtsai.hosts.sandbox import DEFAULT_RULES
from rtsai.lab.live.orders import Click
from rtsai.lab.live.session import Session
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.saves import resume_match, save_match

EXTENDED = Path(DEFAULT_RULES).with_name("extended.yaml")


def own(session, type, faction="p1"):
    return [entity for entity in session.match.game.entities(faction) if entity.type == type]


def click(session, order, type, name="", on=None, at=(0, 0), queued=False):
    """With all of a type selected, click on a thing or at a place."""
    units = tuple(entity.id for entity in own(session, type))
    target, (x, z) = (on.id, (on.x, on.z)) if on else (None, at)
    return session.order(Click(order, units, name, target, x, z, queued)).text


def play(session, seconds):
    session.paused, until = False, session.match.game.clock() + seconds
    while session.match.game.clock() < until and not session.outcome:
        session.advance(0.25)


def mine(type, x, z, count=1):
    return {"seat": 1, "type": type, "at": [x, z], "count": count}


def test_a_right_click_gathers_builds_on_attacks_or_moves(start):
    session = start(things=[])
    [node, *_], [enemy] = session.match.game.nodes("p1"), own(session, "nest", "p2")
    assert click(session, "make", "worker", "house", at=(10, 10)) == "4 worker: build house."
    for on, order, words in [
        (node, "gather", "gather ore"),
        (own(session, "house")[0], "build", "work on the house"),
        (enemy, "attack", "attack p2's nest"),
        (None, "move", "move"),
    ]:
        assert click(session, "go", "worker", on=on, at=(9, 9)) == f"4 worker: {words}."
        assert {worker.order for worker in own(session, "worker")} == {order}


def test_each_refusal_says_why(start):
    session = start(rules=EXTENDED)
    [base], away = own(session, "hq"), (32, 32)
    assert click(session, "go", "knight") == "Select something of yours first."
    assert click(session, "attack", "hq").startswith("A building cannot move.")
    assert click(session, "make", "hq", "tower") == "Nothing that is selected makes tower."
    assert click(session, "make", "worker", "house", on=base).endswith("something is in the way.")
    assert click(session, "make", "worker", "stable", at=away).endswith("it needs forge first.")
    assert click(session, "go", "worker", at=(-1, 5)).endswith("cannot move: that is off the map.")
    answers = [click(session, "make", "hq", "worker") for _ in range(6)]
    assert answers[-2:] == ["1 hq: train worker.", "Cannot train worker: the queue is full."]
    answer = click(session, "make", "worker", "hq", at=away)
    assert answer == "Cannot build hq: you need 150 more ore."
    play(session, 30)
    click(session, "make", "hq", "worker")
    assert click(session, "make", "hq", "worker").endswith(
        "10 of 10 supply is used. Build a house."
    )


def test_of_a_mixed_group_those_who_can_obey_do(start):
    session = start(things=[mine("soldier", 8, 8), mine("archer", 8, 8)])
    units = tuple(unit.id for type in ("soldier", "archer") for unit in own(session, type))
    answer = session.order(Click("go", units, target=own(session, "hawk", "p2")[0].id))
    assert answer.done
    assert answer.text.startswith("1 archer: attack p2's hawk. 1 soldier cannot attack p2's hawk: ")


def test_a_ferry_carries_soldiers_over_the_lake(start):
    session = start(things=[mine("soldier", 14, 10, 2), mine("ferry", 16, 10)])
    assert click(session, "unload", "ferry").startswith("Nobody is aboard.")
    assert click(session, "go", "soldier", on=own(session, "ferry")[0]).endswith("board the ferry.")
    play(session, 4)
    assert click(session, "unload", "ferry", at=(23, 15)) == "1 ferry: unload."
    play(session, 8)
    assert [(unit.aboard, unit.x > 22) for unit in own(session, "soldier")] == [(None, True)] * 2


def notices(session):
    return [notice["text"] for notice in session.frame(None, 0)["notices"]]


def test_an_order_that_comes_to_nothing_on_the_way_is_told(start):
    walls = [mine("house", x, z) for x in (7, 9, 11) for z in (13, 15, 17) if (x, z) != (9, 15)]
    things = [*walls, mine("soldier", 9, 15), mine("archer", 14, 4), mine("ferry", 16, 18)]
    session = start(things=things)
    assert click(session, "go", "soldier", at=(3, 9)) == "1 soldier: move."
    assert click(session, "go", "archer", on=own(session, "nest", "p2")[0]).startswith("1 archer:")
    assert click(session, "go", "ferry", at=(5, 18)) == "1 ferry: move as near as there is a way."
    play(session, 5)
    assert sorted(notices(session)) == [
        "1 archer found no way to p2's nest.",
        "1 soldier found no way there.",
    ]


def test_queued_orders_follow_one_another_even_over_the_lake(start):
    session = start(things=[mine("soldier", 12, 10), mine("ferry", 16, 10)])
    click(session, "go", "soldier", at=(10, 14))
    answer = click(session, "go", "soldier", on=own(session, "ferry")[0], queued=True)
    assert answer == "1 soldier: this order waits for the earlier ones."
    click(session, "go", "soldier", at=(26.5, 18.5), queued=True)
    play(session, 10)
    click(session, "unload", "ferry", at=(22, 15))
    play(session, 10)
    [soldier] = own(session, "soldier")
    assert (int(soldier.x), int(soldier.z), notices(session)) == (26, 18, [])


def test_new_units_go_to_the_rally_point_and_workers_gather_there(start):
    session = start(things=[])
    node = session.match.game.nodes("p1")[0]
    assert click(session, "go", "hq", on=node) == "1 hq: new units go there."
    for type in ("worker", "soldier"):
        click(session, "make", "hq", type)
    play(session, 16)
    assert [worker.order for worker in own(session, "worker")] == ["idle"] * 4 + ["gather"]
    assert distance(own(session, "soldier")[0], node) < 2
    assert click(session, "go", "hq", on=own(session, "hq")[0]) == "1 hq: no rally point."


def test_a_queue_and_a_site_can_be_cancelled_for_their_price(start):
    session = start(things=[])
    assert click(session, "cancel", "hq").endswith("it is no site, and its queue is empty.")
    click(session, "make", "hq", "soldier")
    click(session, "make", "worker", "house", at=(10, 10))
    play(session, 2)
    for type in ("hq", "house"):
        assert click(session, "cancel", type) == f"1 {type}: cancel. The price is paid back."
    play(session, 6)
    assert (session.frame(None, 0)["stock"], notices(session)) == ({"ore": 2000}, [])
    assert own(session, "soldier") == own(session, "house") == []


def test_a_save_keeps_waiting_orders_rally_points_and_the_time_left(start, tmp_path):
    session = start(things=[mine("silo", 10, 4)])
    click(session, "cast", "silo", "rocket", at=(30, 15))
    click(session, "go", "hq", at=(12, 12))
    for x in (4, 10):
        click(session, "make", "worker", "house", at=(x, 16), queued=True)
    play(session, 1)
    save_match(session.last_match()[0], tmp_path / "match.json")
    resumed = Session(resume_match(tmp_path / "match.json"), 1)
    for part in ("routes", "cooling", "casts"):
        assert resumed.frame(None, 0)[part] == session.frame(None, 0)[part] != {}
    play(resumed, 15)
    assert [house.progress for house in own(resumed, "house")] == [1, 1]


def test_a_stored_match_still_has_its_waiting_orders():
    session = Session(resume_match(Path(__file__).parents[2] / "samples/person-match-1.json"), 1)
    assert sorted(map(len, session.frame(None, 0)["routes"].values())) == [1, 2, 2, 2, 2]
    play(session, 25)
    assert [house.progress for house in own(session, "house")] == [1, 1]


def test_a_resumed_match_says_what_is_not_as_its_files_are(start, tmp_path):
    files = [tmp_path / name for name in ("gone.yaml", "changed.yaml")]
    for file in files:
        file.write_text(f"id: {file.stem}\nextends: hard\n")
    save_match(start("you", *map(str, files)).match, tmp_path / "match.json")
    files[0].unlink()
    files[1].write_text("id: changed\nextends: easy\n")
    session = Session(resume_match(tmp_path / "match.json"), 1)
    gone, changed = session.edit["text"].splitlines()
    assert gone.endswith("gone.yaml cannot be read, so it plays as it was saved.")
    assert changed.startswith("The plans' files differ from what is played.")
    assert session.edits.reload(session.match).factions == ["p3"]


def test_going_back_plays_the_same_seconds_again(start):
    session = start("you", "hard", fog=True)
    assert session.go_back().text == "It cannot go back any further."
    click(session, "make", "worker", "house", at=(20, 20))
    click(session, "make", "worker", "house", at=(20, 26), queued=True)
    play(session, 42)
    first = session.match.result(), session.frame(None, 0)["pieces"]
    assert [session.go_back().text for _ in range(2)] == ["Back at 0:35.", "Back at 0:30."]
    assert session.paused
    play(session, 12)
    assert (session.match.result(), session.frame(None, 0)["pieces"]) == first


def test_two_plans_can_be_watched(start):
    session = start("hard", "easy", fog=True, speed=50)
    assert click(session, "go", "worker") == "You only watch."
    play(session, 5)
    assert {(p["faction"], p["pale"]) for p in session.frame("p1", 0)["pieces"]} == {
        ("p1", False),
        ("p2", False),
    }
    session.give_up()
    assert session.outcome.startswith("Stopped at 0:")


def test_abilities_and_upgrades_can_be_used(start):
    session = start(things=[mine("silo", 10, 12), mine("monk", 8, 8)])
    [nest] = own(session, "nest", "p2")
    assert click(session, "cast", "silo", "rocket", on=nest) == "1 silo: use rocket."
    assert click(session, "cast", "monk", "bless", on=nest).endswith("it does not work on that.")
    assert click(session, "make", "hq", "castle") == "1 hq: upgrade to castle."
    play(session, 11)
    assert own(session, "nest", "p2")[0].health < 1
    assert click(session, "cast", "silo", "rocket") == "Cannot use rocket: it is not ready."
    assert {"castle", "hq"} <= set(session.frame(None, 0)["have"])


def test_fog_hides_the_enemy_but_a_building_that_was_seen_is_remembered(start):
    def enemies(side=None):
        pieces = session.frame(side, 0)["pieces"]
        return {(p["type"], p["pale"]) for p in pieces if p["faction"] == "p2"}

    session = start(things=[mine("hawk", 14, 4)], fog=True)
    assert enemies() == set()
    for x, nest_is_pale in ((28, False), (10, True)):
        click(session, "go", "hawk", at=(x, 4))
        play(session, 6)
        assert ("nest", nest_is_pale) in enemies()
    assert enemies() == {("nest", True)}


def test_the_opponents_side_has_its_squads_and_the_danger_that_it_sees(start, tmp_path):
    plan = tmp_path / "rush.yaml"
    plan.write_text("{id: rush, extends: hard, waves: [{at: 50, size: 1}]}")
    session = start("you", str(plan), speed=1000)
    click(session, "make", "worker", "barracks", at=(44, 36))
    session.paused = False
    while not (side := session.frame("p2", 0)["opponent"])["squads"] or not side["danger"]:
        click(session, "make", "barracks", "soldier")
        session.speed = 4
        session.advance(1)
        assert session.match.game.clock() < 200
    assert side["squads"][0]["name"] == "Wave 1"
    news = session.frame("p2", session.match.game.clock())["opponent"]["tree"]
    assert [node["state"]["times"] for node in news["nodes"]] == [[]] * len(side["tree"]["nodes"])


def test_it_says_how_the_match_ended_and_starts_again_as_it_began(start):
    session = start(things=[mine("archer", 28, 4, 30)])
    first = session.frame(None, 0)["pieces"]
    click(session, "attack", "archer", at=(34, 6))
    play(session, 120)
    assert session.outcome.startswith("You win at 0:")
    assert click(session, "go", "archer") == "The match is over."
    won = session.match
    session.again()
    assert (session.frame(None, 0)["pieces"], session.paused) == (first, True)
    assert session.played[0] is won
    session.give_up()
    assert session.outcome == "You gave up at 0:00."


@pytest.mark.parametrize(
    ("host", "names", "message"),
    [
        ("sandbox", ["you", "you"], "only one seat can be 'you'"),
        ("microrts", ["you", "hard"], "only in the sandbox"),
    ],
)
def test_a_seat_that_a_person_cannot_take_is_refused(host, names, message):
    with pytest.raises(RtsaiError, match=message):
        Players(Sources(host)).seated(names)


def test_a_plan_that_is_called_you_still_plays(tmp_path):
    (tmp_path / "plans.yaml").write_text("{id: you, extends: hard}")
    players = Players(Sources(plans=[tmp_path / "plans.yaml"])).seated(["you", "you"])
    assert [player.plan.id for player in players] == ["you", "you"]
