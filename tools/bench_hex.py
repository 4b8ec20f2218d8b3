"""Measure the missions brain on the hex game. Each command prints the figures in docs/missions.md.

python tools/bench_hex.py games      four factions: winners, seats, claims and waiting
python tools/bench_hex.py duels      the full brain against one without support or capital defence
python tools/bench_hex.py scaling    the cost of a turn, and with ten times the hexes and units
"""

import argparse
import time
from collections import Counter
from statistics import median

from rtsai.hosts.hexworld import HexGame, Scenario
from rtsai.hosts.hexworld.audit import Audit
from rtsai.hosts.hexworld.rules import Rules
from rtsai.hosts.hexworld.scenario import Side, Size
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


def duels(seeds: range) -> None:
    """Each map is played from both seats."""
    lesser = Side(id="lesser", priorities=Priorities(support=False, capital_defence=False))
    seatings = (Side(id="full"), lesser), (lesser, Side(id="full"))
    results = Counter(HexGame(Scenario(factions=s), seed).run() for seed in seeds for s in seatings)
    score = (results["full"] + results[None] / 2) / results.total()
    print(f"wins {results['full']}, draws {results[None]}, losses {results['lesser']}")
    print(f"score of the full brain: {score:.3f}")


def scaling(seeds: range) -> None:
    """Whole turns of all four factions, the world's own work included."""
    small = Scenario()
    # One capital recruits less for its share of this map, so more than ten times must start.
    large = Scenario(size=Size(69, 51), starting_units=75, rules=Rules(army_limit=70))
    costs = []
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
        sizes = f"{len(game.world.hexes)} hexes, {units / turns:.0f} units on average"
        print(f"{sizes}: {costs[-1] * 1000:.1f} ms of CPU a turn")
    print(f"ratio: {costs[1] / costs[0]:.1f}")


def main() -> None:
    measures = {"games": (games, 100), "duels": (duels, 100), "scaling": (scaling, 3)}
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
