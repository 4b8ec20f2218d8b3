"""All that a series of matches and its duels say about a game, as JSON data."""

from collections.abc import Sequence
from typing import Any

from rtsai.lab.balance.duels import duels
from rtsai.lab.balance.matches import Series
from rtsai.lab.balance.patch import comparison
from rtsai.lab.balance.prices import PriceList
from rtsai.lab.balance.units import unit_rows
from rtsai.lab.balance.verdicts import remarks, verdicts
from rtsai.lab.match.account import counted
from rtsai.lab.tournament.schedule import Played
from rtsai.lab.tournament.scores import CONFIDENCE

Study = dict[str, Any]


def study(every: Sequence[Series]) -> Study:
    """Of the first series. A second has the rules as they were before a patch."""
    now, *earlier = every
    if not earlier:
        return _study(now, now.prices()) | {"compare": None}
    old_prices = earlier[0].prices()
    before, after = _study(earlier[0], old_prices), _study(now, now.prices().held_to(old_prices))
    documents = (series.terms.loaded.rules for series in (earlier[0], now))
    return after | {"compare": comparison(before, after, *documents)}


def _study(series: Series, prices: PriceList) -> Study:
    loaded, sides = series.terms.loaded, series.sides()
    fought = list(duels(loaded, series.rules, prices))
    units = unit_rows(series, prices, fought)
    found = verdicts(sides, units, series.rules)
    matches, player = len(series.played), series.player.label
    return {
        "host": loaded.sources.host,
        "rules": loaded.sources.rules and str(loaded.sources.rules),
        "player": player,
        "matches": matches,
        "confidence": CONFIDENCE,
        "summary": [
            *dict.fromkeys(verdict.text for verdict in found),
            *remarks(sides, units, found),
            f"This is balance as {player} plays, in {counted(matches, 'match')}."
            " People may find what it does not.",
        ],
        "verdicts": [verdict.row() for verdict in found],
        **{key: sides[key] for key in ("races", "seats", "maps")},
        "exchange": prices.exchange,
        "units": units,
        "duels": [duel.row() for duel in fought],
        "games": [
            _game(series, ban, each)
            for ban, games in [(None, series.open), *series.bans.items()]
            for each in games
        ],
    }


def _game(series: Series, ban: str | None, played: Played) -> dict[str, Any]:
    game, outcome = played
    return {
        "seed": game.job.fixture.seed,
        "map": game.job.fixture.map,
        "races": list(outcome.races),
        "banned": ban,
        "seat": f"p{game.seat + 1}",
        "score": game.score(outcome),
        "seconds": outcome.seconds,
        "replay": None if ban else series.terms.replay(game),
    }
