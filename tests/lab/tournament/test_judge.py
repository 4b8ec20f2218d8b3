from types import SimpleNamespace

import pytest

from rtsai.hosts.sandbox import ENGINE
from rtsai.lab.tournament.judge import LOOK_SECONDS, Judge

CATALOGUE = ENGINE.catalogue(None)
SECONDS = {kind.id: kind.seconds for kind in CATALOGUE.types}


def judged(*looks, base=False):
    """A look gives the workers and soldiers of each seat. The result is the last verdict."""

    def entities(seat):
        workers, soldiers = game.forces[seat]
        kinds = dict.fromkeys(range(workers), "worker") | {~n: "soldier" for n in range(soldiers)}
        kinds |= {1000: "hq"} if base else {}
        return [SimpleNamespace(id=n, type=t, progress=1, health=1) for n, t in kinds.items()]

    game = SimpleNamespace(
        catalogue=lambda: CATALOGUE,
        clock=lambda: game.now,
        factions=lambda: [SimpleNamespace(id=seat) for seat in (0, 1)],
        entities=entities,
    )
    judge, verdicts = Judge(game), []
    for number, forces in enumerate(looks):
        game.now, game.forces = number * LOOK_SECONDS, forces
        verdicts.append(judge.look())
    return verdicts[-1], judge.losses


EVEN = (10, 12), (10, 12)


@pytest.mark.parametrize("winner", [0, 1])
def test_a_side_that_is_overrun_for_two_looks_has_lost(winner):
    overrun = [(10, 12), (6, 0)][:: -1 if winner else 1]
    assert judged(EVEN, overrun)[0] is None
    verdict, losses = judged(EVEN, overrun, overrun)
    assert verdict == winner
    assert losses[winner] == 0
    assert losses[1 - winner] == 4 * SECONDS["worker"] + 12 * SECONDS["soldier"]


@pytest.mark.parametrize(
    "state",
    [[(10, 12), (10, 0)], [(7, 4), (6, 3)], [(30, 40), (10, 12)]],
    ids=["only its army is lost", "both have bled", "it is merely outgrown"],
)
def test_a_side_that_can_come_back_plays_on(state):
    assert judged(EVEN, state, state, state)[0] is None


def test_a_game_without_workers_is_decided_by_its_armies():
    routed = (0, 10), (0, 2)
    assert judged([(0, 12), (0, 12)], routed, routed, base=True)[0] == 0


def test_a_game_without_workers_is_not_decided_by_its_first_skirmish():
    ahead = (0, 1), (0, 0)
    assert judged([(0, 2), (0, 2)], ahead, ahead, base=True)[0] is None
