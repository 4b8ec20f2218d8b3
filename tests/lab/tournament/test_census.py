import pytest

from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules
from rtsai.lab.tournament.census import Census


def test_it_counts_what_is_made_and_when_apart_from_what_a_seat_began_with():
    game = Scenario(rules=read_rules(EXTENDED_RULES))
    census, [hq] = Census(game), game.find("p1", "hq")
    game.train("p1", hq.id, "worker", 2)
    game.research("p1", hq.id, "carts")
    game.run_until(60, census.look)
    first, second = census.close()
    assert first.began == second.began == {"hq": 1, "worker": 4}
    assert (first.made, second.made) == ({"worker": 2, "carts": 1}, {})
    assert first.first == pytest.approx({"worker": 13, "carts": 55}, abs=1.5)


def test_it_times_the_gatherers_and_counts_what_they_bring():
    game = Scenario()
    census, worker = Census(game), game.find("p1", "worker")[0]
    nodes = [node for node in game.nodes("p1") if node.item == "wood"]
    game.gather(
        "p1", [worker.id], min(nodes, key=lambda n: abs(n.x - worker.x) + abs(n.z - worker.z)).id
    )
    game.run_until(60, census.look)
    record, _ = census.close()
    assert record.worked == {"wood": 60}
    assert record.earned["wood"] == game.stock("p1")["wood"] - 200 > 0


def test_those_who_hit_a_victim_share_it_and_what_goes_unhurt_is_no_loss():
    game = Scenario(["1" + "." * 20 + "2"] * 1 + ["." * 22] * 9, bare=True, endless=True)
    for type in ("archer", "knight"):
        game.spawn("p1", type, 8, 5)
    game.spawn("p2", "worker", 9, 5)
    gone, census = game.spawn("p2", "worker", 21, 9), Census(game)
    game.run_until(10, census.look)
    game.remove(gone)
    ours, theirs = census.close()
    assert (ours.lost, theirs.lost) == ({}, {"worker": 1})
    shares = {attacker: victims["worker"] for attacker, victims in ours.destroyed.items()}
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["knight"] > shares["archer"] > 0
