"""How the seats and the races score in the open matches, on all maps and on each."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Any

from rtsai.lab.tournament.schedule import Played, tally_of
from rtsai.lab.tournament.scores import Tally, interval, running_interval

LEAD = 0.15
"""A score this far from even is worth more matches, and one that is proved nearer is settled."""
REPEATS = 4
"""With this many matches for each distinct one, more of them would tell nothing new."""
FIRST_SEAT, SECOND_SEAT = "p1", "p2"


def sides(played: Sequence[Played]) -> dict[str, Any]:
    """`seats`, `races` and `maps`. The `questions` are those rows that do not mirror another."""
    maps: dict[str | None, list[Played]] = defaultdict(list)
    for game, outcome in played:
        maps[game.job.fixture.map].append((game, outcome))
    parts = [(None, played), *(maps.items() if len(maps) > 1 else ())]
    races = list(dict.fromkeys(race for _, outcome in played for race in outcome.races if race))
    asked = [FIRST_SEAT, *races[: len(races) if len(races) > 2 else len(races) - 1]]
    bounds = partial(running_interval, questions=len(asked) * len(parts))
    seats = [
        {"subject": name, "against": other, "map": map}
        | tally_of([(game.seen_from(seat), outcome) for game, outcome in some], bounds)
        for map, some in parts
        for seat, (name, other) in enumerate([(FIRST_SEAT, SECOND_SEAT), (SECOND_SEAT, FIRST_SEAT)])
    ]
    by_race = [
        {"subject": race, "against": _only_rival(race, races), "map": map} | tally_of(own, bounds)
        for map, some in parts
        for race in races
        if (own := _as_race(race, some))
    ]
    orders = {outcome.races for _, outcome in played}
    return {
        "seats": seats,
        "races": by_race,
        "maps": [_of_a_map(map, some) for map, some in maps.items()],
        "racesChangedSeats": all(order[::-1] in orders for order in orders),
        "questions": [row for row in (*seats, *by_race) if row["subject"] in asked],
    }


def leaning(score: Tally) -> str | None:
    """`strong` or `weak`, if the interval leaves out an even score."""
    low, high = score["interval"]
    return "strong" if low > 0.5 else "weak" if high < 0.5 else None


def is_settled(score: Tally) -> bool:
    low, high = score["interval"]
    is_even = low >= 0.5 - LEAD and high <= 0.5 + LEAD
    return bool(leaning(score)) or is_even or score["games"] >= REPEATS * score["distinct"]


def is_in_doubt(score: Tally) -> bool:
    """Whether one side is well ahead, and that may yet be chance."""
    return abs(score["score"] - 0.5) >= LEAD and not is_settled(score)


def is_nearly_proved(score: Tally) -> bool:
    """Whether it would be proved if this were the only question, and were asked only once."""
    low, high = interval(score["score"] * score["distinct"], score["distinct"])
    return not low <= 0.5 <= high and not is_settled(score)


def _as_race(race: str, played: Sequence[Played]) -> list[Played]:
    met = ((game, outcome) for game, outcome in played if outcome.races.count(race) == 1)
    return [(game.seen_from(outcome.races.index(race)), outcome) for game, outcome in met]


def _only_rival(race: str, races: Sequence[str]) -> str | None:
    return races[1 - races.index(race)] if len(races) == 2 else None


def _of_a_map(map: str | None, played: Sequence[Played]) -> dict[str, Any]:
    return {
        "map": map,
        "games": len(played),
        "draws": sum(outcome.winner is None for _, outcome in played),
        "seconds": median(outcome.seconds for _, outcome in played),
    }
