"""What a tournament's games add up to: scores with intervals, and ratings."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import NormalDist, fmean
from typing import Any, TypeVar

from rtsai.lab.tournament.schedule import Game, Terms
from rtsai.lab.tournament.worker import Outcome

K = TypeVar("K", bound=Hashable)
Scored = tuple[Game, float]

CONFIDENCE = 0.95
MEAN_RATING = 1500
RATING_SCALE = 400
"""The gap in rating at which the odds are ten to one."""
RATING_TOLERANCE = 1e-9
SEATS = ("p1", "p2")


def standings(terms: Terms, games: Sequence[Game], outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """A tournament as JSON data, which every other form of it is made from."""
    played = list(zip(games, outcomes, strict=True))
    scored = [(game, game.score(outcome)) for game, outcome in played]
    pairs = _grouped(scored, lambda game: (game.player.label, game.opponent.label))
    first_seat = [(game, 1 - score if game.seat else score) for game, score in scored]
    return {
        "host": terms.loaded.sources.host,
        "confidence": CONFIDENCE,
        "pairs": [
            {
                "player": player,
                "opponent": opponent,
                **tally(score for _, score in own),
                "maps": _breakdown("map", own, lambda game: game.job.fixture.map),
                "seats": _breakdown("seat", own, lambda game: SEATS[game.seat]),
            }
            for (player, opponent), own in pairs.items()
        ],
        "ratings": ratings([(g.player.label, g.opponent.label, score) for g, score in scored]),
        "firstSeat": tally(score for _, score in first_seat),
        "games": [
            {
                "player": game.player.label,
                "opponent": game.opponent.label,
                "map": game.job.fixture.map,
                "seat": SEATS[game.seat],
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


def tally(scores: Iterable[float]) -> dict[str, Any]:
    each = list(scores)
    score = fmean(each)
    return {
        "games": len(each),
        "wins": each.count(1),
        "draws": each.count(0.5),
        "losses": each.count(0),
        "score": score,
        "interval": [round(bound, 4) for bound in wilson(score, len(each))],
    }


def wilson(score: float, games: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest at a score of 0 or 1. Draws only make it cautious."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    middle = score + z * z / (2 * games)
    spread = z * math.sqrt(score * (1 - score) / games + (z / (2 * games)) ** 2)
    scale = 1 + z * z / games
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)


def ratings(games: Sequence[tuple[str, str, float]]) -> list[dict[str, Any]]:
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
    rows: list[dict[str, Any]] = [
        {
            "player": name,
            "rating": round(elo[name] + shift),
            **tally(score for against in met.values() for score in against),
        }
        for name, met in scores.items()
    ]
    return sorted(rows, key=lambda row: -row["rating"])


def _breakdown(
    name: str, scored: Sequence[Scored], key: Callable[[Game], K]
) -> list[dict[str, Any]]:
    groups = _grouped(scored, key).items()
    return [{name: value, **tally(score for _, score in own)} for value, own in groups]


def _grouped(scored: Sequence[Scored], key: Callable[[Game], K]) -> dict[K, list[Scored]]:
    groups: dict[K, list[Scored]] = defaultdict(list)
    for game, score in scored:
        groups[key(game)].append((game, score))
    return groups
