"""Measures how close `adaptive` keeps sandbox matches, next to `expert`, as a Markdown table.

A match's gap is |a - b| / (a + b), where a and b are the prices of the two sides' living units,
averaged over its seconds. Two plans meet each opponent on the same seeds, seats alternating.
"""

import argparse
from math import sqrt
from statistics import mean, median, stdev
from typing import NamedTuple

from attrs import evolve

from rtsai.core.scalars import clock
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

OPPONENTS = ("easy", "normal", "hard")
STANDARD_ERRORS = 1.96
"""The half width of a 95% interval."""


class Outcome(NamedTuple):
    gap: float
    seconds: float
    score: float


def play(loaded: Players, plan: str, opponent: str, seed: int, fog: bool) -> Outcome:
    price = {kind.id: sum(kind.cost.values()) for kind in loaded.catalogue.types}
    units = loaded.catalogue.ids("worker", "soldier")
    names, own = ([opponent, plan], "p2") if seed % 2 else ([plan, opponent], "p1")
    gaps: list[float] = []
    with Match(evolve(loaded.fixture(loaded.players(names), fog), seed=seed)) as match:
        game = match.game
        while not match.finished:
            if game.clock() >= len(gaps):
                a, b = (
                    sum(price[e.type] for e in game.entities(faction) if e.type in units)
                    for faction in ("p1", "p2")
                )
                gaps.append(abs(a - b) / (a + b or 1))
            match.step()
        winner = game.winner()
        return Outcome(mean(gaps), game.clock(), 0.5 if winner is None else float(winner == own))


def row(opponent: str, expert: list[Outcome], adaptive: list[Outcome]) -> str:
    closer = [one.gap - other.gap for one, other in zip(expert, adaptive, strict=True)]
    margin = STANDARD_ERRORS * stdev(closer) / sqrt(len(closer))
    both = expert, adaptive
    cells = [
        f"`{opponent}`",
        " to ".join(f"{mean(o.gap for o in outcomes):.2f}" for outcomes in both),
        f"{mean(closer):.2f} ± {margin:.2f}",
        " to ".join(clock(median(o.seconds for o in outcomes)) for outcomes in both),
        " to ".join(f"{mean(o.score for o in outcomes):.2f}" for outcomes in both),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="for each plan and opponent")
    parser.add_argument("--seed", type=int, default=0, help="the first game's")
    parser.add_argument("--fog", action="store_true")
    options = parser.parse_args()
    if options.games < 2:
        parser.error("an interval needs two games or more")
    loaded, seeds = Players(Sources()), range(options.seed, options.seed + options.games)
    print("| Against | Gap | Closer by | Median length | Score |\n|---|---|---|---|---|")
    for opponent in OPPONENTS:
        expert, adaptive = (
            [play(loaded, plan, opponent, seed, options.fog) for seed in seeds]
            for plan in ("expert", "adaptive")
        )
        print(row(opponent, expert, adaptive), flush=True)


if __name__ == "__main__":
    main()
