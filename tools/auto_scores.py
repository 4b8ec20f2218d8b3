"""Measure `auto`, or another plan, in many games: `python tools/auto_scores.py ROW GAMES`.

The games go round a row's cases, and change seats. With `--forecast`, it also prints how far the
forecast of its own army was out, over the spans in which it lost no soldier.
"""

import argparse
import gc
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, cycle, islice, pairwise, product
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from attrs import evolve
from gauntlet import LAND_MAPS, ON_EXTENDED_RULES, rivals
from odd_games import ECONOMIES, OddGame

from rtsai import plan_from
from rtsai.hosts.microrts.maps import OPEN_MAPS
from rtsai.hosts.sandbox import EXTENDED_RULES
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture, Match, Player
from rtsai.lab.tournament.judge import Judge
from rtsai.lab.tournament.worker import YOUNG_OBJECTS

RELEASED = Path(__file__).parents[1] / "tests/samples/plans-2"
SOURCES = {"extended": Sources(rules=EXTENDED_RULES)}
SKILLS = (1, 0.75, 0.5, 0.25)
OTHER_MAPS = """basesWorkers8x8H basesWorkers8x8Obstacle basesWorkers12x12F basesWorkers12x12J
basesWorkers16x16F basesWorkers16x16J basesWorkers16x16R20 basesWorkers24x24A basesWorkers24x24H
basesWorkersBarracks8x8 TwoBasesWorkers8x8 melee8x8Mixed4 basesTwoWorkers10x10 FourBasesWorkers12x12
complexBasesWorkers12x12 chambers32x32 itsNotSafe letMeOut (4)BloodBath.scmA (2)Destination.scxA"""


class Case(NamedTuple):
    label: str
    loaded: Players
    players: Sequence[Player]
    """The one that is measured, and its rival."""
    map: str | None = None
    fog: bool | None = None

    def fixture(self, seed: int, seat: int) -> Fixture:
        players = self.players[:: -1 if seat else 1]
        return evolve(self.loaded.fixture(players, self.fog, self.map), seed=seed)


@cache
def shipped(game: str) -> Players:
    return Players(SOURCES.get(game) or Sources(game))


def released(game: str) -> Callable[[str, int], Iterator[Case]]:
    def cases(plan: str, _: int) -> Iterator[Case]:
        folder = RELEASED / game if game == "isles" else RELEASED
        old = Players(evolve(shipped(game).sources, plans=sorted(folder.glob("*.yaml"))))
        players = [*shipped(game).players([plan]), *old.players(["expert"])]
        for map, fog in product([None] if game == "isles" else LAND_MAPS, (False, True)):
            yield Case("under fog" if fog else "in the open", shipped(game), players, map, fog)

    return cases


def gauntlet(plan: str, _: int) -> Iterator[Case]:
    for turn in range(2 * len(LAND_MAPS)):
        for number, (name, rival) in enumerate(rivals().items(), turn):
            loaded = shipped("extended" if name in ON_EXTENDED_RULES else "sandbox")
            players = [*loaded.players([plan]), Player(name, name, rival)]
            yield Case(name, loaded, players, LAND_MAPS[number % len(LAND_MAPS)], bool(turn % 2))


def odd_game(seed: int) -> tuple[Players, list[Player]]:
    """One in four has a slow economy, and one in four a fast one."""
    game = OddGame(seed, economy=["usual", *ECONOMIES][seed % 4])
    loaded = Players(Sources(), rules=game.rules())
    plans = loaded.checked(map(plan_from, game.plans()))
    return loaded, [Player(plan.id, plan.id, plan) for plan in plans]


def odd(plan: str, first: int) -> Iterator[Case]:
    for seed in count(first):
        loaded, others = odd_game(seed)
        for rival, fog in zip(others, (False, True)[:: 1 if seed // 4 % 2 else -1], strict=True):
            yield Case(f"odd game {seed}", loaded, [*loaded.players([plan]), rival], fog=fog)


def skill(plan: str, first: int) -> Iterator[Case]:
    games = [*map(shipped, ("sandbox", "isles", "dustbowl", "frontline")), odd_game(first)[0]]
    for loaded, pair in product(games, pairwise(SKILLS)):
        [player] = loaded.players([plan])
        players = [
            Player(f"{n}", f"{n}", player.plan and evolve(player.plan, skill=n)) for n in pair
        ]
        yield Case("{:.0%} against {:.0%}".format(*pair), loaded, players)


def against(
    host: str, others: Sequence[str], maps: Sequence[str | None] = (None,)
) -> Callable[[str, int], Iterator[Case]]:
    def cases(plan: str, _: int) -> Iterator[Case]:
        for map, other in product(maps, others):
            yield Case(other, shipped(host), shipped(host).players([plan, other]), map)

    return cases


CHAMPIONS = ["bot:CoacAI", "bot:Mayari"]
WARZONE = ["bot:nexus", "bot:nullbot", "bot:cobra", "bot:semperfi", "bot:bonecrusher"]
ROWS = {
    **{game: released(game) for game in ("sandbox", "extended", "isles")},
    **{game: against(game, ["hard", "expert"]) for game in ("dustbowl", "frontline")},
    "gauntlet": gauntlet,
    "odd": odd,
    "skill": skill,
    "microrts": against("microrts", CHAMPIONS, [*OPEN_MAPS]),
    "microrts-others": against("microrts", CHAMPIONS, OTHER_MAPS.split()),
    "0ad": against("0ad", ["bot:petra3"]),
    "warzone": against("warzone", WARZONE, ["startup", "roughness", "vision"]),
}


class Forecasts:
    """How far each was out, as a share of the army that came, or of five if that is more."""

    def __init__(self, match: Match, faction: str, errors: list[float]) -> None:
        self._game, self._faction, self._errors = match.game, faction, errors
        kinds = match.game.catalogue().types
        self._types = {kind.id for kind in kinds if kind.role == "soldier" and kind.dps}
        self._open: list[Any] = []
        self._army: set[int] = set()
        match.ai.on("rts.ai.forecast", self._told)

    def _told(self, forecast: Any) -> None:
        """It tells one every half minute, so an earlier one falls due at each."""
        if forecast["faction"] != self._faction:
            return
        army = {e.id for e in self._game.entities(self._faction) if e.type in self._types}
        if self._army - army:
            self._open.clear()
        if self._open and self._open[0]["due"] <= self._game.clock():
            self._errors.append((self._open.pop(0)["soldiers"] - len(army)) / max(len(army), 5))
        self._army = army
        self._open.append(forecast)


def play(match: Match, seat: int, judged: bool) -> float:
    """A game that is `judged` stops once it is decided."""
    judge = Judge(match.game)
    while not match.finished:
        match.step()
        if judged and (winner := judge.look()) is not None:
            return float(winner == seat)
    winner_id = match.game.winner() if match.game.over() else None
    return 0.5 if winner_id is None else float(winner_id == match.game.factions()[seat].id)


def games_of(row: str, plan: str, seed: int, games: int) -> Iterator[tuple[Case, int, int]]:
    """Each with its seed and its seat. A case changes seats from one round to the next."""
    cases = list(islice(ROWS[row](plan, seed), games))
    for number, (index, case) in zip(range(games), cycle(enumerate(cases))):
        yield case, seed + number, (number // len(cases) + index // 2 + index) % 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("games", type=int)
    parser.add_argument("--plan", default="auto")
    parser.add_argument("--seed", type=int, default=70_000)
    parser.add_argument("--judged", action="store_true", help="stop a game once it is decided")
    parser.add_argument("--forecast", action="store_true")
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    gc.set_threshold(YOUNG_OBJECTS)
    scores, errors = defaultdict[str, list[float]](list), list[float]()
    for case, seed, seat in games_of(asked.row, asked.plan, asked.seed, asked.games):
        with Match(case.fixture(seed, seat)) as match:
            Forecasts(match, match.game.factions()[seat].id, errors)
            scores[case.label].append(score := play(match, seat, asked.judged))
            if score < 1:
                where = f"{case.label}, map {case.map}, fog {case.fog}, seed {seed}, seat {seat}"
                print(f"  {score} at {match.game.clock():.0f} s: {where}", flush=True)
    scores["all"] = [score for some in scores.values() for score in some]
    for label, some in scores.items():
        print(f"{label}: {mean(some):.2f} of {len(some)}")
    if asked.forecast and errors:
        print(f"{len(errors)} forecasts: out by {median(map(abs, errors)):.0%} in the median,")
        print(f"and {median(errors):+.0%} with the sign")


if __name__ == "__main__":
    main()
