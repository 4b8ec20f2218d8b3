from itertools import islice

import pytest

from rtsai import RtsAi
from rtsai.hosts.microrts import ENGINE
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import shipped_plans
from rtsai.testing import HostConformance


def test_the_shipped_plans_fit_the_catalogue_without_a_warning():
    plans = shipped_plans(ENGINE.plans)
    warnings = {plan.id: check_plan(plan, ENGINE.catalogue(None))[1] for plan in plans}
    assert warnings == {"easy": [], "normal": [], "hard": [], "expert": [], "auto": []}


@pytest.fixture
def wins(start):
    def wins(plan, opponent, seat, map=None, seed=0):
        players = (plan, opponent) if seat == "p1" else (opponent, plan)
        game = start(*players, map=map, seed=seed)
        ai, limit = RtsAi(game, plans=shipped_plans(ENGINE.plans)), 60 * ENGINE.minutes(map)
        while not game.over() and game.clock() < limit:
            ai.update()
            game.step()
        return game.winner() == seat

    return wins


@pytest.mark.slow
@pytest.mark.parametrize("seat", ["p1", "p2"])
class TestGames:
    @pytest.mark.parametrize("opponent", ["bot:PassiveAI", "bot:RandomBiasedAI", "easy"])
    def test_hard_beats_the_weak(self, wins, opponent, seat):
        assert wins("hard", opponent, seat)

    @pytest.mark.parametrize("bot", ["WorkerRush", "LightRush"])
    def test_expert_beats_the_rushes(self, wins, bot, seat):
        assert wins("expert", f"bot:{bot}", seat)

    @pytest.mark.parametrize("bot", ["CoacAI", "Mayari"])
    def test_expert_wins_three_of_five_against_the_champions(self, wins, bot, seat):
        """A seed does not repeat their games, and each wins a few in a hundred on this map."""
        won = (seed for seed in range(5) if wins("expert", f"bot:{bot}", seat, seed=seed))
        assert len(list(islice(won, 3))) == 3

    @pytest.mark.parametrize("map", ["NoWhereToRun9x8", "DoubleGame24x24"])
    def test_expert_mines_through_a_wall_to_finish(self, wins, map, seat):
        assert wins("expert", "bot:PassiveAI", seat, map)


@pytest.mark.slow
@pytest.mark.usefixtures("installed")
class TestConformance(HostConformance):
    start = ENGINE.start
    map = "24x24/basesWorkers24x24A"
