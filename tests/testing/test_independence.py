"""No promise fails for what an earlier one did to the match."""

from copy import deepcopy

import pytest

from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.testing.verdicts import examine, examine_running

FIGHTS = ("attack", "attack_move", "hits", "repair")


def setup_with(workers, stock, provides=10, amount=1000):
    rules = deepcopy(read_rules(EXTENDED_RULES)) | {"start": {"worker": workers}}
    for item in rules["items"]:
        item |= {"stock": stock, "amount": amount}
    rules["buildings"][0]["provides"] = provides
    return Setup((Seat("p1", 1), Seat("p2", 2)), map="arena", rules=rules)


class Outpost(Sandbox):
    """The second seat can replace none of its workers."""

    def allows(self, faction, type):
        return (faction, type) != ("p2", "worker")


def outcomes(verdicts, *promises):
    assert [str(verdict) for verdict in verdicts.values() if verdict.outcome == "broken"] == []
    return [verdicts[promise].outcome for promise in promises]


def test_the_fights_leave_a_worker_alive_to_repair():
    verdicts = examine_running(Outpost(setup_with(workers=3, stock=0)), 300)
    assert outcomes(verdicts, *FIGHTS) == ["kept"] * 4


def test_a_promise_that_finds_the_workers_dead_gets_a_new_game_or_is_left_untried():
    setup = setup_with(workers=1, stock=500)
    assert outcomes(examine(Outpost, setup, 300), *FIGHTS) == ["kept"] * 4
    verdicts = examine_running(Outpost(setup), 300)
    assert outcomes(verdicts, *FIGHTS) == ["kept", "untried", "untried", "untried"]
    assert "p2 has no unit" in verdicts["repair"].cause


@pytest.mark.parametrize("scarce", [{"amount": 40}, {"provides": 2}])
def test_dry_nodes_and_full_supply_break_no_promise(scarce):
    setup = setup_with(workers=1, stock=0, **scarce)
    assert outcomes(examine_running(Sandbox(setup), 300), "gather", "train") == ["kept"] * 2


def test_a_promise_that_fails_only_after_others_is_judged_in_a_game_of_its_own():
    class Mourning(Sandbox):
        """A faction repairs nothing once one of its first workers is dead."""

        def repair(self, faction, workers, building):
            if self.first <= {entity.id for entity in self.entities(faction)}:
                super().repair(faction, workers, building)

        def __init__(self, setup):
            super().__init__(setup)
            self.first = {entity.id for entity in self.entities("p2")}

    setup = setup_with(workers=4, stock=500)
    assert examine_running(Mourning(setup), 300)["repair"].outcome == "broken"
    assert outcomes(examine(Mourning, setup, 300), "repair") == ["kept"]
