"""What a tournament's games add up to: scores by pair, map, seat and race, and ratings."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean
from typing import Any, TypeVar

from rtsai.lab.tournament.schedule import Game, Played, Terms, tally_of
from rtsai.lab.tournament.scores import CONFIDENCE
from rtsai.lab.tournament.worker import Outcome

K = TypeVar("K", bound=Hashable)

MEAN_RATING = 1500
RATING_SCALE = 400
"""The gap in rating at which the odds are ten to one."""
RATING_TOLERANCE = 1e-9
SEATS = ("p1", "p2")


def standings(terms: Terms, games: Sequence[Game], outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """A tournament as JSON data, which every other form of it is made from."""
    played = list(zip(games, outcomes, strict=True))
    both_sides = [(game.seen_from(seat), outcome) for game, outcome in played for seat in (0, 1)]
    by_player = _grouped(both_sides, lambda game, _: game.player.label)
    rated = ratings([(g.player.label, g.opponent.label, g.score(o)) for g, o in played])
    return {
        "host": terms.loaded.sources.host,
        "confidence": CONFIDENCE,
        "pairs": [
            {
                "player": player,
                "opponent": opponent,
                **tally_of(own),
                "maps": _breakdown("map", own, lambda game, _: game.job.fixture.map),
                "seats": _breakdown("seat", own, lambda game, _: SEATS[game.seat]),
                "races": _breakdown("race", own, lambda *each: _races(*each)[0]),
            }
            for (player, opponent), own in _grouped(played, _labels).items()
        ],
        "races": [
            {"race": race, "opponentRace": other, **tally_of(own)}
            for (race, other), own in _grouped(both_sides, _races).items()
            if race and other and race != other
        ],
        "ratings": [
            {"player": player, "rating": rating, **tally_of(by_player[player])}
            for player, rating in rated.items()
        ],
        "firstSeat": tally_of([(game.seen_from(0), outcome) for game, outcome in played]),
        "games": [
            {
                "player": game.player.label,
                "opponent": game.opponent.label,
                "map": game.job.fixture.map,
                "seat": SEATS[game.seat],
                **dict(zip(("race", "opponentRace"), _races(game, outcome), strict=True)),
                "seed": game.job.fixture.seed,
                "score": game.score(outcome),
                "winner": None if outcome.winner is None else SEATS[outcome.winner],
                "seconds": outcome.seconds,
                "hash": outcome.hash,
                "replay": terms.replay(game),
            }
            for game, outcome in played
        ],
    }


def ratings(games: Sequence[tuple[str, str, float]]) -> dict[str, int]:
    """Bradley-Terry strengths on Elo's scale, best first, from (player, opponent, score)."""
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for player, opponent, score in games:
        scores[player][opponent].append(score)
        scores[opponent][player].append(1 - score)
    # One imagined draw in each pair keeps an unbeaten player's rating finite.
    points = {name: sum(sum(s) + 0.5 for s in met.values()) for name, met in scores.items()}
    strength = dict.fromkeys(scores, 1.0)
    moved = math.inf
    while moved > RATING_TOLERANCE:
        moved = 0.0
        for name, met in scores.items():
            rate = sum((len(s) + 1) / (strength[name] + strength[o]) for o, s in met.items())
            moved = max(moved, abs(points[name] / rate / strength[name] - 1))
            strength[name] = points[name] / rate
    elo = {name: RATING_SCALE * math.log10(value) for name, value in strength.items()}
    shift = MEAN_RATING - fmean(elo.values())
    rated = {name: round(value + shift) for name, value in elo.items()}
    return dict(sorted(rated.items(), key=lambda entry: -entry[1]))


def _labels(game: Game, _: Outcome) -> tuple[str, str]:
    return game.player.label, game.opponent.label


def _races(game: Game, outcome: Outcome) -> tuple[str | None, str | None]:
    """The player's and the opponent's."""
    races = outcome.races or (None, None)
    return races[game.seat], races[1 - game.seat]


def _breakdown(
    name: str, played: Iterable[Played], key: Callable[[Game, Outcome], K]
) -> list[dict[str, Any]]:
    return [{name: value, **tally_of(own)} for value, own in _grouped(played, key).items()]


def _grouped(played: Iterable[Played], key: Callable[[Game, Outcome], K]) -> dict[K, list[Played]]:
    groups: dict[K, list[Played]] = defaultdict(list)
    for each in played:
        groups[key(*each)].append(each)
    return groups
