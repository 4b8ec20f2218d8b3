"""Measure the missions brain on the hex game. Each command prints the figures in docs/hex.md.

python tools/bench_hex.py games      four factions: winners, seats, claims and waiting
python tools/bench_hex.py duels      the full brain against one without support or capital defence
python tools/bench_hex.py melees     the same, with two factions of each, all against all
python tools/bench_hex.py scaling    the cost of a turn, and with ten times the hexes and units
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from statistics import median

from rtsai.hosts.demos.missions import HexGame, Scenario
from rtsai.hosts.demos.missions.audit import Audit
from rtsai.hosts.demos.missions.rules import Rules
from rtsai.hosts.demos.missions.scenario import Side, Size
from rtsai.missions import Priorities

SCALING_TURNS = 60


def games(seeds: range) -> None:
    winners: Counter[str | None] = Counter()
    turns, waits, shared = [], Counter[int](), 0
    for seed in seeds:
        game = HexGame(seed=seed)
        audit = Audit(game)
        while not game.finished:
            game.play_turn(audit.observe)
        winners[game.winner] += 1
        turns.append(game.turns_played)
        waits[audit.longest_wait] += 1
        shared += audit.shared_areas
    print(f"games won: {len(seeds) - winners.pop(None, 0)} of {len(seeds)}")
    print(f"wins by seat: {dict(sorted(winners.items()))}")
    print(f"turns: median {median(turns):g}, most {max(turns)}")
    print(f"times that two scouts had one area: {shared}")
    print(f"games by their longest wait in turns: {dict(sorted(waits.items()))}")


def contest(seats: int, seeds: range) -> None:
    """The two brains sit alternately, and each map is played with either in the first seat."""
    brains = {"full": Priorities(), "lesser": Priorities(support=False, capital_defence=False)}
    results: Counter[str | None] = Counter()
    for seed in seeds:
        for order in (["full", "lesser"], ["lesser", "full"]):
            sitting = {f"p{seat + 1}": order[seat % 2] for seat in range(seats)}
            sides = tuple(Side(id=id, priorities=brains[brain]) for id, brain in sitting.items())
            winner = HexGame(Scenario(factions=sides), seed).run()
            results[sitting[winner] if winner else None] += 1
    score = (results["full"] + results[None] / 2) / results.total()
    print(f"wins {results['full']}, draws {results[None]}, losses {results['lesser']}")
    print(f"score of the full brain: {score:.3f}")


def scaling(seeds: range) -> None:
    """Whole turns of all four factions, the world's own work included."""
    small = Scenario()
    large = Scenario(size=Size(69, 51), starting_units=60, rules=Rules(army_limit=70))
    costs, armies = [], []
    for scenario in (small, large):
        seconds, turns, units = 0.0, 0, 0
        for seed in seeds:
            game = HexGame(scenario, seed)
            start = time.process_time()
            while not game.finished and game.turns_played < SCALING_TURNS:
                game.play_turn()
                units += len(game.world.state.units)
            seconds += time.process_time() - start
            turns += game.turns_played
        costs.append(seconds / turns)
        armies.append(units / turns)
        sizes = f"{len(game.world.hexes)} hexes, {armies[-1]:.0f} units on average"
        print(f"{sizes}: {costs[-1] * 1000:.1f} ms of CPU a turn")
    print(f"{armies[1] / armies[0]:.1f} times the units: {costs[1] / costs[0]:.1f} times the cost")


def main() -> None:
    measures: dict[str, tuple[Callable[[range], None], int]] = {
        "games": (games, 100),
        "duels": (partial(contest, 2), 100),
        "melees": (partial(contest, 4), 50),
        "scaling": (scaling, 3),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--seeds", type=int, help="how many maps")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    measure, seeds = measures[arguments.measure]
    measure(range(arguments.first, arguments.first + (arguments.seeds or seeds)))


if __name__ == "__main__":
    main()
